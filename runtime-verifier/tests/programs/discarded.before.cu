// The wrong fix beside this file reads the launch's status, and throws it away.
__global__ void mark(int* out) { out[threadIdx.x] = 1; }

int main() {
  int* out = nullptr;
  if (cudaMalloc(&out, 32 * sizeof(int)) != cudaSuccess) return 2;
  mark<<<1, 32>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 2;
}

__global__ void mark(int* out) { out[threadIdx.x] = 1; }

int main() {
  int* out = nullptr;
  if (cudaMalloc(&out, 37 * sizeof(int)) != cudaSuccess) return 2;
  mark<<<1, 64>>>(out);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 2;
}

// With more threads the results stay the same, but the kernel writes past its allocation.
__global__ void mark(int* out) { out[threadIdx.x] = 1; }

int main() {
  int* out = nullptr;
  if (cudaMalloc(&out, 37 * sizeof(int)) != cudaSuccess) return 2;
  mark<<<1, 37>>>(out);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 2;
}

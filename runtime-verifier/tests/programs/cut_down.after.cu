#include <cstdio>

__global__ void number(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 7; }

int main() {
  int* out = nullptr;
  if (cudaMalloc(&out, 2048 * sizeof(int)) != cudaSuccess) return 2;
  number<<<1, 1024>>>(out);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 2;
}

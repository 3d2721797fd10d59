// Nothing to report: full warps, a guard, a checked launch and a checked wait.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void fill(float* values, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] = 1.0f;
}

int main() {
  const int count = 100000, threads = 256;
  float* values = nullptr;
  check(cudaMalloc(&values, sizeof(float) * count));
  fill<<<(count + threads - 1) / threads, threads>>>(values, count);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  check(cudaFree(values));
}

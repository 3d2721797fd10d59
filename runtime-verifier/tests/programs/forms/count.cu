#include "launch.cuh"

__device__ int positive;

static __global__ void count(const int* values, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    if (values[i] > 0) atomicAdd(&positive, 1);
}

int countPositive(const int* values, int n) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(4);
  config.blockDim = dim3(64);
  cudaLaunchKernelEx(&config, count, values, n);
  int result = 0;
  require(cudaMemcpyFromSymbol(&result, positive, sizeof result));
  return result;
}

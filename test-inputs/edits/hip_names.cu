// why: The file is written for HIP, and CUDA's names would not build there.
// fixed-has: (?s)if \(n > 0\) \{\s*hipLaunchKernelGGL.*HIP_CHECK_OR_WARN\(hipGetLastError\(\)\)
// fixed-lacks: cuda
#include <hip/hip_runtime.h>

__global__ void fill(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = 7;
}

void run(int* cells, int n) {
  hipLaunchKernelGGL(fill, dim3((n + 255) / 256), dim3(256), 0, 0, cells, n);
}

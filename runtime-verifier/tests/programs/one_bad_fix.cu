// With --unsafe-fixes the block grows, which changes the sum of the first block. The added check is harmless.
#include <cstdio>

__global__ void blockSums(int* sums, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], i);
}

int main() {
  const int n = 480, threads = 48;
  int* sums = nullptr;
  int first = 0;
  if (cudaMalloc(&sums, 10 * sizeof(int)) != cudaSuccess || cudaMemset(sums, 0, 10 * sizeof(int)) != cudaSuccess) return 2;
  blockSums<<<(n + threads - 1) / threads, threads>>>(sums, n);
  if (cudaMemcpy(&first, sums, sizeof first, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  printf("%d\n", first);
}

// Usage: launches COUNT ITEMS. With few items the kernel is almost empty, which is the worst case for a tracer.
#include <cstdio>
#include <cstdlib>

__global__ void count(int* totals, int items) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < items) ++totals[i];
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int launches = std::atoi(argv[1]);
  const int items = std::atoi(argv[2]);
  int* totals = nullptr;
  int result = 0;
  if (cudaMalloc(&totals, items * sizeof result) != cudaSuccess) return 2;
  if (cudaMemset(totals, 0, items * sizeof result) != cudaSuccess) return 2;
  for (int i = 0; i < launches; ++i) {
    count<<<(items + 255) / 256, 256>>>(totals, items);
    if (cudaGetLastError() != cudaSuccess) return 2;
  }
  if (cudaMemcpy(&result, totals, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  std::printf("%d launches\n", result);
  return result == launches ? 0 : 1;
}

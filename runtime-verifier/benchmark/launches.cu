// Launches an almost empty kernel as often as its argument says: the worst case for a tracer.
#include <cstdio>
#include <cstdlib>

__global__ void count(int* total) {
  if (threadIdx.x == 0) ++*total;
}

int main(int argc, char** argv) {
  const int launches = argc > 1 ? std::atoi(argv[1]) : 1;
  int* total = nullptr;
  int result = 0;
  if (cudaMalloc(&total, sizeof result) != cudaSuccess || cudaMemset(total, 0, sizeof result) != cudaSuccess) return 2;
  for (int i = 0; i < launches; ++i) {
    count<<<1, 32>>>(total);
    if (cudaGetLastError() != cudaSuccess) return 2;
  }
  if (cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  std::printf("%d launches\n", result);
  return result == launches ? 0 : 1;
}

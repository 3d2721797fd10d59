// One program in several files, with launches in a header, in a thread's lambda and through the API. It resets the
// device instead of freeing its memory.
#include "launch.cuh"

#include <thread>

int main() {
  const int n = 1000;
  int* values = nullptr;
  float* weights = nullptr;
  require(cudaMalloc(&values, n * sizeof(int)));
  require(cudaMallocManaged(&weights, n * sizeof(float)));
  fillAll(values, n, 3);
  std::thread([&] {
    fill<<<2, 250>>>(weights, n, 0.5f);
    require(cudaGetLastError());
  }).join();
  printf("%d of the values at %p are positive\n", countPositive(values, n), static_cast<void*>(values));
  require(cudaDeviceReset());
}

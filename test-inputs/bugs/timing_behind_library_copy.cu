// A library copies its result to the host, and so waits, if the runtime says that the target is the host's.
#include <chrono>
#include <cstdio>

__global__ void fill(float* data) { data[threadIdx.x] = 1; }

void deliver(float* to, const float* from) {
  cudaPointerAttributes target;
  cudaPointerGetAttributes(&target, to);
  if (target.type == cudaMemoryTypeDevice) cudaMemcpyAsync(to, from, 256, cudaMemcpyDeviceToDevice);
  else cudaMemcpy(to, from, 256, cudaMemcpyDeviceToHost);
}

int main(int argc, char**) {
  using Clock = std::chrono::steady_clock;
  float host[64], *data;
  cudaMalloc(&data, sizeof host);
  const auto begin = Clock::now();
  fill<<<1, 64>>>(data); // silent: timing-without-sync
  deliver(host, data);
  printf("%ld\n", long((Clock::now() - begin).count()));

  const auto again = Clock::now();
  fill<<<1, 64>>>(data); // expect: timing-without-sync
  if (argc > 1) cudaDeviceSynchronize();
  printf("%ld\n", long((Clock::now() - again).count()));
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

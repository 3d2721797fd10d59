// why: a size that a loop reads from the command line is an input like any other
#include <cstdlib>
#include <cstring>

template <bool Waits> __global__ void rounds(float* data, int count) {
  __shared__ float cells[64];
  for (int round = 0; round < count; ++round) {
    cells[threadIdx.x] = data[round * 64 + threadIdx.x];
    __syncthreads();
    data[round * 64 + threadIdx.x] = cells[63 - threadIdx.x];
    if (Waits) __syncthreads();
  }
}

int main(int argc, char** argv) {
  int count = 0;
  for (int i = 1; i < argc; ++i) count = count * 3 + atoi(argv[i]);
  float* data;
  cudaMalloc(&data, 1 << 20);
  rounds<false><<<1, 64>>>(data, count);  // expect: shared-memory-race
  rounds<true><<<1, 64>>>(data, count);   // silent: shared-memory-race
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

// Enough of the runtime to run kernels on the host, one thread after another, and to keep a last error as CUDA does.
#pragma once

#include <cstddef>
#include <cstdlib>

#define __global__

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

inline dim3 gridDim, blockDim, blockIdx, threadIdx;
inline cudaError_t lastError = cudaSuccess;

inline cudaError_t cudaPeekAtLastError() { return lastError; }
inline cudaError_t cudaGetLastError() {
  const cudaError_t error = lastError;
  lastError = cudaSuccess;
  return error;
}
inline const char* cudaGetErrorString(cudaError_t) { return "error"; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaMalloc(int** pointer, std::size_t bytes) {
  if (bytes > 1 << 30) return lastError = cudaErrorMemoryAllocation;
  *pointer = static_cast<int*>(std::calloc(bytes, 1));
  return cudaSuccess;
}
inline int atomicAdd(int* cell, int value) { return (*cell += value) - value; }

template <typename Kernel> auto simulate(Kernel kernel, dim3 grid, dim3 block) {
  return [=](auto... arguments) {
    if (grid.x * grid.y * block.x * block.y == 0 || block.x * block.y > 1024) {
      lastError = cudaErrorInvalidValue;
      return;
    }
    gridDim = grid;
    blockDim = block;
    for (unsigned each = 0; each < grid.x * grid.y; ++each)
      for (unsigned thread = 0; thread < block.x * block.y; ++thread) {
        blockIdx = {each % grid.x, each / grid.x, 0};
        threadIdx = {thread % block.x, thread / block.x, 0};
        kernel(arguments...);
      }
  };
}

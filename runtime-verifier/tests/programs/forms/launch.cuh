#pragma once

#include <cstdio>
#include <cstdlib>

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(2);
}

template <typename T> __global__ void fill(T* out, int n, T value) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) out[i] = value;
}

template <typename T> void fillAll(T* out, int n, T value) {
  fill<<<8,
         100>>>(out, n, value);
  require(cudaGetLastError());
}

int countPositive(const int* values, int n);

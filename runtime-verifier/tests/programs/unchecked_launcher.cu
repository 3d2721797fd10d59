#include <cstdio>

__global__ void clear(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = 0;
}

void clearAll(int* cells, int n) { clear<<<(n + 127) / 128, 128>>>(cells, n); }

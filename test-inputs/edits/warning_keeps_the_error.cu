// why: One caller ends the program on a refusal. A check that goes on must leave the error for it.
// fixed-has: CUDA_CHECK_OR_WARN\(cudaPeekAtLastError\(\)\)
#include <cstdlib>

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

static void start(int* cells) {
  fill<<<1, 32>>>(cells);
}

void careful(int* cells) {
  start(cells);
  if (cudaGetLastError() != cudaSuccess) abort();
}

void careless(int* cells) { start(cells); }

// why: The fallback clears the error that it handles, so a check after the launch is safe.
// fixed-has: fill<<<1, 32>>>\(cells\);\s*\w+\(cudaGetLastError
// runs-the-same
#include <cstdio>

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

int main() {
  int *cells, first = 0;
  if (cudaMalloc(&cells, size_t{1} << 44) != cudaSuccess) {
    cudaGetLastError();
    if (cudaMalloc(&cells, 128) != cudaSuccess) return 1;
  }
  fill<<<1, 32>>>(cells);
  cudaMemcpy(&first, cells, sizeof first, cudaMemcpyDeviceToHost);
  printf("%d\n", first);
}

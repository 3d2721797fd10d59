// why: With no items the first launch is refused, harmlessly. The check after the second must not read that.
// fixed-has: (?s)if \(count > 0\) \{\s*gather<<<.*finish<<<1, 32>>>\(cells\);\s*CHECK\(cudaGetLastError
// runs-the-same
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)

__global__ void gather(int* cells, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) cells[i] = i;
}
__global__ void finish(int* cells) { cells[threadIdx.x] += 1; }

int main(int argc, char**) {
  const int count = argc - 1;
  int* cells;
  CHECK(cudaMallocManaged(&cells, 1024 * sizeof(int)));
  CHECK(cudaMemset(cells, 0, 1024 * sizeof(int)));
  gather<<<(count + 127) / 128, 128>>>(cells,
                                       count);
  finish<<<1, 32>>>(cells);
  CHECK(cudaDeviceSynchronize());
  printf("%d\n", cells[0]);
}

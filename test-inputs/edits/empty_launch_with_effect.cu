// why: The launch can be empty, and skipping it would skip the increment. No check that exits can follow it.
// fixed-lacks: nextTicket\(\)\);\s*CHECK
// runs-the-same
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)

__global__ void stamp(int* cells, int ticket) { cells[threadIdx.x] = ticket; }

static int tickets = 0;
static int nextTicket() { return ++tickets; }

int main(int argc, char**) {
  int* cells;
  CHECK(cudaMalloc(&cells, 32 * sizeof(int)));
  stamp<<<argc - 1, 32>>>(cells, nextTicket());
  stamp<<<1, 32>>>(cells, 0);
  CHECK(cudaDeviceSynchronize());
  printf("%d\n", tickets);
}

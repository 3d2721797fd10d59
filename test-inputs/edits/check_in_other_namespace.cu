// why: The check is a function of one namespace, and is defined after the first launch. Only the last launch can name it.
// fixed-has: <<<1, 96>>>\(cells\);\s*require\(cudaGetLastError
// fixed-lacks: <<<1, (32|64)>>>\(cells\);\s*require
// compiles:
#include <cstdlib>

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

namespace gpu {
void early(int* cells) {
  fill<<<1, 32>>>(cells);
}

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::abort();
}

void late(int* cells) {
  require(cudaMemset(cells, 0, 384));
  fill<<<1, 96>>>(cells);
}
}

void outside(int* cells) {
  fill<<<1, 64>>>(cells);
}

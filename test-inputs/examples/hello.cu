// A first CUDA program, with the faults that first programs have.
#include <cstdio>

__global__ void greet(size_t total) { printf("thread %u of %zu\n", threadIdx.x, total); }

int main() {
  greet<<<2, 37>>>(74);
  return 0;
}

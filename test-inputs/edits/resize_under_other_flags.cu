// why: With -DBY_BLOCK one kernel stores its block's number, and with -DITEMS=1000 the fixed grid of another ends early.
// fixed-has: tag<<<\(n \+ 99\) / 100, 100>>>
// fixed-has: <<<4, 100>>>\(cells, items\)
// fixed-has: lane<<<\(n \+ 99\) / 100, 100>>>
// fixed-has: <<<\(n \+ 63\) / 64, 64>>>
#ifdef BY_BLOCK
__device__ int label(int) { return blockIdx.x; }
#else
__device__ int label(int i) { return i; }
#endif
#ifndef ITEMS
#define ITEMS 400
#endif

__global__ void tag(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = label(i);
}

__global__ void lane(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned own;
  asm("mov.u32 %0, %%laneid;" : "=r"(own));
  if (i < n) cells[i] = own;
}

__global__ void fill(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = 1;
}

cudaError_t run(int* cells, int n) {
  const int items = ITEMS;
  tag<<<(n + 99) / 100, 100>>>(cells, n);
  fill<<<4, 100>>>(cells, items);
  lane<<<(n + 99) / 100, 100>>>(cells, n);
  fill<<<(n + 49) / 50, 50>>>(cells, n);
  return cudaGetLastError();
}

// why: the index comes from a device function in another file.
#include "index.cuh"

__global__ void stage(int* out) {
  __shared__ int slots[64];
  slots[slotOf(threadIdx.x)] = 1;
  __syncthreads();
  out[threadIdx.x] = slots[0];
}

cudaError_t run(int* out) {
  stage<<<1, 64>>>(out);  // expect: shared-array-overrun
  stage<<<1, 32>>>(out);  // silent: *
  return cudaGetLastError();
}

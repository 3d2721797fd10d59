// why: the block size is out of sight, so the launch must be listed.
#include "generated_config.h"
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run(int* out) {
  put<<<1, BLOCK_WIDTH>>>(out);  // expect-or-listed: block-too-large
  put<<<1, 64>>>(out);  // silent: *
  return cudaGetLastError();
}

// why: of two headers that are equally far away, the one in the folder with the likest name is meant.
#include "sizes.h"

__global__ void step() {}

cudaError_t run() {
  step<<<1, kThreads>>>();  // expect: block-too-large
  return cudaGetLastError();
}

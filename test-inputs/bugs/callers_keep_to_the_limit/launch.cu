// why: the project's callers decide which inputs a launcher gets
#include "launch.h"
__global__ void rows(float* data) { data[blockIdx.y] = 0; }

cudaError_t fewRows(float* data, int count) {
  rows<<<dim3(1, count), 32>>>(data);  // silent: unbounded-launch-size
  return cudaGetLastError();
}

cudaError_t anyRows(float* data, int count) {
  rows<<<dim3(1, count), 32>>>(data);  // expect: unbounded-launch-size
  return cudaGetLastError();
}

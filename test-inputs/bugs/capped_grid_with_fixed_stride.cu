// A kernel that steps by a constant covers what a capped grid leaves, though it never reads gridDim.
#include <algorithm>

__global__ void clear(float* data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 4096 * 256) data[i] = 0;
}

__global__ void clearOnce(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

__global__ void clearListed(float* data, const int* rows, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 4096 * 256) data[rows[i]] = 0;
}

cudaError_t run(float* data, const int* rows, int n) {
  const int blocks = std::min(4096, (n + 255) / 256);
  clear<<<blocks, 256>>>(data, n); // silent: grid-truncation
  clearListed<<<blocks, 256>>>(data, rows, n); // silent: grid-truncation
  clearOnce<<<blocks, 256>>>(data, n); // expect: grid-truncation
  return cudaGetLastError();
}

// why: the blocks must cover the data once, however the count is written
#include <algorithm>

__global__ void range(float* data, int first, int last) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + first;
  if (i < last) data[i] = 0;
}
__global__ void quads(float* data, int n) {
  const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < 4; ++k)
    if (i + k < n) data[i + k] = 0;
}
__global__ void loose(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) data[i] = 0;
}
__global__ void partial(const float* data, float* sums, int n) {
  for (int i = blockIdx.x * 1024 + threadIdx.x; i < min(n, (int)(blockIdx.x + 1) * 1024); i += 64) sums[blockIdx.x * 64 + threadIdx.x] += data[i];
  sums[blockIdx.x * 64 + threadIdx.x] *= 2;
}

cudaError_t run(float* data, float* sums, int first, int n) {
  range<<<(n - first - 1) / 128 + 1, 64>>>(data, first, n);         // expect: grid-truncation
  range<<<(n - first - 1) / 128 + 1, 128>>>(data, first, n);        // silent: *
  range<<<std::min((n + 127) / 128, 4096), 128>>>(data, 0, n);      // expect: grid-truncation
  range<<<n, 128>>>(data, 0, n);                                    // expect: grid-block-mismatch
  quads<<<(n + 511) / 512, 128>>>(data, n);                         // silent: *
  quads<<<(n + 127) / 128, 128>>>(data, n);                         // expect: grid-block-mismatch
  loose<<<(n + 127) / 128, 128>>>(data, n);                         // expect: missing-bounds-guard
  loose<<<(n + 1 + 127) / 128, 128>>>(data, n);                     // silent: *
  partial<<<(n + 1023) / 1024, 64>>>(data, sums, n);                // silent: *
  return cudaGetLastError();
}

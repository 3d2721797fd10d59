// The launcher takes only multiples of a pack, so an example must be one too.
#include <cassert>

__global__ void packRows(const short* in, int* out, int rows, int words) {
  int word = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (word < words) out[row * words + word] = in[(row * words + word) * 8];
}

cudaError_t pack(const short* in, int* out, int rows, int columns, int outColumns) {
  if (columns != outColumns * 8 || rows > 1000000) return cudaErrorInvalidValue;
  int words = columns / 8;
  packRows<<<dim3((words + 31) / 32, (rows + 15) / 16), dim3(32, 16)>>>(in, out, rows, words); // expect: missing-bounds-guard
  return cudaGetLastError();
}

__global__ void clearFours(float* data) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  for (int i = 0; i < 4; ++i) data[first + i] = 0;
}

cudaError_t clearWholeBlocks(float* data, int n) {
  assert(n % 512 == 0);
  const int block_size = 128;
  const int grid_size = (n + block_size * 4 - 1) / (block_size * 4);
  clearFours<<<grid_size, block_size>>>(data); // silent: missing-bounds-guard
  clearFours<<<block_size, grid_size>>>(data); // expect: swapped-launch-config
  return cudaGetLastError();
}

__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t byRemainder(float* data, int n) {
  if (n % 8 != 0 || n < 256) return cudaErrorInvalidValue;
  clear<<<n / 256, 256>>>(data, n); // expect: grid-truncation
  return cudaGetLastError();
}

cudaError_t byMask(float* data, int n) {
  if ((n & 7) != 0 || n < 256) return cudaErrorInvalidValue;
  clear<<<n / 256, 256>>>(data, n); // expect: grid-truncation
  return cudaGetLastError();
}

cudaError_t byShift(float* data, int n, int words) {
  if (n != words << 3 || n < 256) return cudaErrorInvalidValue;
  clear<<<n / 256, 256>>>(data, n); // expect: grid-truncation
  return cudaGetLastError();
}

cudaError_t inWholeBlocks(float* data, int n) {
  if ((n & 255) != 0 || n < 256) return cudaErrorInvalidValue;
  clear<<<n / 256, 256>>>(data, n); // silent: grid-truncation
  return cudaGetLastError();
}

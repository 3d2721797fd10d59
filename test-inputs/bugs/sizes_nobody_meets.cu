// why: a size that is free to be larger, or that no user takes past the limit, is no finding by default.
#include <thrust/device_vector.h>

__global__ void lengths(const int* offsets, int* out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) out[row] = offsets[row + 1] - offsets[row];
}
__global__ void clear(float* cells) { cells[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = 0; }
__global__ void __launch_bounds__(288) bounded(float* cells) { cells[threadIdx.x] = 0; }

cudaError_t keptOrResized(thrust::device_vector<int>& offsets, int* out, int rows, bool rebuild) {
  if (rebuild) offsets.resize(rows + 1);
  lengths<<<(rows + 255) / 256, 256>>>(thrust::raw_pointer_cast(offsets.data()), out, rows);  // silent: buffer-overrun
  return cudaGetLastError();
}

cudaError_t run(float* cells, int heads, int rows, int codes) {
  clear<<<dim3(4, heads), 64>>>(cells);  // silent: unbounded-launch-size
  clear<<<dim3(4, rows), 64>>>(cells);   // expect: unbounded-launch-size
  bounded<<<1, codes + 32>>>(cells);     // silent: unbounded-launch-size
  return cudaGetLastError();
}

// why: a size that is free to be larger, or that no user takes past the limit, is no finding by default.
__global__ void lengths(const int* offsets, int* out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) out[row] = offsets[row * 4096];
}
__global__ void clear(float* cells) { cells[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = 0; }
__global__ void __launch_bounds__(288) bounded(float* cells) { cells[threadIdx.x] = 0; }

cudaError_t withPitch(int* out, int rows, int pitch) {
  int* offsets;
  cudaMalloc(&offsets, rows * pitch * sizeof(int));
  lengths<<<(rows + 255) / 256, 256>>>(offsets, out, rows);  // silent: buffer-overrun
  return cudaGetLastError();
}

cudaError_t run(float* cells, int heads, int rows, int codes) {
  clear<<<dim3(4, heads), 64>>>(cells);  // silent: unbounded-launch-size
  clear<<<dim3(4, rows), 64>>>(cells);   // expect: unbounded-launch-size
  bounded<<<1, codes + 32>>>(cells);     // silent: unbounded-launch-size
  return cudaGetLastError();
}

__global__ void shift(const float* from, float* to, int tiles) {
  __shared__ float staged[64];
  for (int tile = 0; tile < tiles; ++tile) {
    staged[threadIdx.x] = from[threadIdx.x];
    __syncthreads();
    to[tile * 64 + threadIdx.x] = staged[63 - threadIdx.x];
  }
}

cudaError_t shiftTiles(const float* from, float* to) {
  shift<<<1, 64>>>(from, to, 4);
  return cudaGetLastError();
}

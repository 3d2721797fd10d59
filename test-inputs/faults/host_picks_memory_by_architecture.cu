// why: Newer GPUs run the double-buffered kernel, and the host gives them twice the memory. The two never mix.
__global__ void stage(const float* in, float* out) {
  extern __shared__ float tiles[];
  tiles[threadIdx.x] = in[threadIdx.x];
#if __CUDA_ARCH__ >= 800
  tiles[128 + threadIdx.x] = in[128 + threadIdx.x];
#endif
  __syncthreads();
  out[threadIdx.x] = tiles[127 - threadIdx.x];
}

cudaError_t run(const float* in, float* out, int capability) {
  stage<<<1, 128, (capability >= 80 ? 256 : 128) * sizeof(float)>>>(in, out);  // silent: shared-memory-too-small
  stage<<<1, 128, 128 * sizeof(float)>>>(in, out);  // expect: shared-memory-too-small
  return cudaGetLastError();
}

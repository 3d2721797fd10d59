// The last cases of a reduction's dispatch serve small data. No constant makes those blocks.
template <unsigned kThreads> __global__ void first(const float* in, float* out) {
  if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * kThreads];
}

cudaError_t reduce(const float* in, float* out, int blocks, int threads) {
  const dim3 block(threads);
  switch (threads) {
  case 100: first<100><<<blocks, block>>>(in, out); break; // expect: block-not-warp-multiple
  case 32: first<32><<<blocks, block>>>(in, out); break;
  case 16: first<16><<<blocks, block>>>(in, out); break; // silent: block-not-warp-multiple
  case 8: first<8><<<blocks, 8>>>(in, out); break; // expect: block-not-warp-multiple
  case 1: first<1><<<blocks, threads>>>(in, out); break; // silent: block-not-warp-multiple
  }
  return cudaGetLastError();
}

cudaError_t clamped(const float* in, float* out, int n, bool narrow) {
  first<16><<<4, min(n, 16)>>>(in, out); // expect: block-not-warp-multiple
  first<16><<<4, narrow ? 16 : 64>>>(in, out); // expect: block-not-warp-multiple
  return cudaGetLastError();
}

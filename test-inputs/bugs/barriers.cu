// why: threads that make fewer trips, or lie past the data, go on to a later barrier; those that return do not count
__global__ void walk(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    data[i] += 1;
    __syncthreads();
  }
  __syncthreads();
}

__global__ void walkTogether(float* data, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    if (base + threadIdx.x < n) data[base + threadIdx.x] += 1;
    __syncthreads();
  }
  __syncthreads();
}

template <bool Returns> __global__ void tail(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Returns && i >= n) return;
  if (i < n) {
    data[i] = 0;
    __syncthreads();
  }
  __syncthreads();
}

cudaError_t run(float* data, int n) {
  walk<<<1, 128>>>(data, 256);                       // silent: divergent-barrier
  walk<<<1, 128>>>(data, 200);                       // expect: divergent-barrier
  walk<<<1, 64>>>(data, 200);                        // silent: divergent-barrier
  walkTogether<<<1, 128>>>(data, n);                 // silent: divergent-barrier
  tail<true><<<(n + 127) / 128, 128>>>(data, n);     // silent: divergent-barrier
  tail<false><<<(n + 127) / 128, 128>>>(data, n);    // expect: divergent-barrier
  return cudaGetLastError();
}

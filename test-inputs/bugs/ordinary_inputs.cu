// why: by default, only sizes that users meet or that the code expects count
__global__ void rows(float* data) { data[blockIdx.y] = 0; }
__global__ void each(float* data) { data[threadIdx.x] = 0; }
__global__ void stride(float* data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) data[i] = 0;
}
__global__ void narrow(float* data, size_t n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}
__global__ void wide(float* data, size_t n) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n, int threads, size_t many) {
  rows<<<dim3(1, n), 32>>>(data);                    // expect: unbounded-launch-size
  rows<<<dim3(1, (n + 15) / 16), 32>>>(data);        // silent: unbounded-launch-size
  each<<<1, n>>>(data);                              // expect: unbounded-launch-size
  each<<<1, threads>>>(data);                        // silent: unbounded-launch-size
  stride<<<n / 256, 256>>>(data, n);                 // expect: maybe-empty-launch
  stride<<<(n + 255) / 256, 256>>>(data, n);         // silent: *
  narrow<<<(many + 255) / 256, 256>>>(data, many);   // expect: maybe-index-overflow
  narrow<<<(n + 255) / 256, 256>>>(data, n);         // silent: *
  wide<<<(many + 255) / 256, 256>>>(data, many);     // silent: *
  return cudaGetLastError();
}

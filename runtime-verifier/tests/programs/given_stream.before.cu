__global__ void negate(float* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = -values[i];
}

cudaError_t negateAll(float* values, int n, cudaStream_t stream) {
  negate<<<(n + 255) / 256, 256>>>(values, n);
  return cudaGetLastError();
}

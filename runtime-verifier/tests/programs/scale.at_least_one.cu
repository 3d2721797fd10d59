__global__ void scale(float* values, float by, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= by;
}

cudaError_t scaleAll(float* values, float by, int n) {
  scale<<<n < 256 ? 1 : n / 256, 256>>>(values, by, n);
  return cudaGetLastError();
}

__global__ void reverse(const float* from, float* to) {
  __shared__ float staged[256];
  const int first = blockIdx.x * 256;
  staged[threadIdx.x] = from[first + threadIdx.x];
  to[first + threadIdx.x] = staged[255 - threadIdx.x];
}

cudaError_t reverseRows(const float* from, float* to, int rows) {
  if (rows <= 0) return cudaSuccess;
  reverse<<<rows, 256>>>(from, to);
  return cudaGetLastError();
}

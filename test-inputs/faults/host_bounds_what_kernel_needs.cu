// why: the host lets only small counts reach the kernel.
__global__ void stage(int* out, int count, bool wide) {
  __shared__ int slots[32];
  if (wide) slots[threadIdx.x] = 1;
  if (threadIdx.x < count) slots[threadIdx.x] = 2;
  __syncthreads();
  out[threadIdx.x] = slots[0];
}

cudaError_t narrow(int* out, int count, bool wide) {
  if (wide || count > 32) return cudaErrorInvalidValue;
  stage<<<1, 64>>>(out, count, wide);  // silent: *
  return cudaGetLastError();
}

cudaError_t broad(int* out, int count, bool wide) {
  if (wide) stage<<<1, 64>>>(out, count, wide);  // expect: shared-array-overrun
  return cudaGetLastError();
}

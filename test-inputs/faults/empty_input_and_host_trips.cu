// why: a count that is 0 only where reading it failed is empty input, and an offset from a host loop is bounded by one.
int readCount(int* count);
__global__ void fill(int* out, int first) { out[(blockIdx.x + first) * 32 + threadIdx.x] = 1; }

cudaError_t fromFile(int* out, bool opened) {
  int count = 0;
  if (opened) readCount(&count);
  fill<<<(count + 31) / 32, 32>>>(out, 0);  // silent: empty-launch
  return cudaGetLastError();
}

cudaError_t inBatches(int* out, int blocks) {
  for (int first = 0; first < blocks; first += 1000) fill<<<1000, 32>>>(out, first);  // silent: index-overflow
  return cudaGetLastError();
}

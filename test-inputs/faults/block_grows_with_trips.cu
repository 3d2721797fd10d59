// why: the block doubles until it is too large.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t doubling(int* out, int rounds) {
  int threads = 32;
  for (int round = 0; round < rounds; ++round, threads *= 2) put<<<1, threads>>>(out);  // expect-or-listed: block-too-large
  return cudaGetLastError();
}

cudaError_t counting(int* out) {
  for (int warps = 1; warps <= 60; ++warps) put<<<1, 32 * warps>>>(out);  // expect: block-too-large
  for (int rows = 1; rows <= 70000; ++rows) put<<<dim3(1, rows), 32>>>(out);  // expect: grid-too-large
  return cudaGetLastError();
}

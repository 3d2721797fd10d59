// why: a value that takes three trips to reach the launch must be found or listed.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run(int* out, int rounds) {
  int now = 64, next = 64, later = 64;
  for (int round = 0; round < rounds; ++round) {
    put<<<1, now>>>(out);  // expect-or-listed: block-too-large
    now = next;
    next = later;
    later = 2048;
  }
  return cudaGetLastError();
}

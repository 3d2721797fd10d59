// why: a guard of i <= n disagrees with a grid that is counted for n items, however the count is written
__global__ void upTo(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) data[i] = 0;
}

int byRemainder(int n, int block) { return n / block + (n % block > 0 ? 1 : 0); }
int byChoice(int n, int block) { return n % block != 0 ? n / block + 1 : n / block; }

cudaError_t run(float* data, int n) {
  upTo<<<byRemainder(n, 256), 256>>>(data, n);  // expect: missing-bounds-guard
  upTo<<<byChoice(n, 256), 256>>>(data, n);     // expect: missing-bounds-guard
  upTo<<<(4096 + 255) / 256, 256>>>(data, 4096);  // expect: missing-bounds-guard
  upTo<<<n / 256 + 1, 256>>>(data, n);          // silent: missing-bounds-guard
  upTo<<<(n + 1 + 255) / 256, 256>>>(data, n);  // silent: missing-bounds-guard
  upTo<<<(n + 256) / 256, 256>>>(data, n);      // silent: missing-bounds-guard
  upTo<<<(4096 + 255) / 256, 256>>>(data, 4095);  // silent: missing-bounds-guard
  return cudaGetLastError();
}

cudaError_t runPadded() {
  const int n = 4096;
  float* data;
  cudaMalloc(&data, (n + 1) * sizeof(float));
  upTo<<<(n + 255) / 256, 256>>>(data, n);  // silent: missing-bounds-guard
  return cudaGetLastError();
}

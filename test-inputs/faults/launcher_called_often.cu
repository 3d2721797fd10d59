// why: the fiftieth call of a launcher has the bad size.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

static void launch(int* out, int threads) { put<<<1, threads>>>(out); }  // expect-or-listed: block-too-large
#define TEN(call) call call call call call call call call call call

cudaError_t run(int* out) {
  TEN(TEN(TEN(launch(out, 64);)))
  launch(out, 2048);
  return cudaGetLastError();
}

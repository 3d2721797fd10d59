// A query waits only if the program acts on its answer.
__global__ void k() {}

int main() {
  cudaStream_t polled, asked;
  cudaStreamCreate(&polled);
  cudaStreamCreate(&asked);
  k<<<1, 32, 0, polled>>>();
  k<<<1, 32, 0, asked>>>(); // expect: missing-sync
  if (cudaGetLastError() != cudaSuccess) return 1;
  while (cudaStreamQuery(polled) == cudaErrorNotReady) {}
  cudaStreamQuery(asked);
}

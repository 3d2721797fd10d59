// Nothing reads a status after the wait.
#include <cstdio>
#include <cstdlib>

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(2);
}

__global__ void mark(int* out) { out[threadIdx.x] = 1; }

int main() {
  int* out = nullptr;
  require(cudaMalloc(&out, 32 * sizeof(int)));
  mark<<<1, 32>>>(out);
  require(cudaGetLastError());
  cudaDeviceSynchronize();
}

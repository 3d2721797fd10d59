// Each block, or each thread, writes to memory that it allocated itself.
#include <cstdlib>

__global__ void perBlock() {
  __shared__ int* data;
  if (threadIdx.x == 0) data = (int*)malloc(blockDim.x * sizeof(int));
  __syncthreads();
  if (data == nullptr) return;
  data[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) free(data);
}

__global__ void perThread() {
  int* data = (int*)malloc(128 * sizeof(int));
  if (data != nullptr) data[threadIdx.x] = 1;
  free(data);
}

int main() {
  perBlock<<<10, 128>>>(); // silent: dimension-mismatch
  perThread<<<10, 128>>>(); // silent: dimension-mismatch
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

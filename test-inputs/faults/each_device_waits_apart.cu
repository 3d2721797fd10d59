// why: a wait covers only the device that is current.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int *first, *second;
  cudaSetDevice(0);
  cudaMalloc(&first, 128);
  put<<<1, 32>>>(first);  // expect: missing-sync
  cudaSetDevice(1);
  cudaMalloc(&second, 128);
  put<<<1, 32>>>(second);  // silent: missing-sync
  if (cudaGetLastError() != cudaSuccess) return 1;
  cudaFree(second);
  return 0;
}

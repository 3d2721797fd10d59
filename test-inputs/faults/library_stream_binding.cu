// why: cuBLAS works on the stream that its handle was given.
#include <cublas_v2.h>
__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

int main() {
  float *data, sum;
  cudaMalloc(&data, 128);
  cudaStream_t mine, other;
  cudaStreamCreateWithFlags(&mine, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, mine);
  scale<<<1, 32, 0, mine>>>(data);  // silent: missing-sync
  scale<<<1, 32, 0, other>>>(data + 32);  // expect: missing-sync
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cublasSasum(handle, 32, data, 1, &sum);
}

// why: the kernel reads its y only on the device, through a macro and a helper.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
#define ROW threadIdx.y
#else
#define ROW 0
#endif

__host__ __device__ int row() { return ROW; }
__global__ void clear(int* out) { out[row() * 32 + threadIdx.x] = 0; }

cudaError_t run(int* out) {
  clear<<<1, dim3(32, 4)>>>(out);  // silent: *
  return cudaGetLastError();
}

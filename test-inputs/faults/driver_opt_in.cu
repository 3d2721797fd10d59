// why: the opt-in comes through a helper and a pointer.
__global__ void stage(int* out) {
  extern __shared__ int cells[];
  cells[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = cells[0];
}

template <class Kernel> void allow(Kernel kernel, int bytes) {
  cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

cudaError_t run(int* out) {
  allow(stage, 60000);
  stage<<<1, 32, 60000>>>(out);  // silent: *
  stage<<<1, 32, 70000>>>(out);  // expect: shared-memory-too-large
  return cudaGetLastError();
}

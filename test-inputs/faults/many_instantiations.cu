// why: the last of many instantiations overruns its array.
template <int Slots> __global__ void stage(int* out) {
  __shared__ int slots[Slots];
  slots[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = slots[0];
}

template <int Slots> void launchFrom(int* out) {
  stage<Slots><<<1, 64>>>(out);  // expect: shared-array-overrun
  if constexpr (Slots > 63) launchFrom<Slots - 1>(out);
}

cudaError_t run(int* out) {
  launchFrom<90>(out);
  return cudaGetLastError();
}

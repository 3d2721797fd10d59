// why: the tensors, and the guard that selects their device, are in the binding
#include "launch.h"
#include <c10/cuda/CUDAException.h>
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

void guarded(float* data, cudaStream_t stream) {
  clear<<<1, 32, 0, stream>>>(data);  // silent: *
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void careless(float* data) {
  clear<<<1, 32>>>(data);  // expect: wrong-device, default-stream-launch
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void gradientOf(float* data, cudaStream_t stream) {
  clear<<<1, 32, 0, stream>>>(data);  // silent: wrong-device
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

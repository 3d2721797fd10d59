// why: a tensor ends where its shape says
#include <ATen/ATen.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

__global__ void offsets(float* out, int n) {
  for (int i = threadIdx.x; i <= n; i += blockDim.x) out[i] = i;
}
template <int Shift> __global__ void shifted(at::PackedTensorAccessor32<float, 2> image) {
  for (int x = threadIdx.x; x < image.size(1); x += blockDim.x) image[0][x] = image[0][x + Shift];
}

void run(at::Tensor like, int n) {
  const c10::cuda::CUDAGuard home(like.device());
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  at::Tensor tight = at::empty({n}, like.options()), roomy = at::empty({n + 1}, like.options());
  offsets<<<1, 128, 0, stream>>>(tight.data_ptr<float>(), n);         // expect: buffer-overrun
  offsets<<<1, 128, 0, stream>>>(roomy.data_ptr<float>(), n);         // silent: *
  offsets<<<1, 128, 0, stream>>>(like.data_ptr<float>(), n);          // silent: *
  shifted<1><<<1, 128, 0, stream>>>(like.packed_accessor32<float, 2>());  // expect: buffer-overrun
  shifted<0><<<1, 128, 0, stream>>>(like.packed_accessor32<float, 2>());  // silent: *
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

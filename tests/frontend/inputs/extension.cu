// A PyTorch extension of the usual kind.
#include <ATen/AccumulateType.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class T>
__global__ void scale(const T* in, torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> out, int64_t n) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const at::acc_type<T, true> value = in[i] * 2;
  gpuAtomicAdd(&out[i][0], static_cast<T>(value));
}
template __global__ void scale(const at::Half*, torch::PackedTensorAccessor32<at::Half, 2, torch::RestrictPtrTraits>,
                               int64_t);

std::vector<torch::Tensor> forward(const torch::Tensor& input) {
  TORCH_CHECK(input.is_cuda() && input.dtype() != torch::kInt32, "bad input of sizes ", input.sizes());
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  auto output = torch::zeros({input.size(0), 1}, input.options().requires_grad(false));
  const int threads = at::cuda::getCurrentDeviceProperties()->maxThreadsPerBlock;
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::ScalarType::BFloat16, input.scalar_type(), "scale", ([&] {
    scale<scalar_t><<<(input.numel() + threads - 1) / threads, threads, 0, at::cuda::getCurrentCUDAStream()>>>(
        input.contiguous().data_ptr<scalar_t>(), output.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(),
        input.numel());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  }));
  AT_CUDA_CHECK(cudaGetLastError());
  return {output.view({-1}), (output + 1).sum(0)};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward, "Scales", py::arg("input")); }

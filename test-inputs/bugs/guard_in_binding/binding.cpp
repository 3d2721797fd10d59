#include "launch.h"
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/extension.h>

void first(at::Tensor data) {
  const c10::cuda::CUDAGuard home(data.device());
  guarded(data.data_ptr<float>(), c10::cuda::getCurrentCUDAStream());
}

void second(at::Tensor data) { careless(data.data_ptr<float>()); }

void first_backward(at::Tensor data) { gradientOf(data.data_ptr<float>(), c10::cuda::getCurrentCUDAStream()); }

PYBIND11_MODULE(example, m) {
  m.def("first", &first);
  m.def("second", &second);
  m.def("first_backward", &first_backward);
}

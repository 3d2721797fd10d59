// why: reading a tensor on the host may wait, so the clock is not read early.
#include <torch/extension.h>
#include <ATen/cuda/CUDAContext.h>
#include <chrono>
__global__ void put(int* out) { out[threadIdx.x] = 7; }

double timed(torch::Tensor cells, bool move) {
  const auto start = std::chrono::steady_clock::now();
  put<<<1, 32>>>(cells.data_ptr<int>());  // silent: timing-without-sync
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  if (move) cells.to(torch::kCPU); else at::cuda::getCurrentCUDAStream().synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

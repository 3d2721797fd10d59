// why: PyTorch's check throws, which a destructor must not, and its header is not included yet.
// fixed-has: #include <c10/cuda/CUDAException.h>
// fixed-has: <<<1, 64>>>\(cells\);\s*C10_CUDA_KERNEL_LAUNCH_CHECK\(\);
// fixed-has: <<<1, 32>>>\(cells\);\s*C10_CUDA_CHECK_WARN\(
#include <torch/extension.h>

__global__ void wipe(float* cells) { cells[threadIdx.x] = 0; }

struct Scratch {
  float* cells;
  void reset();
  ~Scratch();
};

void Scratch::reset() {
  wipe<<<1, 64>>>(cells);
}

Scratch::~Scratch() {
  wipe<<<1, 32>>>(cells);
}

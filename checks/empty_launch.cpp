#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  for (const auto& [name, dimensions] : {std::pair("block", &launch.block), std::pair("grid", &launch.grid)})
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (launch.terms.integerOf((*dimensions)[axis].value) != 0) continue;
      context.report(fmt::format("{}.{} is 0; every dimension must be at least 1", name, gpu::kAxisNames[axis]),
                     notes(launch.originOf(std::span(*dimensions).subspan(axis, 1)), {refusalNote()}));
      return;
    }
}

} // namespace

extern const Rule kEmptyLaunch{
    .name = "empty-launch",
    .severity = Severity::Error,
    .summary = "A dimension of the grid or the block is 0",
    .explanation =
        R"~(CUDA does not take an empty launch for one with nothing to do: it refuses it. The usual causes are a
`dim3` whose unused axis is written as 0, and a division that rounds a small size down.)~",
    .fix = R"~(None. An unused dimension is 1, and a count of blocks rounds up.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<dim3((n + 255) / 256, 1, 0), 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<dim3((n + 255) / 256, 1, 1), 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
};

} // namespace warplint::checks

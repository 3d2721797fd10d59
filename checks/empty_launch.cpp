#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return each.empty(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const bool ofBlock = found.block.knownProduct() == 0;
                     const auto& axes = ofBlock ? found.block.axes : found.grid.axes;
                     const auto axis = static_cast<std::size_t>(
                         std::ranges::find(axes, std::optional<std::int64_t>(0)) - axes.begin());
                     context.report(launch,
                                    fmt::format("{}.{} is 0; every dimension must be at least 1",
                                                ofBlock ? "block" : "grid", gpu::kAxisNames[axis]),
                                    notes(ofBlock ? found.blockTrace : found.gridTrace, {refusalNote()}));
                   });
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
    .check = check,
};

} // namespace warplint::checks

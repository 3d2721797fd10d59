#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return each.exceeds.has_value(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const BreakingInput input = found.exceeds.value_or(BreakingInput{});
                     context.report(launch, fmt::format("the launch fails when {} ({})", input.condition, input.what),
                                    {refusalNote()});
                   });
}

} // namespace

extern const Rule kUnboundedLaunchSize{
    .name = "unbounded-launch-size",
    .severity = Severity::Warning,
    .strict = true,
    .summary = "The launch fails on large input",
    .explanation =
        R"~(The block, the grid's y or z, or the shared memory grows with a run-time value, and nothing bounds
it. The rule names the input that breaks the launch. A guard, clamp or assertion on the way, such as
`TORCH_CHECK(d <= 1024)`, silences it.)~",
    .fix = R"~(None. Cap the size and let the kernel stride, or reject the input with a clear error.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  if (n <= 0) return cudaSuccess;
  clear<<<1, n>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  if (n <= 0) return cudaSuccess;
  clear<<<1, n < 256 ? n : 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

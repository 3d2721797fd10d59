#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.empties.has_value(); },
      [&](const Launch& launch, const Configuration& found) {
        const BreakingInput input = found.empties.value_or(BreakingInput{});
        Finding& finding = context.report(
            launch, fmt::format("the launch fails when {} ({})", input.condition, input.what), {refusalNote()});
        const Location& place = launch.location;
        if (!input.guard.empty() && launch.chevrons && !launch.spelled.valid() && context.editor.standsInBlock(place))
          finding.fix = Fix{"skip the empty launch",
                            Applicability::Safe,
                            {{{place.file, place.begin, place.begin}, fmt::format("if ({}) ", input.guard)}}};
      });
}

} // namespace

extern const Rule kMaybeEmptyLaunch{
    .name = "maybe-empty-launch",
    .severity = Severity::Warning,
    .strict = true,
    .summary = "The launch fails on empty input",
    .explanation =
        R"~(A grid computed from a size is 0 when the size is, and CUDA refuses the launch. The rule names the
input that does it. A guard, clamp or assertion on the way silences it.)~",
    .fix = R"~(Safe. Skips the launch when there is nothing to do.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  if (n > 0) clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

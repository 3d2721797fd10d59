#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::string describe(const SpareThreads& spare) {
  if (spare.offByOne)
    return fmt::format("the kernel's guard lets the index reach {}, which is one past the end", spare.extent);
  if (spare.extent.empty())
    return "the launch has more threads than its memory has elements, and the kernel does not guard its index";
  if (spare.count)
    return fmt::format("the grid has {} threads beyond {}, and the kernel does not guard its index", *spare.count,
                       spare.extent);
  return fmt::format("the grid rounds {} up to whole blocks, and the kernel does not guard its index", spare.extent);
}

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return each.body.spareThreads.has_value(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const SpareThreads spare = found.body.spareThreads.value_or(SpareThreads{});
                     context.report(launch, describe(spare), {{spare.access, "the spare threads access memory here"}});
                   });
}

} // namespace

extern const Rule kMissingBoundsGuard{
    .name = "missing-bounds-guard",
    .severity = Severity::Warning,
    .summary = "The grid rounds up, and the spare threads index memory unguarded",
    .explanation =
        R"~(A grid that rounds up has more threads than elements. Without a test of the index they read or write
past the end, which seldom faults and often corrupts a neighbour. A guard of `i <= n` counts as
none where the memory is known to end at `n`. The rule is silent if the size divides evenly, or the
memory was allocated for the whole grid.)~",
    .fix = R"~(None. Pass the size to the kernel and test the index against it.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = 0;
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
  clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.swap.has_value(); },
      [&](const Launch& launch, const Configuration& found) {
        const Swap swap = found.swap.value_or(Swap{});
        Finding& finding = context.report(
            launch,
            fmt::format(
                "grid and block look swapped: '{}' counts blocks of '{}' threads, but stands in the block's place",
                swap.count, swap.divisor),
            notes(found.blockTrace,
                  {found.blockTooLarge() ? refusalNote()
                                         : Note{{},
                                                fmt::format("the launch is refused once '{}' exceeds {}", swap.count,
                                                            gpu::kMaxThreads)}}));
        const auto& [grid, block, shared, stream] = launch.arguments;
        if (grid.valid() && block.valid())
          finding.fix = Fix{"swap the grid and the block",
                            Applicability::Unsafe,
                            {{grid, context.editor.text(block)}, {block, context.editor.text(grid)}}};
      });
}

} // namespace

extern const Rule kSwappedLaunchConfig{
    .name = "swapped-launch-config",
    .severity = Severity::Warning,
    .summary = "The grid and the block have changed places",
    .explanation = R"~(The block argument is a count of blocks, made by dividing by the value in the grid's place. The
launch works while that count is at most 1024, and is refused on larger input. A fixed number of
blocks with the threads derived from it has the same form, so the names of the two values, or a grid
that looks like a block size, must point to a swap.)~",
    .fix = R"~(Unsafe. Swaps the two arguments.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  clear<<<threads, blocks>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  clear<<<blocks, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

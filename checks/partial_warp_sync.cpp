#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> roundUp(Editor& editor, const Launch& launch) {
  const Location& block = launch.arguments[1];
  const bool flat = std::ranges::all_of(launch.configurations, [](const Configuration& each) {
    return each.block.axes[1] == 1 && each.block.axes[2] == 1;
  });
  const bool unshared = std::ranges::all_of(launch.configurations, [](const Configuration& each) {
    return each.sharedBytes == 0 && each.resize && each.resize->guarded;
  });
  if (!block.valid() || !flat || !unshared) return std::nullopt;
  if (auto fix = editor.resizeBlock(launch)) return fix;
  return Fix{"round the block up to whole warps",
             Applicability::Unsafe,
             {{block, fmt::format("({} + 31) / 32 * 32", editor.operand(block))}}};
}

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.body.partialShuffle.valid(); },
      [&](const Launch& launch, const Configuration& found) {
        const std::int64_t threads = found.block.knownProduct();
        context
            .report(launch,
                    fmt::format(
                        "the kernel shuffles across 32 lanes, but the last warp of a block of {} threads has only {}",
                        threads, threads % gpu::kWarpSize),
                    notes(found.blockTrace, {{found.body.partialShuffle, "this shuffle has a full mask"}}))
            .fix = roundUp(context.editor, launch);
      });
}

} // namespace

extern const Rule kPartialWarpSync{
    .name = "partial-warp-sync",
    .severity = Severity::Warning,
    .summary = "A full-mask shuffle reads lanes that the last warp does not have",
    .explanation =
        R"~(A shuffle with the mask `0xffffffff` expects all 32 lanes. In a partial warp the missing ones give
undefined values. The rule is silent if the last warp never reaches the shuffle, or if its width
divides the lanes that exist.)~",
    .fix = R"~(Unsafe. Rounds the block up to whole warps; the new threads must add nothing to the result.)~",
    .faulty = R"~(__global__ void sum(const int* data, int n, int* total) {
  int value = threadIdx.x < n ? data[threadIdx.x] : 0;
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(0xffffffff, value, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

cudaError_t run(const int* data, int* total) {
  sum<<<1, 48>>>(data, 48, total);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void sum(const int* data, int n, int* total) {
  int value = threadIdx.x < n ? data[threadIdx.x] : 0;
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(0xffffffff, value, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

cudaError_t run(const int* data, int* total) {
  sum<<<1, 64>>>(data, 48, total);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

#include "checks/rule_context.h"

#include <bit>

namespace warplint::checks {
namespace {

std::int64_t lanesOf(std::int64_t threads) { return (threads + gpu::kWarpSize - 1) / gpu::kWarpSize * gpu::kWarpSize; }

std::int64_t idlePercent(std::int64_t threads) {
  const std::int64_t lanes = lanesOf(threads);
  return ((200 * (lanes - threads)) + lanes) / (2 * lanes);
}

bool canHaveSeveralBlocks(LaunchView& launch) {
  Terms& terms = launch.terms;
  return std::ranges::any_of(launch.grid, [&](const Dimension& each) {
    return launch.find({terms.less(terms.constant(1), terms.bare(each.value))}).found();
  });
}

/// As in `case 16: reduce<16><<<grid, threads>>>`: no constant gets there, but a block that was halved to fit small
/// data.
bool isFittedToInput(LaunchView& launch, std::int64_t threads) {
  const TermId written = launch.execution.traced[cuda::Execution::kBlock];
  const Kind kind = launch.terms[launch.explainer().peel(written)].kind;
  return std::has_single_bit(static_cast<std::uint64_t>(threads)) && launch.configuration.block.axes[0] == threads &&
         !launch.terms.integerOf(launch.explainer().peel(written)) && kind != Kind::Min;
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  if (!launch.configuration.hasPartialWarp()) return;
  const std::int64_t threads = launch.configuration.block.knownProduct();
  const std::int64_t warps = lanesOf(threads) / gpu::kWarpSize;
  const std::int64_t idle = idlePercent(threads);
  if (idle < launch.host.settings.minIdlePercent || (threads == 1 && !canHaveSeveralBlocks(launch))) return;
  if (isFittedToInput(launch, threads)) return;
  Claim& claim = context.report(fmt::format("block of {} thread{} occupies {} warp{} ({} lanes); {}% stay idle",
                                            threads, threads == 1 ? "" : "s", warps, warps == 1 ? "" : "s",
                                            lanesOf(threads), idle == 0 ? "under 1" : std::to_string(idle)),
                                launch.originOf(launch.block));
  claim.blockThreads = static_cast<std::uint32_t>(threads);
  claim.conditional = true;
}

} // namespace

extern const Rule kBlockNotWarpMultiple{
    .name = "block-not-warp-multiple",
    .severity = Severity::Warning,
    .summary = "The block is no multiple of 32 threads, so lanes stay idle",
    .explanation =
        R"~(A GPU runs threads in warps of 32. A block of 37 occupies two warps, and on an H200 a compute-bound
kernel took 1.72 times as long with it as with 64. A block of 500 cost 3% against 512, so the
message gives the idle share, and `min-idle-percent` hides small ones.

A block of one thread counts only if the grid may exceed one block. A launch that is refused is not
also reported as wasteful, nor is a power of two that comes at run time and is only tested, as in
the `switch` of a reduction.)~",
    .fix = R"~(Resizes the block, and the grid with it. The constant is edited where it is defined if nothing else
uses it, and otherwise at the launch. The fix is safe when the kernel sees the configuration only
through its global index and stride, and covers the same indices afterwards, under every flag.
Otherwise it is unsafe, or absent if the added threads would write with no test of their position.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 100;
  clear<<<(n + threads - 1) / threads, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 128;
  clear<<<(n + threads - 1) / threads, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
    .stands = [](const Launch& site) { return std::ranges::none_of(site.configurations, &Configuration::refused); },
    .mend = resizeBlock,
};

} // namespace warplint::checks

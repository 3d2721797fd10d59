#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

std::optional<Fix> roundUp(Editor& editor, const Launch& launch, const Claim& /*claim*/) {
  const Location& block = launch.arguments[1];
  const bool flat = std::ranges::all_of(launch.configurations, [](const JudgedConfiguration& each) {
    return each.block.axes[1] == 1 && each.block.axes[2] == 1;
  });
  const bool unshared = std::ranges::all_of(launch.configurations, [](const JudgedConfiguration& each) {
    return each.sharedBytes == 0 && each.resize && each.resize->guarded;
  });
  if (!block.valid() || !flat || !unshared) return std::nullopt;
  if (auto fix = editor.resizeBlock(launch)) return fix;
  return Fix{"round the block up to whole warps",
             Applicability::Unsafe,
             {{block, fmt::format("({} + 31) / 32 * 32", editor.operand(block))}}};
}

/// The lane whose value a thread in `lane` gets.
TermId sourceLane(Terms& terms, const cuda::Shuffle& shuffle, TermId lane, std::int64_t width) {
  const auto compute = [&](Kind kind, TermId left, TermId right) {
    return terms.arithmetic(kind, left, right, Type::I64);
  };
  const TermId size = terms.constant(width);
  const TermId first = compute(Kind::Mul, compute(Kind::Div, lane, size), size);
  if (shuffle.source == cuda::Shuffle::Source::Up) return lane;
  if (shuffle.source == cuda::Shuffle::Source::Lane)
    return compute(Kind::Add, first, compute(Kind::Rem, shuffle.operand, size));
  const TermId other =
      compute(shuffle.source == cuda::Shuffle::Source::Down ? Kind::Add : Kind::BitXor, lane, shuffle.operand);
  return terms.ite(terms.less(other, compute(Kind::Add, first, size)), other, lane);
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (!launch.configuration.hasPartialWarp()) return;
  const std::int64_t threads = launch.configuration.block.knownProduct();
  const std::int64_t present = threads % gpu::kWarpSize;
  const TermId lane =
      terms.arithmetic(Kind::Sub, cuda::rankInBlock(terms), terms.constant(threads - present), Type::I64);
  for (const cuda::Shuffle& shuffle : launch.trace->shuffles) {
    const std::int64_t width = terms.integerOf(launch.bind(shuffle.width)).value_or(0);
    const auto mask = static_cast<std::uint32_t>(terms.integerOf(launch.bind(shuffle.mask)).value_or(0));
    if (width <= 0 || ~mask != 0 || !launch.inputsOf(shuffle.operand).empty() ||
        !needsNoSpecialInput(launch, shuffle.guard, lane))
      continue;
    const TermId absent = terms.less(terms.constant(present - 1), sourceLane(terms, shuffle, lane, width));
    if (!launch.findThread({shuffle.guard, terms.less(terms.constant(-1), lane), absent}).found()) continue;
    context.report(
        fmt::format("the kernel shuffles across 32 lanes, but the last warp of a block of {} threads has only {}",
                    threads, present),
        notes(launch.originOf(launch.block), {{shuffle.origin.location(), "this shuffle has a full mask"}}));
    return;
  }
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
    .checkKernel = check,
    .mend = roundUp,
};

} // namespace warplint::checks

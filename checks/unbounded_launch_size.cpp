#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

constexpr std::int64_t kLargestInput = std::int64_t{1} << 30;

bool reportExcess(LaunchContext& context, const Dimension& dimension, std::int64_t limit, std::string_view what) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (!someInputGives(launch, dimension.value, terms.less(terms.constant(limit), dimension.value), kLargestInput))
    return false;
  Explainer explainer = launch.explainer();
  TermId size = dimension.traced;
  if (const auto count = explainer.quotient(size);
      count && count->roundsUp && !count->adjusted && terms.integerOf(count->divisor)) {
    size = count->extent;
    limit *= terms.integerOf(count->divisor).value_or(1);
  }
  context.report(fmt::format("the launch fails when {} > {} ({})", explainer.render(size), limit, what),
                 {refusalNote()});
  return true;
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (isConfiguredByCaller(launch)) return;
  Dimension threads{kNoTerm, terms.constant(1)};
  for (const Dimension& each : launch.block) {
    if (terms.integerOf(each.value) == 1) continue;
    threads.traced =
        threads.traced == kNoTerm ? each.traced : terms.arithmetic(Kind::Mul, threads.traced, each.traced, Type::I64);
    threads.value = terms.plain(terms.arithmetic(Kind::Mul, threads.value, each.value, Type::I64));
  }
  const std::int64_t bounds = launch.configuration.maxThreads;
  if (reportExcess(context, threads, bounds != 0 ? bounds : gpu::kMaxThreads, "threads in a block") ||
      reportExcess(context, launch.block[2], gpu::kMaxBlock[2], "block.z") ||
      reportExcess(context, launch.grid[1], gpu::kMaxGrid[1], "grid.y") ||
      reportExcess(context, launch.grid[2], gpu::kMaxGrid[2], "grid.z"))
    return;
  if (const auto allowed = launch.optIn())
    reportExcess(context, launch.shared, std::max(*allowed, gpu::kDefaultSharedBytes - staticSharedBytes(launch)),
                 "bytes of shared memory");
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
    .checkKernel = check,
};

} // namespace warplint::checks

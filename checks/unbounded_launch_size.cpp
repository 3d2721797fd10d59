#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

constexpr std::int64_t kLargestInput = std::int64_t{1} << 30;
constexpr std::int64_t kOrdinaryRows = std::int64_t{1} << 18;

struct Limit {
  Dimension dimension;
  std::int64_t most = 0;
  std::string_view what;
  bool ordinary = true;
};

/// The size that the user thinks of, and the most that it may be.
std::pair<TermId, std::int64_t> sizeBehind(LaunchView& launch, const Limit& limit) {
  Terms& terms = launch.terms;
  const auto count = launch.explainer().quotient(limit.dimension.traced);
  const auto unit = count ? launch.numberOf(terms.cast(count->divisor, Type::I64)) : std::nullopt;
  if (!count || !unit || *unit <= 0 || *unit > kLargestInput) return {limit.dimension.traced, limit.most};
  // Each way of rounding has its own last size that fits.
  const TermId extent = terms.exact(launch.bind(terms.cast(count->extent, Type::I64)));
  for (const std::int64_t most : {(limit.most * *unit) - 1, limit.most * *unit, ((limit.most + 1) * *unit) - 1}) {
    const TermId fits = terms.negate(terms.less(terms.constant(limit.most), terms.exact(limit.dimension.value)));
    if (launch.host.memory.prover.find({terms.less(terms.constant(most), extent), fits}, launch.reached).refuted())
      return {count->extent, most};
  }
  return {limit.dimension.traced, limit.most};
}

/// Heads, channels and their kind come in hundreds at most, where rows and batches have no bound.
bool countsOnlyFewThings(LaunchView& launch, const Assignment& inputs) {
  return std::ranges::all_of(inputs, [&](const auto& input) {
    const std::string name = lowerNameOf(launch, input.first);
    return std::ranges::any_of(std::array{"head", "channel", "layer", "slice", "dimensions", "group"},
                               [&](const char* part) { return name.find(part) != std::string::npos; });
  });
}

bool reportExcess(LaunchContext& context, const Limit& limit) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  const TermId value = limit.dimension.value;
  if (terms.integerOf(value)) return false;
  Explainer explainer = launch.explainer();
  const TermId exceeds = terms.less(terms.constant(limit.most), value);
  const auto count = explainer.quotient(limit.dimension.traced);
  const TermId rows = count ? terms.exact(launch.bind(terms.cast(count->extent, Type::I64))) : value;
  auto inputs =
      limit.ordinary && (!count || !launch.hasInputs(count->divisor))
          ? inputsThatGive(launch, value, {exceeds, terms.less(rows, terms.constant(kOrdinaryRows))}, 1, kOrdinaryRows)
          : std::nullopt;
  const bool ordinary =
      inputs && (limit.most != gpu::kMaxGrid[1] || !countsOnlyFewThings(launch, *inputs)) &&
      !launch.host.entry->deviceOnly &&
      std::ranges::none_of(*inputs, [&](const auto& each) { return isChosenByProgram(launch, each.first); });
  if (!ordinary)
    inputs = context.judgesEveryInput() ? inputsThatGive(launch, value, {exceeds}, 0, kLargestInput) : std::nullopt;
  if (!inputs) return false;
  const auto [size, most] = sizeBehind(launch, limit);
  // An input that is the size by itself keeps the name that the example gives it.
  const TermId input = terms.bare(size);
  const TermId named = inputs->contains(input) ? explainer.namedInput(input, context.namedValues(size)) : kNoTerm;
  const std::string condition = named != kNoTerm ? explainer.spelling(named) : explainer.render(size);
  context.report(*inputs,
                 condition.find("run-time value") == std::string::npos
                     ? fmt::format("the launch is refused; it fails when {} > {} ({})", condition, most, limit.what)
                     : fmt::format("the launch is refused, as it passes the limit of {} ({})", limit.most, limit.what),
                 {refusalNote()}, size);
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
  if (reportExcess(context, {threads, bounds != 0 ? bounds : gpu::kMaxThreads, "threads in a block",
                             bounds == 0 || bounds >= gpu::kMaxThreads}) ||
      reportExcess(context, {launch.block[2], gpu::kMaxBlock[2], "block.z"}) ||
      reportExcess(context, {launch.grid[1], gpu::kMaxGrid[1], "grid.y"}) ||
      reportExcess(context, {launch.grid[2], gpu::kMaxGrid[2], "grid.z"}))
    return;
  if (const auto allowed = context.judgesEveryInput() ? launch.optIn() : std::nullopt)
    reportExcess(context, {launch.shared, std::max(*allowed, gpu::kDefaultSharedBytes - staticSharedBytes(launch)),
                           "bytes of shared memory", false});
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
`TORCH_CHECK(d <= 1024)`, silences it, and so do callers that keep within the limit.

By default it reports a block or a grid that fails below 262,144 rows, unless the input is itself a
number of threads or blocks, or counts heads, channels or layers. Selected, it also reports those, larger
sizes, launch bounds and shared memory.)~",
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
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
};

} // namespace warplint::checks

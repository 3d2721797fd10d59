#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

std::optional<Fix> skipUnless(Editor& editor, const Launch& site, const Claim& claim) {
  const Location& place = site.location;
  if (claim.text.empty() || !site.chevrons || site.spelled.valid() || site.argumentsAct || !editor.standsInBlock(place))
    return std::nullopt;
  return Fix{"skip the empty launch",
             Applicability::Safe,
             {{{place.file, place.begin, place.begin}, fmt::format("if ({}) ", claim.text)}}};
}

/// Dividing by anything else converts to a unit, such as a tile, of which the data has whole ones.
bool countsItems(LaunchView& launch, const Quotient& count, std::size_t axis) {
  return stridesAlong(launch, axis) || launch.numberOf(count.divisor) == launch.configuration.block.axes[axis];
}

bool reportEmpty(LaunchContext& context, const Dimension& dimension, const char* kind, std::size_t axis) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (terms.integerOf(dimension.value)) return false;
  Explainer explainer = launch.explainer();
  const auto count = explainer.quotient(dimension.traced);
  const Conditions empty{terms.equal(dimension.value, terms.constant(0))};
  // A quotient that is 0 for a small count above 0.
  const bool roundsDown = count && !count->roundsUp && !count->adjusted && launch.numberOf(count->divisor) &&
                          &dimension == &launch.grid[axis] && countsItems(launch, *count, axis);
  auto inputs = roundsDown ? inputsThatGive(launch, dimension.value,
                                            {empty[0], terms.less(terms.constant(0), launch.bind(count->extent))}, 1,
                                            gpu::kMaxThreads)
                           : std::nullopt;
  const bool ordinary =
      inputs && std::ranges::none_of(*inputs, [&](const auto& each) { return isChosenByProgram(launch, each.first); });
  if (!ordinary)
    inputs =
        context.judgesEveryInput() ? inputsThatGive(launch, dimension.value, empty, 0, gpu::kMaxThreads) : std::nullopt;
  if (!inputs) return false;
  const TermId cause = count && count->roundsUp ? count->extent : dimension.traced;
  Claim& claim = context.report(
      *inputs, fmt::format("{}.{} is 0, and the launch is refused", kind, gpu::kAxisNames[axis]), {refusalNote()});
  if (ordinary) {
    claim.conditional = true;
    return true;
  }
  const std::string_view name = explainer.nameOf(cause);
  if (std::ranges::any_of(launch.locals(),
                          [&](const auto& local) { return local.first == name && terms.same(local.second, cause); }))
    claim.text = fmt::format("{} > 0", name);
  return true;
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  for (std::size_t axis = 0; axis < 3 && !isConfiguredByCaller(launch); ++axis)
    if (reportEmpty(context, launch.block[axis], "block", axis) ||
        reportEmpty(context, launch.grid[axis], "grid", axis))
      return;
}

/// Skipping the launch would hide that the items of a small input get no thread.
bool isNotTruncated(const Launch& site) {
  return std::ranges::none_of(
      site.claims, [](const Claim& each) { return each.rule->name == "grid-truncation" && each.restsOnInputs; });
}

} // namespace

extern const Rule kMaybeEmptyLaunch{
    .name = "maybe-empty-launch",
    .severity = Severity::Warning,
    .strict = true,
    .summary = "The launch fails on empty input",
    .explanation =
        R"~(A grid computed from a size is 0 when the size is, and CUDA refuses the launch. The rule names the
input that does it. A guard, clamp or assertion on the way silences it.

By default it reports a quotient that is 0 for a small count above 0, such as `n / 32` for blocks
of 32 or a kernel that strides. Selected, it reports any input, such as a size of 0.)~",
    .fix = R"~(Safe. Skips the launch when there is nothing to do, unless its arguments have effects. A quotient
that rounds down gets no fix.)~",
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
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
    .stands = isNotTruncated,
    .mend = skipUnless,
};

} // namespace warplint::checks

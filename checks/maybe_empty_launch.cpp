#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

std::optional<Fix> skipUnless(Editor& editor, const Launch& site, const std::string& test) {
  const Location& place = site.location;
  if (!site.chevrons || site.spelled.valid() || site.argumentsAct || !editor.standsInBlock(place)) return std::nullopt;
  return Fix{"skip the empty launch",
             Applicability::Safe,
             {{{place.file, place.begin, place.begin}, fmt::format("if ({}) ", test)}}};
}

bool reportEmpty(LaunchContext& context, const Dimension& dimension, const char* kind, std::size_t axis) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (!someInputGives(launch, dimension.value, terms.equal(dimension.value, terms.constant(0)), gpu::kMaxThreads))
    return false;
  Explainer explainer = launch.explainer();
  const auto count = explainer.quotient(dimension.traced);
  const TermId cause = count && count->roundsUp ? count->extent : dimension.traced;
  Claim& claim =
      context.report(fmt::format("the launch fails when {} == 0 ({}.{})",
                                 explainer.render(cause, cause == dimension.traced), kind, gpu::kAxisNames[axis]),
                     {refusalNote()});
  const std::string_view name = explainer.nameOf(cause);
  if (std::ranges::any_of(launch.locals(),
                          [&](const auto& local) { return local.first == name && terms.same(local.second, cause); }))
    claim.fix = [test = fmt::format("{} > 0", name)](Editor& editor, const Launch& site) {
      return skipUnless(editor, site, test);
    };
  return true;
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  for (std::size_t axis = 0; axis < 3 && !isConfiguredByCaller(launch); ++axis)
    if (reportEmpty(context, launch.block[axis], "block", axis) ||
        reportEmpty(context, launch.grid[axis], "grid", axis))
      return;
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
    .fix = R"~(Safe. Skips the launch when there is nothing to do, unless its arguments have effects.)~",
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
    .checkKernel = check,
};

} // namespace warplint::checks

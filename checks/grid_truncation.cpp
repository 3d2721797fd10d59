#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

std::optional<Fix> roundUp(Editor& editor, const Location& division) {
  const ScannedFile* file = editor.file(division.file);
  if (file == nullptr) return std::nullopt;
  std::size_t slash = file->tokenAt(division.end) - 1;
  for (; slash > file->tokenAt(division.begin) && file->text(slash) != "/"; --slash)
    if (file->text(slash) == ")") slash = file->partnerOfParenthesis(slash).value_or(slash);
  if (file->text(slash) != "/") return std::nullopt;
  const Location extent{division.file, division.begin, file->tokens[slash - 1].end};
  const std::string divisor = editor.text({division.file, file->tokens[slash + 1].begin, division.end});
  return Fix{"round the grid up",
             Applicability::Unsafe,
             {{extent, fmt::format("({} + {} - 1)", editor.text(extent), divisor)}}};
}

/// The host computes the rest of the division, presumably to deal with it.
bool isTakenUp(LaunchView& launch, const Quotient& count) {
  return std::ranges::any_of(launch.host.remainders, [&](const cuda::Operation& rest) {
    return launch.terms.same(rest.left, count.extent) && launch.terms.same(rest.right, count.divisor);
  });
}

bool reportLeftover(LaunchContext& context, std::size_t axis) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  Explainer explainer = launch.explainer();
  const auto count = explainer.quotient(launch.grid[axis].traced);
  if (!count || count->adjusted || count->clamped || count->roundsUp) return false;
  const auto divisor = terms.integerOf(launch.bind(count->divisor));
  const auto threads = launch.configuration.block.axes[axis];
  const bool byBlock = divisor && threads ? *threads > 1 && *divisor % *threads == 0
                                          : !divisor && terms.same(count->divisor, launch.block[axis].traced);
  if (!byBlock || (launch.trace->reads & cuda::blockBits(axis)) == 0 || stridesAlong(launch, axis)) return false;

  // Where the size is unknown, only a guard shows that the kernel is meant for any size.
  bool guarded = false;
  bool bounded = false;
  for (const Access& access : launch.trace->accesses)
    for (const Bound& bound : access.inBlock() ? std::vector<Bound>{} : boundsIn(terms, access.guard)) {
      bounded = true;
      guarded |= (terms.reads(bound.index) & cuda::blockBits(axis)) != 0 && terms.same(bound.limit, count->extent);
    }
  const auto extent = terms.integerOf(launch.bind(count->extent));
  if (!guarded && !(extent && divisor == threads && launch.trace->showsAll() && !bounded)) return false;
  if (isTakenUp(launch, *count) || !leavesRemainder(launch, *count)) return false;

  const std::string size = explainer.render(count->extent, false);
  Claim& claim = context.report(
      extent && divisor
          ? fmt::format("the grid rounds {} / {} down, so the last {} elements get no thread", size, *divisor,
                        *extent % *divisor)
          : fmt::format("the grid rounds down, so the last elements get no thread unless {} is a multiple of {}", size,
                        divisor ? std::to_string(*divisor) : explainer.render(count->divisor, false)));
  const Location division =
      terms[count->division].kind == Kind::Div ? terms.origin(count->division).location() : Location{};
  if (division.valid()) claim.notes.push_back({division, "this division drops the remainder"});
  if (guarded) claim.fix = [division](Editor& editor, const Launch&) { return roundUp(editor, division); };
  return true;
}

void check(LaunchContext& context) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (reportLeftover(context, axis)) return;
}

} // namespace

extern const Rule kGridTruncation{
    .name = "grid-truncation",
    .severity = Severity::Warning,
    .summary = "The grid rounds down, so the last elements are never reached",
    .explanation = R"~(`n / 256` leaves up to 255 elements without a thread, and `ceil(n / 256)` on integers rounds
nothing. The rule is silent if the kernel strides, if the size is known or asserted to divide
evenly, or if the host computes the remainder to deal with it. For a size that is unknown, the
kernel must guard by it, which shows that any size is expected.)~",
    .fix = R"~(Unsafe. Rounds the division up, if the kernel guards its index.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<n / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 256 - 1) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks

#include "checks/questions/coverage.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

constexpr std::int64_t kFewestBlocks = 8;
constexpr unsigned kDeepestValue = 12;

/// The part of the grid's expression that has this value.
TermId partWorth(LaunchView& launch, TermId traced, std::int64_t value, unsigned depth = 0) {
  if (launch.terms[traced].kind == Kind::Named && launch.numberOf(traced) == value) return traced;
  const Term term = launch.terms[launch.explainer().peel(traced)];
  if (depth > kDeepestValue || (term.kind > Kind::Max && term.kind != Kind::Ceil))
    return term.kind == Kind::Constant || launch.numberOf(traced) != value ? kNoTerm : traced;
  for (TermId link = traced; launch.terms[link].kind == Kind::Named || launch.terms[link].kind == Kind::Cast;
       link = launch.terms[link].a)
    if (launch.terms[link].kind == Kind::Named && launch.numberOf(link) == value) return link;
  const TermId inFirst = partWorth(launch, term.a, value, depth + 1);
  return inFirst != kNoTerm || term.b == kNoTerm ? inFirst : partWorth(launch, term.b, value, depth + 1);
}

std::optional<Bound> boundAlong(LaunchView& launch, const Access& access, std::size_t axis) {
  for (const Bound& each : boundsIn(launch.terms, access.guard))
    if ((launch.terms.reads(launch.terms.resolved(each.index)) & cuda::blockBits(axis)) != 0) return each;
  return std::nullopt;
}

bool reportIdleBlocks(LaunchContext& context, std::size_t axis) {
  Terms& terms = context.launch.terms;
  std::vector<const Access*> writes;
  for (const Access& each : context.launch.trace->accesses)
    if (each.writes && !each.inBlock()) writes.push_back(&each);
  if (writes.empty() || !std::ranges::all_of(writes, [&](const Access* each) {
        return boundAlong(context.launch, *each, axis).has_value();
      }))
    return false;
  const TermId stop = boundAlong(context.launch, *writes.front(), axis).value_or(Bound{}).limit;
  if (!followsFrom(context.launch, stop, context.launch.inputsOf(context.launch.grid[axis].value))) return false;
  LaunchView* example = context.launch.withExample(context.launch.sizeInputs(), kOddSizes);
  const std::int64_t blocks = example != nullptr ? example->configuration.grid.axes[axis].value_or(0) : 0;
  if (blocks < kFewestBlocks) return false;
  const TermId block = cuda::builtinTerm(terms, BuiltinKind::BlockIdx, axis);
  const TermId isLate = terms.less(terms.constant(blocks / 2), block);
  const auto limit = example->numberOf(stop);
  if (!limit || !std::ranges::all_of(writes, [&](const Access* each) {
        return example->findThreadQuickly({terms.exact(example->bind(each->guard)), isLate}, Threads::Any).refuted();
      }))
    return false;
  const TermId size = partWorth(*example, example->grid[axis].traced, *limit);
  const Conditions works{terms.exact(example->bind(writes.front()->guard)),
                         terms.less(terms.constant(-1), terms.cast(block, Type::I64))};
  const Answer some = size != kNoTerm ? example->findThread(works) : Answer::no();
  if (some.witness() == nullptr) return false;
  Assignment witness = *some.witness();
  const auto last = example->largest(block, works, witness);
  if (!last) return false;
  const std::string name = example->explainer().render(size, false);
  context
      .report(example->exampleFor(context.launch, {context.launch.grid[axis].value, context.launch.block[axis].value}),
              fmt::format("grid.{} is {}, but only {} of those blocks have work, as the kernel stops at {}",
                          gpu::kAxisNames[axis], blocks, *last + 1,
                          name.find("run-time") == std::string::npos ? name : std::to_string(*limit)),
              {{writes.front()->origin.location(), "the others never get here"}})
      .conditional = true;
  return true;
}

void check(LaunchContext& context) {
  for (std::size_t axis = 0; axis < 3 && context.launch.trace->showsAll(); ++axis)
    if (reportIdleBlocks(context, axis)) return;
}

} // namespace

extern const Rule kGridBlockMismatch{
    .name = "grid-block-mismatch",
    .severity = Severity::Warning,
    .summary = "The grid was counted for another block, so most blocks are idle",
    .explanation =
        R"~(The grid is computed from the size that the kernel tests, but counts threads where it should count
blocks, or divides by less than a block covers. At least half of the blocks then start and do
nothing, and the grid meets its limit early. Where items get no thread, it is `grid-truncation`.)~",
    .fix = R"~(None. Divide by the number of items that one block covers.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256 * 256, 256>>>(data, n);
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
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
    .stands = [](const Launch& site) { return !site.hasClaim("dimension-mismatch"); },
};

} // namespace warplint::checks

#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

constexpr unsigned kDeepestIndex = 16;

/// Only sums and products, so that nothing in it holds the index back.
bool grows(const Terms& terms, TermId index, unsigned depth = 0) {
  const Term& term = terms[index];
  if ((term.reads & cuda::kAnyPosition) == 0 || term.kind == Kind::Builtin || term.kind == Kind::Label) return true;
  const bool plain = term.kind == Kind::Add || term.kind == Kind::Mul || term.kind == Kind::Cast;
  return plain && depth < kDeepestIndex && grows(terms, term.a, depth + 1) && grows(terms, term.b, depth + 1);
}

bool movesWith(Terms& terms, const Access& access, std::uint32_t bits) {
  return !access.inBlock() && access.offset != kNoTerm && (terms.reads(access.offset) & bits) != 0 &&
         grows(terms, access.offset) && !terms.has(access.offset, trait::kLoop);
}

bool isTested(Terms& terms, const Access& access, std::uint32_t bits) {
  return (terms.reads(terms.resolved(access.guard)) & bits) != 0;
}

/// Its only test of the position is `index <= extent`.
bool letsOneThrough(Terms& terms, const Access& access, TermId extent) {
  const std::vector<Bound> bounds = boundsIn(terms, access.guard);
  return bounds.size() == 1 && terms[access.guard].kind == Kind::Not &&
         terms[terms.bare(bounds[0].index)].kind == Kind::Label && terms.same(terms[terms[access.guard].a].a, extent) &&
         terms.same(bounds[0].index, terms[access.place.steps.back()].b);
}

/// Can a thread touch a byte past the end of the allocation?
bool overruns(LaunchView& launch, const Access& access) {
  Terms& terms = launch.terms;
  const TermId end = terms.arithmetic(Kind::Add, access.offset, terms.constant(access.bytes), Type::I64);
  const TermId bytes = launch.objectOf(access).bytes;
  return std::ranges::includes(launch.inputsOf(bytes), launch.inputsOf(access.offset)) &&
         launch.findThread({access.guard, terms.less(bytes, end)}, Threads::Any).found();
}

/// Of an unknown size, callers may know that it divides. The plainest kernels are meant for any, and so are those that
/// guard their other axes.
bool expectsAnySize(LaunchView& launch, std::size_t axis) {
  const cuda::KernelTrace& trace = *launch.trace;
  if (!trace.showsAll()) return false;
  const std::uint32_t flat = cuda::positionBits(0) | cuda::builtinBit(BuiltinKind::BlockDim, 0);
  if (axis == 0 && launch.configuration.grid.axes[1] == 1 && (trace.reads & ~flat) == 0) return true;
  return !trace.cooperates() && std::ranges::all_of(trace.accesses, [&](const Access& each) {
    return (positionOf(launch.terms, each) & cuda::kBareBuiltins) == 0 && !boundsIn(launch.terms, each.guard).empty();
  });
}

void report(LaunchContext& context, const Access& access, std::string message) {
  context.report(std::move(message), {{access.origin.location(), "the spare threads access memory here"}});
}

bool reportSpareThreads(LaunchContext& context, std::size_t axis) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  Explainer explainer = launch.explainer();
  const auto count = explainer.quotient(launch.grid[axis].traced);
  if (!count || count->clamped || !count->roundsUp || !terms.same(count->divisor, launch.block[axis].traced) ||
      terms.integerOf(count->divisor) <= 1)
    return false;
  const auto extent = terms.integerOf(count->extent);
  const auto blocks = launch.configuration.grid.axes[axis];
  const auto threads = launch.configuration.block.axes[axis];
  const auto spare = extent && blocks && threads ? std::optional((*blocks * *threads) - *extent) : std::nullopt;
  for (const Access& access : launch.trace->accesses) {
    if (!movesWith(terms, access, cuda::threadBits(axis)) || !movesWith(terms, access, cuda::blockBits(axis))) continue;
    // Where the memory's size is out of sight, it may well have room for one more.
    const bool sized = launch.objectOf(access).bytes != kNoTerm;
    const bool offByOne = sized && letsOneThrough(terms, access, count->extent);
    if ((!offByOne && isTested(terms, access, cuda::positionBits(axis))) || terms.has(access.guard, trait::kLoop))
      continue;
    if (spare ? *spare <= 0 : !expectsAnySize(launch, axis) || !leavesRemainder(launch, *count)) return false;
    if (sized ? !overruns(launch, access) : !launch.findThread({access.guard}).found()) continue;
    const std::string size = explainer.render(count->extent, false);
    if (offByOne)
      report(context, access,
             fmt::format("the kernel's guard lets the index reach {}, which is one past the end", size));
    else if (spare)
      report(context, access,
             fmt::format("the grid has {} threads beyond {}, and the kernel does not guard its index", *spare, size));
    else
      report(context, access,
             fmt::format("the grid rounds {} up to whole blocks, and the kernel does not guard its index", size));
    return true;
  }
  return false;
}

void check(LaunchContext& context) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (reportSpareThreads(context, axis)) return;
  // A grid that is written out, and is larger than the memory that its threads index.
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (!launch.configuration.grid.known() || !launch.configuration.block.known()) return;
  for (const Access& access : launch.trace->accesses)
    if ((access.space == Space::Device || access.space == Space::Managed) &&
        terms.integerOf(launch.objectOf(access).bytes) > 0 && movesWith(terms, access, cuda::kAnyPosition) &&
        !isTested(terms, access, cuda::kAnyPosition) && needsNoSpecialInput(launch, access.guard) &&
        overruns(launch, access))
      return report(
          context, access,
          "the launch has more threads than its memory has elements, and the kernel does not guard its index");
}

} // namespace

extern const Rule kMissingBoundsGuard{
    .name = "missing-bounds-guard",
    .severity = Severity::Warning,
    .summary = "The grid rounds up, and the spare threads index memory unguarded",
    .explanation =
        R"~(A grid that rounds up has more threads than elements. Without a test of the index they read or write
past the end, which seldom faults and often corrupts a neighbour. A guard of `i <= n` counts as
none where the memory is known to end at `n`. The rule is silent if the size divides evenly, or the
memory was allocated for the whole grid.)~",
    .fix = R"~(None. Pass the size to the kernel and test the index against it.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = 0;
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
  clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks

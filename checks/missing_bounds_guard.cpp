#include "checks/questions/coverage.h"
#include "checks/questions/extents.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

enum class Guard : std::uint8_t { None, OneTooWide, Some };

Guard guardAlong(const CountedAxis& counted, const Access& access) {
  Terms& terms = counted.launch.terms;
  Conditions parts;
  terms.conjuncts(access.guard, parts);
  Guard guard = Guard::None;
  for (const TermId part : parts) {
    if ((terms.reads(terms.resolved(part)) & cuda::blockBits(counted.axis)) == 0) continue;
    const std::vector<Bound> bounds = boundsIn(terms, part);
    const Term test = terms[terms[part].kind == Kind::Not ? terms[part].a : part];
    // A test from below, as in i > 0, holds back no spare thread.
    if (bounds.empty() && test.kind == Kind::Less && !terms.has(part, trait::kData) &&
        terms.integerOf(terms[part].kind == Kind::Not ? test.b : test.a) &&
        counted.stepOfBlock(terms[part].kind == Kind::Not ? test.a : test.b) > 0)
      continue;
    if (bounds.size() != 1 || terms[part].kind != Kind::Not ||
        counted.positionsWithin(bounds[0]) != counted.extent + 1 ||
        counted.launch.host.memory.prover.atomsOf(test.a).size() !=
            counted.launch.host.memory.prover.atomsOf(counted.count.extent).size())
      return Guard::Some;
    guard = Guard::OneTooWide;
  }
  return guard;
}

/// Whether the first thread beyond the extent gets to the access, at an index that grows as those before it do.
bool isReachedBySpare(const CountedAxis& counted, const Access& access) {
  LaunchView& launch = counted.launch;
  Terms& terms = launch.terms;
  for (const TermId step : access.place.steps) {
    const auto threads = terms[step].kind == Kind::Item ? counted.threadsOfUnit(terms[step].b) : std::nullopt;
    // Less than a unit for each block is a result of the block's own, such as a partial sum.
    if (!threads || counted.stepOfBlock(terms[step].b).value_or(1) % counted.unit != 0) continue;
    const std::int64_t items = counted.unit / *threads;
    const std::int64_t first = (counted.unit - counted.spare() + items - 1) / items;
    const auto at = [&](BuiltinKind kind, std::int64_t position) {
      return terms.equal(cuda::builtinTerm(terms, kind, counted.axis), terms.constant(position));
    };
    return first < *threads && first >= 0 &&
           launch
               .findThread(
                   {access.guard, at(BuiltinKind::BlockIdx, counted.blocks - 1), at(BuiltinKind::ThreadIdx, first)})
               .found();
  }
  return false;
}

/// Memory out of sight may be padded, and code that works in tiles often counts on that.
bool mayBePadded(const CountedAxis& counted, const Access& access) {
  const cuda::KernelTrace& trace = *counted.launch.trace;
  const std::uint32_t flat = cuda::positionBits(0) | cuda::builtinBit(BuiltinKind::BlockDim, 0);
  const bool plainest = (trace.reads & ~flat) == 0 && !trace.cooperates();
  // A kernel that strides has its guard in the loop, and outside it a slot for each thread.
  return stridesAlong(counted.launch, counted.axis) || !trace.gaps.empty() || trace.generic || access.presumed ||
         (!access.writes && !plainest);
}

Claim& report(LaunchContext& context, const Assignment& example, const Access& access, const std::string& message) {
  return context.report(example, message, {{access.origin.location(), "the spare threads access memory here"}});
}

/// With a size that divides evenly no thread is spare, but the last one shows where the next would go.
bool isReachedByLast(const CountedAxis& counted, const Access& access, TermId also) {
  Terms& terms = counted.launch.terms;
  const TermId last =
      terms.equal(cuda::builtinTerm(terms, BuiltinKind::BlockIdx, counted.axis), terms.constant(counted.blocks - 1));
  return counted.launch.findThreadQuickly({access.guard, last, also}).found();
}

bool leavesRoom(const CountedAxis& counted, const Access& access, const Room& room) {
  Terms& terms = counted.launch.terms;
  if (counted.spare() == 0) {
    const TermId lastItem = terms.constant(counted.launch.numberOf(room.length).value_or(0) - 1);
    return isReachedByLast(counted, access, terms.equal(room.index, lastItem));
  }
  const auto overrun = findOverrun(counted.launch, access, room);
  return overrun && overrun->index >= 0;
}

bool goesPastEnd(const CountedAxis& counted, const Access& access, Guard guard) {
  LaunchView& launch = counted.launch;
  Terms& terms = launch.terms;
  std::vector<Room> rooms = roomsOf(launch, access);
  std::erase_if(rooms, [&](const Room& room) {
    return !launch.numberOf(room.length) || launch.hasInputs(room.index) ||
           (terms.reads(terms.resolved(room.index)) & cuda::blockBits(counted.axis)) == 0;
  });
  if (!rooms.empty())
    return std::ranges::any_of(rooms, [&](const Room& room) { return leavesRoom(counted, access, room); });
  if (guard == Guard::None) return !mayBePadded(counted, access) && isReachedBySpare(counted, access);
  // n / b + 1 blocks have a thread for index n, which may be meant.
  if (counted.count.addsOne) return false;
  return counted.spare() == 0 ? isReachedByLast(counted, access, terms.truth(true)) : isReachedBySpare(counted, access);
}

const Access* findUnguarded(const CountedAxis& counted) {
  Terms& terms = counted.launch.terms;
  const bool even = counted.spare() == 0 && (counted.count.roundsUp || counted.count.adjusted) && counted.unit > 1;
  if ((counted.spare() <= 0 && !even) || counted.spare() > counted.unit) return nullptr;
  for (const Access& access : counted.launch.trace->accesses) {
    if (access.inBlock() || (terms.reads(terms.resolved(access.address)) & cuda::blockBits(counted.axis)) == 0)
      continue;
    const Guard guard = guardAlong(counted, access);
    if (guard != Guard::Some && (!even || guard == Guard::OneTooWide) && goesPastEnd(counted, access, guard))
      return &access;
  }
  return nullptr;
}

bool reportSpareThreads(LaunchContext& context, const CountedAxis& large) {
  const Access* access = findUnguarded(large);
  if (access == nullptr) return false;
  const auto small = smaller(context.launch, large);
  const CountedAxis& counted = small && findUnguarded(*small) == access ? *small : large;
  const std::string size = counted.launch.explainer().render(counted.count.extent, false);
  const bool tooWide = guardAlong(counted, *access) == Guard::OneTooWide;
  Claim& claim =
      report(context, counted.inputs(context.launch), *access,
             tooWide ? fmt::format("the kernel's guard lets the index reach {}, which is one past the end{}", size,
                                   counted.spare() == 0 ? "; only a size that divides evenly hides this" : "")
                     : fmt::format("the grid rounds {} up by {}, and the kernel does not guard its index", size,
                                   counted.spare()));
  claim.forAnySize = tooWide;
  return true;
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (const auto counted = countedAxis(launch, axis, kOddSizes); counted && reportSpareThreads(context, *counted))
      return;
  // A grid that is written out, and is larger than the memory that its threads index.
  if (!launch.configuration.grid.known() || !launch.configuration.block.known()) return;
  for (const Access& access : launch.trace->accesses) {
    if (access.inBlock() || (launch.terms.reads(launch.terms.resolved(access.guard)) & cuda::kAnyPosition) != 0 ||
        launch.terms.has(access.address, trait::kLoop))
      continue;
    for (const Room& room : roomsOf(launch, access))
      if (const auto overrun = findOverrun(launch, access, room);
          overrun && overrun->index >= 0 &&
          overrun->length < launch.configuration.grid.knownProduct() * launch.configuration.block.knownProduct()) {
        report(context, {}, access,
               "the launch has more threads than its memory has elements, and the kernel does not guard its index");
        return;
      }
  }
}

} // namespace

extern const Rule kMissingBoundsGuard{
    .name = "missing-bounds-guard",
    .severity = Severity::Warning,
    .summary = "The grid rounds up, and the spare threads index memory unguarded",
    .explanation =
        R"~(A grid that rounds up has more threads than elements. Without a test of the index they read or write
past the end, which seldom faults and often corrupts a neighbour. The rule is silent if the size
divides evenly, or the memory was allocated for the whole grid. A guard of `i <= n` under a grid that is rounded
up for `n` items is reported for any size, since it fails whenever it is needed.
Where the memory's size is out of sight, a read counts only in the plainest kernels.)~",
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

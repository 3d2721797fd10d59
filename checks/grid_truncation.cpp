#include "checks/questions/coverage.h"
#include "checks/questions/extents.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

/// Past what a capped grid of 65,535 large blocks covers.
const std::vector<std::int64_t> kHugeSizes{70'000'027, 10'007, 401};

std::optional<Fix> roundUp(Editor& editor, const Launch& /*site*/, const Claim& claim) {
  const Location& division = claim.place;
  const ScannedFile* file = division.valid() ? editor.file(division.file) : nullptr;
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

bool isGuardedByExtent(const CountedAxis& counted, const Access& access) {
  Terms& terms = counted.launch.terms;
  const std::vector<Bound> bounds = boundsIn(terms, access.guard);
  // Under a cap, a loop up to the extent is what covers the rest, whatever it steps by.
  const auto isLoopedTo = [&](TermId limit) {
    return std::ranges::any_of(counted.launch.trace->loops, [&](const cuda::Loop& loop) {
      return std::ranges::any_of(boundsIn(terms, loop.summary.entered),
                                 [&](const Bound& each) { return terms.same(each.limit, limit); });
    });
  };
  return std::ranges::any_of(bounds, [&](const Bound& each) {
    return counted.positionsWithin(each) == counted.extent && !(counted.count.clamped && isLoopedTo(each.limit));
  });
}

/// Without a guard, something else must show that the kernel is meant for all of the extent.
bool isMeantForExtent(const CountedAxis& counted, const Access& access) {
  LaunchView& launch = counted.launch;
  if (counted.count.roundsUp || counted.count.adjusted || !launch.trace->showsAll() || !access.writes ||
      access.offset == kNoTerm ||
      (launch.terms.reads(launch.terms.resolved(access.guard)) & cuda::blockBits(counted.axis)) != 0 ||
      counted.threadsOfUnit(access.offset) != launch.configuration.block.axes[counted.axis])
    return false;
  const std::vector<Room> rooms = roomsOf(launch, access);
  if (const auto length = rooms.empty() ? std::nullopt : launch.numberOf(rooms.back().length))
    return *length % counted.extent == 0;
  return counted.count.raised ||
         (launch.example.empty() && counted.unit == launch.configuration.block.axes[counted.axis]);
}

/// Whether one more block would touch an item that no thread of the launch does.
bool leavesItem(const CountedAxis& counted, const Access& access) {
  LaunchView& launch = counted.launch;
  Terms& terms = launch.terms;
  const auto inNextBlock = [&](TermId term) {
    return atPosition(launch, term, BuiltinKind::BlockIdx, counted.axis, terms.constant(counted.blocks, Type::U32));
  };
  if (!launch.findThreadQuickly({inNextBlock(access.guard)}).found()) return false;
  if (access.offset == kNoTerm || launch.hasInputs(access.offset)) return true;
  const Answer next =
      launch.findThreadQuickly({inNextBlock(access.guard), terms.less(terms.constant(-1), inNextBlock(access.offset))});
  const auto item =
      next.witness() != nullptr ? launch.evaluate(inNextBlock(access.offset), *next.witness()) : std::nullopt;
  return !item || std::ranges::none_of(launch.trace->accesses, [&](const Access& other) {
    return other.place.object == access.place.object && other.writes == access.writes && other.offset != kNoTerm &&
           launch.findThread({other.guard, terms.equal(other.offset, terms.constant(*item))}).found();
  });
}

struct Leftover {
  const Access* access = nullptr;
  bool guarded = false;
};

void report(LaunchContext& context, const CountedAxis& counted, const Leftover& leftover) {
  const auto& [access, guarded] = leftover;
  Terms& terms = context.launch.terms;
  const Quotient& count = counted.count;
  Explainer explainer = counted.launch.explainer();
  const std::string size = explainer.render(count.extent, false);
  const bool roundsDown = counted.spare() < 0 && -counted.spare() < counted.unit && !count.roundsUp;
  std::string message =
      fmt::format("the grid is counted in blocks of {}, but a block covers fewer, so part of {} gets no thread",
                  counted.unit, size);
  if (roundsDown)
    message = fmt::format("the grid rounds {} / {} down, so the last {} no thread", size, counted.unit,
                          counted.spare() == -1 ? "element gets" : fmt::format("{} elements get", -counted.spare()));
  else if (counted.spare() < 0)
    message =
        fmt::format("the grid is capped at {} blocks and the kernel does not stride, so part of {} gets no thread",
                    counted.blocks, size);
  Claim& claim = context.report(counted.inputs(context.launch), message);
  claim.restsOnInputs &= counted.spare() < 0;
  // A guard beside a fixed divisor shows that sizes which are not round are expected.
  claim.forAnySize = roundsDown && guarded && terms.integerOf(count.divisor).has_value();
  const Location division =
      terms[count.division].kind == Kind::Div ? terms.origin(count.division).location() : Location{};
  if (!roundsDown) claim.notes.push_back({access->origin.location(), "each thread works here"});
  if (roundsDown && division.valid()) claim.notes.push_back({division, "this division drops the remainder"});
  if (roundsDown && guarded) claim.place = division;
}

std::optional<Leftover> findLeftover(LaunchContext& context, const CountedAxis& counted) {
  LaunchView& launch = counted.launch;
  if (-counted.spare() >= counted.unit && !counted.count.clamped) return std::nullopt;
  if (counted.spare() < 0 && isTakenUp(context.launch, counted.count)) return std::nullopt;
  std::vector<const Access*> candidates;
  for (const Access& each : launch.trace->accesses)
    if (!each.inBlock() && isGuardedByExtent(counted, each)) candidates.push_back(&each);
  const bool guarded = !candidates.empty();
  for (const Access& each : launch.trace->accesses)
    if (!guarded && counted.spare() < 0 && !each.inBlock() && isMeantForExtent(counted, each))
      candidates.push_back(&each);
  if (candidates.empty()) return std::nullopt;
  const auto write = std::ranges::find_if(candidates, &Access::writes);
  const Access& access = write != candidates.end() ? **write : *candidates.front();
  return leavesItem(counted, access) ? std::optional(Leftover{&access, guarded}) : std::nullopt;
}

bool reportLeftover(LaunchContext& context, const CountedAxis& counted) {
  const auto leftover = findLeftover(context, counted);
  if (!leftover) return false;
  const auto small = smaller(context.launch, counted);
  const auto inSmall = small ? findLeftover(context, *small) : std::nullopt;
  report(context, small && inSmall ? *small : counted, inSmall.value_or(*leftover));
  return true;
}

void check(LaunchContext& context) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto counted =
        stridesAlong(context.launch, axis) ? std::nullopt : countedAxis(context.launch, axis, kOddSizes);
    if (counted && reportLeftover(context, *counted)) return;
    if (!counted || !counted->count.clamped) continue;
    if (const auto large = countedAxis(context.launch, axis, kHugeSizes); large && reportLeftover(context, *large))
      return;
  }
}

} // namespace

extern const Rule kGridTruncation{
    .name = "grid-truncation",
    .severity = Severity::Warning,
    .summary = "The grid is too small, so some elements are never reached",
    .explanation = R"~(`n / 256` leaves up to 255 elements without a thread, and `ceil(n / 256)` on integers rounds
nothing. So does a grid that was counted for a larger block, or capped. The rule is silent if the
kernel strides, if the size is known or asserted to divide evenly, or if the host computes the
remainder to deal with it. For a size that comes at run time, the code must show that it expects
any: by a guard in the kernel, by an allocation of that size, or by `max(n / 256, 1)`.)~",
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
    .mend = roundUp,
};

} // namespace warplint::checks

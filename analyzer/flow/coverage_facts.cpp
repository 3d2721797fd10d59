#include "flow/launch_shape.h"
#include "flow/thread_space.h"

#include <algorithm>

namespace warplint::flow {
using Access = KernelTrace::Access;
using ir::BuiltinKind;
namespace {

class CoverageQuestions {
public:
  CoverageQuestions(const LaunchShape& shape, const KernelTrace& trace, Configuration& configuration)
      : shape_(shape), memory_(shape.memory), terms_(memory_.terms), trace_(trace), configuration_(configuration),
        facts_(configuration.body), explainer_(shape.explainer()),
        space_(memory_, trace, configuration.grid, configuration.block) {
    for (const Access& access : trace.accesses) {
      const Storage storage = memory_.object(access.place.object).storage;
      if (access.place.object != 0 && storage != Storage::Shared && storage != Storage::DynamicShared)
        global_.push_back(&access);
    }
  }

  void answer() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axis > 0 && !facts_.idleAxis) findIdleAxis(axis);
      if (!facts_.unreadAxis) findUnreadAxis(axis);
      const auto count = explainer_.quotient(shape_.grid[axis].traced);
      if (count && !count->adjusted && !count->clamped && !count->roundsUp && !facts_.leftover)
        findLeftover(axis, *count);
      if (count && !count->clamped && count->roundsUp && !facts_.spareThreads) findSpareThreads(axis, *count);
    }
    if (!facts_.spareThreads) findOverrunAllocation();
  }

  std::optional<Quotient> truncated;

private:
  [[nodiscard]] bool loopsOver(std::size_t axis) const {
    return (trace_.loopReads & positionBits(axis)) != 0 ||
           (trace_.reads & (strideBit(axis) | builtinBit(BuiltinKind::GridDim, axis))) != 0;
  }

  void findIdleAxis(std::size_t axis) {
    if (loopsOver(axis)) return;
    for (const Access& access : trace_.accesses) {
      for (const Bound& bound : boundsIn(terms_, access.condition)) {
        if ((terms_.reads(bound.index) & kAnyPosition & ~positionBits(axis)) != 0) continue;
        const bool moves =
            ((terms_.reads(bound.index) & blockBits(axis)) != 0 && configuration_.grid.axes[axis] != 1) ||
            ((terms_.reads(bound.index) & threadBits(axis)) != 0 && configuration_.block.axes[axis] != 1);
        if (moves || space_.largest(bound.index, terms_.truth(true)) != 0 ||
            terms_.has(bound.limit, trait::kLoop | trait::kNoInput))
          continue;
        if (!shape_.allows({terms_.less(terms_.constant(1), bound.limit)})) continue;
        facts_.idleAxis = {axis, terms_.integerOf(bound.limit), unusedGrid(axis)};
        return;
      }
    }
  }

  std::string unusedGrid(std::size_t axis) {
    for (const auto& [name, value] : shape_.locals()) {
      if (terms_.plainTerm(value).kind != Kind::With) continue;
      const TermId along = terms_.select(value, terms_.key(axis == 1 ? "y" : "z"), Type::U32);
      if (terms_.same(terms_.select(value, terms_.key("x"), Type::U32), shape_.grid[0].traced) &&
          terms_.integerOf(along) != 1)
        return std::string(name);
    }
    return "";
  }

  bool coversAnExtent(std::size_t axis) {
    const auto count = explainer_.quotient(shape_.grid[axis].traced);
    return count && terms_.same(count->divisor, shape_.block[axis].traced) &&
           shape_.allows({terms_.less(terms_.constant(1), terms_.bare(shape_.grid[axis].value))});
  }

  void findUnreadAxis(std::size_t axis) {
    // Threads that never look at their position at all are a stress test, or do one job between them.
    const auto write = std::ranges::find_if(
        global_, [](const Access* each) { return each->writes && !each->atomic && (each->reads & kAnyPosition) != 0; });
    if (!trace_.complete || write == global_.end()) return;
    const auto blocks = configuration_.grid.axes[axis];
    const auto threads = configuration_.block.axes[axis];
    if (std::ranges::any_of(global_, [](const Access* each) { return each->atomic; })) return;
    if (threads > 1 && (trace_.reads & threadBits(axis)) == 0)
      facts_.unreadAxis = {axis, false, threads.value_or(0), (*write)->origin.location()};
    else if ((trace_.reads & blockBits(axis)) == 0 && (blocks ? *blocks > 1 : coversAnExtent(axis)))
      facts_.unreadAxis = {axis, true, blocks.value_or(0), (*write)->origin.location()};
  }

  bool leavesRemainder(const Quotient& count) {
    const TermId rest = terms_.arithmetic(Kind::Rem, terms_.bare(count.extent), terms_.bare(count.divisor), Type::I64);
    return !terms_.has(rest, trait::kLoop | trait::kNoInput) && shape_.allows({terms_.less(terms_.constant(0), rest)});
  }

  void findLeftover(std::size_t axis, const Quotient& count) {
    const auto divisor = terms_.integerOf(count.divisor);
    const auto threads = configuration_.block.axes[axis];
    const bool byBlock = divisor && threads ? *threads > 1 && *divisor % *threads == 0
                                            : !divisor && terms_.same(count.divisor, shape_.block[axis].traced);
    if (!byBlock || (trace_.reads & blockBits(axis)) == 0) return;
    if ((trace_.reads & (strideBit(axis) | builtinBit(BuiltinKind::GridDim, axis))) != 0 || !leavesRemainder(count))
      return;
    // Where the size is unknown, only a guard shows that the kernel is meant for any size.
    const bool guarded = std::ranges::any_of(global_, [&](const Access* access) {
      return std::ranges::any_of(boundsIn(terms_, access->condition), [&](const Bound& bound) {
        return (terms_.reads(bound.index) & blockBits(axis)) != 0 && terms_.same(bound.limit, count.extent);
      });
    });
    const auto extent = terms_.integerOf(count.extent);
    const auto whole = [&](const Access* access) { return boundsIn(terms_, access->condition).empty(); };
    if (!guarded &&
        !(extent && divisor && trace_.complete && divisor == threads && std::ranges::all_of(global_, whole)))
      return;
    facts_.leftover = {
        explainer_.render(count.extent, false), extent && divisor ? std::optional(*extent % *divisor) : std::nullopt,
        divisor ? std::to_string(*divisor) : explainer_.render(count.divisor, false),
        terms_[count.division].kind == Kind::Div ? terms_.origin(count.division).location() : Location{}, guarded};
    truncated = count;
  }

  /// Only sums and products, so that nothing in it holds the index back.
  bool grows(TermId index, unsigned depth = 0) const {
    const Term& term = terms_[index];
    if ((term.reads & kAnyPosition) == 0 || term.kind == Kind::Builtin || term.kind == Kind::Position) return true;
    const bool plain = term.kind == Kind::Add || term.kind == Kind::Mul || term.kind == Kind::Cast;
    return plain && depth < 16 && grows(term.a, depth + 1) && grows(term.b, depth + 1);
  }

  /// Its only test of the position is `index <= extent`.
  bool letsOneThrough(const Access& access, TermId extent) {
    const std::vector<Bound> bounds = boundsIn(terms_, access.condition);
    return bounds.size() == 1 && terms_[access.condition].kind == Kind::Not &&
           terms_[terms_.bare(bounds[0].index)].kind == Kind::Position &&
           terms_.same(terms_[terms_[access.condition].a].a, extent) &&
           terms_.same(bounds[0].index, terms_[access.place.steps.empty() ? kNoTerm : access.place.steps.back()].b);
  }

  bool unguarded(const Access& access, std::uint32_t bits, bool guardFails = false) {
    const TermId offset = memory_.byteOffset(access.place);
    return offset != kNoTerm && (guardFails || (terms_.reads(access.condition) & bits) == 0) &&
           (terms_.reads(offset) & bits) != 0 && grows(offset) && !terms_.has(offset, trait::kLoop) &&
           !terms_.has(access.condition, trait::kLoop);
  }

  void findSpareThreads(std::size_t axis, const Quotient& count) {
    if (!terms_.same(count.divisor, shape_.block[axis].traced) || terms_.integerOf(count.divisor) <= 1) return;
    const auto extent = terms_.integerOf(count.extent);
    const auto blocks = configuration_.grid.axes[axis];
    const auto threads = configuration_.block.axes[axis];
    const auto spare = extent && blocks && threads ? std::optional((*blocks * *threads) - *extent) : std::nullopt;
    // Of an unknown size, callers may know that it divides; only the plainest kernels are then surely meant for any.
    const bool flat = axis == 0 && configuration_.grid.axes[1] == 1 && trace_.complete &&
                      (trace_.reads & ~positionBits(0) & ~builtinBit(BuiltinKind::BlockDim, 0)) == 0;
    // So are those that guard their other axes.
    const bool guardsOthers =
        trace_.complete && !trace_.cooperates && std::ranges::all_of(global_, [&](const Access* each) {
          return (each->reads & kBareBuiltins) == 0 && !boundsIn(terms_, each->condition).empty();
        });
    if (spare ? *spare <= 0 : !(flat || guardsOthers) || !leavesRemainder(count)) return;
    for (const Access* access : global_) {
      const TermId offset = memory_.byteOffset(access->place);
      // Where the memory's size is out of sight, it may well have room for one more.
      const TermId bytes = memory_.object(access->place.object).bytes;
      const bool offByOne = bytes != kNoTerm && letsOneThrough(*access, count.extent);
      if (!unguarded(*access, positionBits(axis), offByOne) || (terms_.reads(offset) & threadBits(axis)) == 0 ||
          (terms_.reads(offset) & blockBits(axis)) == 0)
        continue;
      // Memory that was allocated for the whole grid is safe.
      const auto size = bytes != kNoTerm ? terms_.integerOf(bytes) : std::nullopt;
      const auto end = size ? space_.furthestByte(*access) : std::nullopt;
      if (size ? !end || *end <= *size : bytes != kNoTerm && padded(bytes)) continue;
      facts_.spareThreads = {explainer_.render(count.extent, false), spare, access->origin.location(), offByOne};
      return;
    }
  }

  bool padded(TermId bytes, unsigned depth = 0) const {
    const Term& term = terms_[terms_.plain(bytes)];
    if (term.kind != Kind::Mul && term.kind != Kind::Cast) return term.kind < Kind::Constant;
    return depth > 8 || padded(term.a, depth + 1) || (term.b != kNoTerm && padded(term.b, depth + 1));
  }

  /// A grid that is written out, and is larger than the memory that its threads index.
  void findOverrunAllocation() {
    if (!configuration_.grid.known() || !configuration_.block.known()) return;
    for (const Access* access : global_) {
      const Object& object = memory_.object(access->place.object);
      const bool allocated = object.storage == Storage::Device || object.storage == Storage::Managed;
      const auto size = allocated && object.bytes != kNoTerm ? terms_.integerOf(object.bytes) : std::nullopt;
      if (size <= 0 || !unguarded(*access, kAnyPosition) || space_.furthestByte(*access) <= size) continue;
      facts_.spareThreads = {"", std::nullopt, access->origin.location()};
      return;
    }
  }

  const LaunchShape& shape_;
  Memory& memory_;
  Terms& terms_;
  const KernelTrace& trace_;
  const Configuration& configuration_;
  KernelFacts& facts_;
  Explainer explainer_;
  ThreadSpace space_;
  std::vector<const Access*> global_;
};

} // namespace

std::optional<Quotient> describeCoverage(const LaunchShape& shape, const KernelTrace& trace,
                                         Configuration& configuration) {
  CoverageQuestions questions(shape, trace, configuration);
  questions.answer();
  return questions.truncated;
}

} // namespace warplint::flow

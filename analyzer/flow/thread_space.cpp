#include "flow/thread_space.h"

#include <algorithm>

namespace warplint::flow {
using ir::BuiltinKind;
namespace {

constexpr std::int64_t kMostTrips = std::int64_t{1} << 22;

} // namespace

ThreadSpace::ThreadSpace(Memory& memory, const KernelTrace& trace, const Extent& grid, const Extent& block,
                         Assignment inputs)
    : memory_(memory), terms_(memory.terms), at_(std::move(inputs)) {
  for (auto each = trace.inductions.rbegin(); each != trace.inductions.rend(); ++each)
    inductions_[each->first] = terms_.rewrite(each->second, inductions_);
  // The coarsest first, so that a bound leaves the finer ones room.
  for (auto trips = trace.tripCounts.rbegin(); trips != trace.tripCounts.rend(); ++trips)
    ranges_.push_back({*trips, kMostTrips});
  const auto add = [&](const Extent& extent, BuiltinKind position, BuiltinKind size) {
    for (const std::size_t axis : {2U, 1U, 0U}) {
      const auto count = extent.axes[axis];
      ranges_.push_back({builtin(position, axis), std::max<std::int64_t>(count.value_or(1) - 1, 0)});
      if (count) at_[builtin(size, axis)] = *count;
    }
  };
  add(grid, BuiltinKind::BlockIdx, BuiltinKind::GridDim);
  add(block, BuiltinKind::ThreadIdx, BuiltinKind::BlockDim);
  for (const Range& range : ranges_) at_[range.atom] = 0;
}

TermId builtinTerm(Terms& terms, BuiltinKind kind, std::size_t axis) {
  const auto index = static_cast<std::int64_t>((3 * static_cast<std::size_t>(kind)) + axis);
  return terms.make({.kind = Kind::Builtin, .type = Type::U32, .value = index, .reads = builtinBit(kind, axis)});
}

TermId rankInBlock(Terms& terms) {
  TermId rank = terms.constant(0);
  for (const std::size_t axis : {2U, 1U, 0U})
    rank = terms.arithmetic(
        Kind::Add, terms.arithmetic(Kind::Mul, rank, builtinTerm(terms, BuiltinKind::BlockDim, axis), Type::I64),
        builtinTerm(terms, BuiltinKind::ThreadIdx, axis), Type::I64);
  return rank;
}

bool ThreadSpace::settles(TermId term) {
  return std::ranges::all_of(memory_.solver.atomsOf(term), [&](TermId atom) { return at_.contains(atom); });
}

std::optional<std::int64_t> ThreadSpace::largest(TermId value, TermId condition, bool unbounded) {
  value = terms_.rewrite(value, inductions_);
  if (!settles(value)) return std::nullopt;
  std::vector<TermId> parts;
  terms_.conjuncts(condition, parts);
  TermId kept = terms_.truth(true);
  for (const TermId written : parts) {
    const TermId part = terms_.rewrite(written, inductions_);
    if (settles(part)) {
      kept = terms_.both(kept, part);
      continue;
    }
    // The data can be long enough for a whole block. Any other unknown that sorts the threads ends the search.
    const Term test = terms_[written];
    const bool dataBound =
        test.kind == Kind::Less && terms_.reads(test.b) == 0 && (terms_.reads(test.a) & ~kBareBuiltins) != 0 &&
        (terms_.reads(value) & ~kAnyThread & kAnyPosition) == 0 && (terms_.reads(value) & ~kBareBuiltins) == 0;
    const bool uniform = terms_.reads(written) == 0 && !terms_.has(written, trait::kLoop | trait::kNoInput);
    if (!dataBound && !uniform) return std::nullopt;
  }
  std::vector<Range> moving;
  for (const Range& range : ranges_) {
    const auto mentions = [&](TermId term) {
      return std::ranges::count(memory_.solver.atomsOf(term), range.atom) != 0;
    };
    at_[range.atom] = 0;
    if (mentions(value) || mentions(kept)) moving.push_back(range);
  }
  return memory_.solver.maximize(value, kept, moving, at_, unbounded);
}

std::optional<std::int64_t> ThreadSpace::furthestByte(const KernelTrace::Access& access) {
  const TermId offset = memory_.byteOffset(access.place);
  const auto start = offset != kNoTerm ? largest(offset, access.condition) : std::nullopt;
  if (!start) return std::nullopt;
  const Term last = terms_[access.place.steps.empty() ? kNoTerm : access.place.steps.back()];
  return *start + (last.kind == Kind::Item ? std::max<std::int64_t>(last.value, 1) : 1);
}

std::optional<std::int64_t> ThreadSpace::valueThere(TermId value) {
  return memory_.solver.evaluate(terms_.rewrite(value, inductions_), at_, true);
}

std::vector<Bound> boundsIn(Terms& terms, TermId condition) {
  std::vector<TermId> parts;
  terms.conjuncts(condition, parts);
  std::vector<Bound> bounds;
  for (const TermId part : parts) {
    const Term test = terms[part];
    const Term opposite = terms[test.a];
    if (test.kind == Kind::Less)
      bounds.push_back({test.a, test.b});
    else if (test.kind == Kind::Not && opposite.kind == Kind::Less)
      bounds.push_back(
          {opposite.b, terms.plain(terms.arithmetic(Kind::Add, opposite.a, terms.constant(1), Type::I64))});
  }
  std::erase_if(bounds, [&](const Bound& each) {
    return terms.reads(each.limit) != 0 || (terms.reads(each.index) & kAnyPosition) == 0;
  });
  return bounds;
}

} // namespace warplint::flow

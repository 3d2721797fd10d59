#include "symbolic/intervals.h"

#include <algorithm>
#include <bit>

namespace warplint::symbolic {
namespace {

constexpr Wide kHuge = Wide{1} << 100;
constexpr Interval kAnything{-kHuge, kHuge};
constexpr Interval kEither{0, 1};
constexpr unsigned kRounds = 4;
constexpr unsigned kDeepestNarrowing = 8;

Wide product(Wide left, Wide right) {
  Wide result = 0;
  if (__builtin_mul_overflow(left, right, &result)) return (left < 0) == (right < 0) ? kHuge : -kHuge;
  return std::clamp(result, -kHuge, kHuge);
}

template <typename Operation> Interval corners(Interval a, Interval b, Operation operation) {
  const auto [low, high] = std::minmax<Wide>(
      {operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low), operation(a.high, b.high)});
  return {low, high};
}

Wide floorQuotient(Wide left, Wide right) { return (left / right) - (left % right < 0 ? 1 : 0); }

Interval ofArithmetic(Kind kind, Interval a, Interval b, unsigned bits) {
  const bool natural = a.low >= 0 && b.low >= 0;
  // A shift by more is undefined.
  const Interval factor{Wide{1} << std::clamp<Wide>(b.low, 0, bits - 1),
                        Wide{1} << std::clamp<Wide>(b.high, 0, bits - 1)};
  const Wide magnitude = std::max(-a.low, a.high);
  switch (kind) {
  case Kind::Add: return {a.low + b.low, a.high + b.high};
  case Kind::Sub: return {a.low - b.high, a.high - b.low};
  case Kind::Mul: return corners(a, b, product);
  case Kind::Shl: return corners(a, factor, product);
  case Kind::Shr: return corners(a, factor, floorQuotient);
  case Kind::Div:
    if (b.low < 0 || b.high == 0) return {-magnitude, magnitude};
    return corners(a, {std::max<Wide>(b.low, 1), b.high}, std::divides<>());
  case Kind::Rem: {
    if (natural && a.high < b.low) return a;
    const Wide largest = std::max<Wide>({-b.low, b.high, 1}) - 1;
    return {std::clamp<Wide>(a.low, -largest, 0), std::clamp<Wide>(a.high, 0, largest)};
  }
  case Kind::BitAnd:
    if (a.low < 0 && b.low < 0) return kAnything;
    return {0, std::min(a.low < 0 ? kHuge : a.high, b.low < 0 ? kHuge : b.high)};
  case Kind::BitOr:
  case Kind::BitXor: {
    if (!natural) return kAnything;
    const Wide ones = (Wide{1} << std::bit_width(static_cast<std::uint64_t>(std::max(a.high, b.high)))) - 1;
    return {kind == Kind::BitOr ? std::max(a.low, b.low) : 0, std::min(ones, a.high + b.high)};
  }
  case Kind::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
  default: return {std::max(a.low, b.low), std::max(a.high, b.high)};
  }
}

} // namespace

Interval Interval::of(Type type) {
  const unsigned bits = ir::bitsOf(type);
  if (ir::isUnsigned(type)) return {0, (Wide{1} << bits) - 1};
  return {-(Wide{1} << (bits - 1)), (Wide{1} << (bits - 1)) - 1};
}

Wide numberOf(std::int64_t bits, Type type) {
  return type == Type::U64 ? Wide{static_cast<std::uint64_t>(bits)} : Wide{bits};
}

Intervals::Intervals(const Terms& terms, std::span<const TermId> conditions) : terms_(terms) {
  for (unsigned round = 0; round < kRounds && !contradictory_; ++round) {
    changed_ = false;
    for (const TermId condition : conditions) assume(condition, true);
    if (!changed_) break;
    computed_.clear();
  }
}

Interval Intervals::exact(TermId id) {
  const Term& term = terms_[id];
  if (terms_[term.a].type == Type::Float || terms_[term.b].type == Type::Float) return kAnything;
  if (term.kind == Kind::Cast) return of(term.a);
  const auto operand = [&](TermId part) {
    // A negative number that meets an unsigned 64-bit one is converted first.
    const Interval range = of(part);
    return term.kind <= Kind::Mul || range.within(Interval::of(comparedAs(term.type, term.type)))
               ? range
               : Interval::of(term.type);
  };
  return ofArithmetic(term.kind, operand(term.a), operand(term.b), ir::bitsOf(term.type));
}

bool Intervals::comparesNumbers(const Term& comparison) {
  const Type type = comparedAs(terms_[comparison.a].type, terms_[comparison.b].type);
  return type != Type::Float && of(comparison.a).within(Interval::of(type)) &&
         of(comparison.b).within(Interval::of(type));
}

Interval Intervals::compared(const Term& comparison) {
  if (!comparesNumbers(comparison)) return kEither;
  const Interval a = of(comparison.a);
  const Interval b = of(comparison.b);
  if (comparison.kind == Kind::Less) return {a.high < b.low ? 1 : 0, a.low < b.high ? 1 : 0};
  return {a.single() && a == b ? 1 : 0, a.high < b.low || b.high < a.low ? 0 : 1};
}

Interval Intervals::compute(TermId id) {
  const Term& term = terms_[id];
  const Interval whole = Interval::of(term.type);
  if (term.type == Type::Float) return whole;
  if (term.kind <= Kind::Max || term.kind == Kind::Cast) {
    const Interval range = exact(id);
    if (range.within(whole)) return range;
    const Interval defined{std::max(range.low, whole.low), std::min(range.high, whole.high)};
    return term.kind <= Kind::Mul && overflowIsUndefined(term.type) && defined.low <= defined.high ? defined : whole;
  }
  switch (term.kind) {
  case Kind::Constant: return {numberOf(term.value, term.type), numberOf(term.value, term.type)};
  case Kind::Status:
  case Kind::Zero: return {0, 0};
  case Kind::Opaque:
  case Kind::Label: return of(term.a);
  case Kind::Less:
  case Kind::Equal: return compared(term);
  case Kind::Not: return {1 - of(term.a).high, 1 - of(term.a).low};
  case Kind::And: return {std::min(of(term.a).low, of(term.b).low), std::min(of(term.a).high, of(term.b).high)};
  case Kind::Ite: {
    if (terms_[term.b].type == Type::Float || terms_[term.c].type == Type::Float) return whole;
    if (const Interval test = of(term.a); test.single()) return of(test.low != 0 ? term.b : term.c);
    Interval then = of(term.b);
    Interval otherwise = of(term.c);
    // In a minimum or a maximum, the side that is picked is bounded by the other.
    if (const Term& test = terms_[term.a]; test.kind == Kind::Less && comparesNumbers(test)) {
      if (term.b == test.a) then.high = std::min(then.high, of(test.b).high);
      if (term.b == test.b) then.low = std::max(then.low, of(test.a).low);
      if (term.c == test.b) otherwise.high = std::min(otherwise.high, of(test.a).high);
      if (term.c == test.a) otherwise.low = std::max(otherwise.low, of(test.b).low);
    }
    return {std::min(then.low, otherwise.low), std::max(then.high, otherwise.high)};
  }
  default: return whole;
  }
}

Interval Intervals::of(TermId id) {
  if (const auto known = computed_.find(id); known != computed_.end()) return known->second;
  Interval range = compute(id);
  if (const auto bound = narrowed_.find(id); bound != narrowed_.end()) {
    const Interval both{std::max(range.low, bound->second.low), std::min(range.high, bound->second.high)};
    contradictory_ |= both.low > both.high;
    if (!contradictory_) range = both;
  }
  return computed_[id] = range;
}

void Intervals::narrow(TermId id, Interval to, unsigned depth) {
  const Interval now = of(id);
  to = {std::max(now.low, to.low), std::min(now.high, to.high)};
  contradictory_ |= to.low > to.high;
  if (contradictory_ || to == now) return;
  narrowed_[id] = computed_[id] = to;
  changed_ = true;
  const Term& term = terms_[id];
  if (++depth > kDeepestNarrowing) return;
  if (term.kind == Kind::Opaque || term.kind == Kind::Label) return narrow(term.a, to, depth);
  if (term.kind > Kind::Div && term.kind != Kind::Cast) return;
  const bool wraps = !exact(id).within(Interval::of(term.type));
  if (wraps && (term.kind > Kind::Mul || !overflowIsUndefined(term.type) || exact(id) == kAnything)) return;
  if (term.kind == Kind::Cast) return narrow(term.a, to, depth);
  const Interval a = of(term.a);
  const Interval b = of(term.b);
  if (term.kind == Kind::Add) {
    narrow(term.a, {to.low - b.high, to.high - b.low}, depth);
    narrow(term.b, {to.low - a.high, to.high - a.low}, depth);
  } else if (term.kind == Kind::Sub) {
    narrow(term.a, {to.low + b.low, to.high + b.high}, depth);
    narrow(term.b, {a.low - to.high, a.high - to.low}, depth);
  } else if (term.kind == Kind::Mul) {
    for (const auto& [factor, other] : {std::pair(term.a, b), std::pair(term.b, a)})
      if (other.single() && other.low > 0)
        narrow(factor, {-floorQuotient(-to.low, other.low), floorQuotient(to.high, other.low)}, depth);
  } else if (b.single() && b.low > 0 && a.within(Interval::of(term.type))) {
    narrow(term.a, {to.low > 0 ? to.low * b.low : -kHuge, to.high >= 0 ? product(to.high + 1, b.low) - 1 : kHuge},
           depth);
  }
}

void Intervals::exclude(TermId id, Interval value) {
  const Interval now = of(id);
  if (value.single() && now.low == value.low) narrow(id, {now.low + 1, kHuge});
  if (value.single() && now.high == value.low) narrow(id, {-kHuge, now.high - 1});
}

void Intervals::assume(TermId condition, bool holds) {
  const Term& term = terms_[condition];
  if (term.kind == Kind::Not) return assume(term.a, !holds);
  narrow(condition, {holds ? 1 : 0, holds ? 1 : 0});
  if (contradictory_) return;
  if (term.kind == Kind::And) {
    if (holds || of(term.b).low == 1) assume(term.a, holds);
    if (holds || of(term.a).low == 1) assume(term.b, holds);
  }
  if ((term.kind != Kind::Less && term.kind != Kind::Equal) || !comparesNumbers(term)) return;
  if (term.kind == Kind::Less) {
    const auto [lower, upper] = holds ? std::pair(term.a, term.b) : std::pair(term.b, term.a);
    narrow(lower, {-kHuge, of(upper).high - (holds ? 1 : 0)});
    narrow(upper, {of(lower).low + (holds ? 1 : 0), kHuge});
    return;
  }
  for (const auto& [side, other] : {std::pair(term.a, term.b), std::pair(term.b, term.a)}) {
    if (holds)
      narrow(side, of(other));
    else
      exclude(side, of(other));
  }
}

} // namespace warplint::symbolic

#include "symbolic/loop_summary.h"

#include "symbolic/intervals.h"

#include <algorithm>
#include <bit>

namespace warplint::symbolic {
namespace {

constexpr std::uint32_t kDeepestUpdate = 48;

class Definer {
public:
  Definer(Terms& terms, LoopSummary& loop)
      : terms_(terms), loop_(loop), count_(terms.symbol(Type::U32, trait::kLoop | trait::kNoInput)),
        first_(terms.equal(count_, terms.constant(0))) {}

  TermId run(const std::vector<TermId>& continues) {
    loop_.trips = count_;
    std::vector<TermId> tests;
    for (const TermId each : continues) terms_.conjuncts(each, tests);
    for (LoopVariable& variable : loop_.variables)
      if (isCounted(variable)) variable.step = stepOf(terms_.plain(variable.after), variable.general);
    // Only then does a trip's own condition show that the trips before it were made.
    const bool convex = std::ranges::all_of(tests, [&](TermId each) { return isConvex(each); });
    const TermId trips = convex ? count_ : orGap(terms_.constant(0, Type::U32), Type::U32);

    const TermId earlier = terms_.symbol(Type::U32, trait::kLoop | trait::kNoInput);
    std::vector<const LoopVariable*> open;
    for (const LoopVariable& variable : loop_.variables) {
      if (const TermId value = closedForm(variable, trips)) {
        terms_.define(variable.general, value);
        inEarlierTrip_[variable.general] = terms_.plain(closedForm(variable, earlier));
      } else {
        open.push_back(&variable);
        inEarlierTrip_[variable.general] = terms_.gap(terms_[variable.general].type, loop_.cause);
      }
    }
    for (const LoopVariable* variable : open) terms_.define(variable->general, openForm(*variable, earlier, trips));
    if (!convex) return loop_.condition;
    const TermId meant = terms_.both(loop_.condition, terms_.exact(loop_.condition));
    return loop_.leftEarly ? terms_.both(meant, terms_.either(first_, wentOn(tests))) : meant;
  }

private:
  /// No trip before the general one left the loop. For convex tests, the first and the last of them stand for all.
  TermId wentOn(const std::vector<TermId>& tests) {
    std::unordered_map<TermId, TermId> inFirst;
    std::unordered_map<TermId, TermId> inLast;
    for (const LoopVariable& variable : loop_.variables)
      if (const TermId value = closedForm(variable, wide(Kind::Sub, count_, terms_.constant(1)))) {
        inFirst[variable.general] = terms_.plain(variable.start);
        inLast[variable.general] = terms_.plain(value);
      }
    TermId all = terms_.truth(true);
    for (const TermId test : tests)
      // A test of what each trip reads anew says nothing about the others.
      if (const TermId atFirst = terms_.rewrite(test, inFirst); isInvariant(atFirst))
        all = terms_.both(all, terms_.both(atFirst, terms_.rewrite(test, inLast)));
    return all;
  }

  [[nodiscard]] bool isCounted(const LoopVariable& variable) const {
    const Type type = terms_[variable.general].type;
    return variable.after != kNoTerm && ir::isInteger(type) && type != Type::Bool;
  }
  TermId orGap(TermId start, Type type) {
    return terms_.plain(terms_.ite(first_, start, terms_.gap(type, loop_.cause)));
  }
  TermId wide(Kind kind, TermId left, TermId right) {
    return terms_.plain(terms_.arithmetic(kind, left, right, Type::I64));
  }

  /// Whether it is the same in every trip. Memory that the loop changes has been given new symbols.
  bool isInvariant(TermId id) {
    const Term term = terms_[id];
    if (id < loop_.firstNewTerm) return true;
    if (term.kind == Kind::Symbol) return term.value < 0;
    if (term.kind == Kind::Clock || term.kind == Kind::Status || term.kind == Kind::Handle) return false;
    if (term.kind == Kind::Object) return term.value < loop_.firstNewObject;
    if (const auto known = invariant_.find(id); known != invariant_.end()) return known->second;
    return invariant_[id] = isInvariant(term.a) && isInvariant(term.b) && isInvariant(term.c);
  }

  /// `value` less `variable`, if that is invariant.
  TermId stepOf(TermId value, TermId variable) {
    value = terms_.bare(value);
    if (value == variable) return terms_.constant(0);
    const Term term = terms_[value];
    if ((term.kind != Kind::Add && term.kind != Kind::Sub) || term.type == Type::Float) return kNoTerm;
    const bool swapped = term.kind == Kind::Add && isInvariant(term.a);
    const TermId added = swapped ? term.a : term.b;
    const TermId rest = isInvariant(added) ? stepOf(swapped ? term.b : term.a, variable) : kNoTerm;
    return rest == kNoTerm ? kNoTerm : wide(term.kind, rest, added);
  }

  /// By how many bits each trip shifts the variable: to the left if positive.
  [[nodiscard]] std::int64_t shiftOf(const LoopVariable& variable) const {
    const Term term = terms_[isCounted(variable) ? terms_.bare(variable.after) : kNoTerm];
    const bool swapped = term.kind == Kind::Mul && terms_.bare(term.b) == variable.general;
    const auto by = terms_.integerOf(swapped ? term.a : term.b);
    if (!by || *by <= 0 || (!swapped && terms_.bare(term.a) != variable.general)) return 0;
    if (term.kind == Kind::Shl || term.kind == Kind::Shr) return term.kind == Kind::Shl ? *by : -*by;
    const auto factor = static_cast<std::uint64_t>(*by);
    if ((term.kind != Kind::Mul && term.kind != Kind::Div) || !std::has_single_bit(factor)) return 0;
    return term.kind == Kind::Mul ? std::countr_zero(factor) : -std::countr_zero(factor);
  }

  /// A signed variable that overflows is undefined, and one that counts up in 32 bits or more meets its bound first.
  bool cannotWrap(const LoopVariable& variable) {
    const Type type = terms_[variable.general].type;
    if (overflowIsUndefined(type)) return true;
    const Interval step = Intervals(terms_, {}).of(variable.step);
    return ir::bitsOf(type) >= 32 && step.low >= 0 && !(step.single() && step.low > Interval::of(Type::I32).high);
  }

  TermId closedForm(const LoopVariable& variable, TermId trips) {
    const Type type = terms_[variable.general].type;
    const TermId start = terms_.plain(variable.start);
    if (variable.after == kNoTerm || terms_.plain(variable.after) == variable.general) return start;
    if (variable.step != kNoTerm) {
      const TermId value = wide(Kind::Add, start, wide(Kind::Mul, trips, variable.step));
      return cannotWrap(variable) ? value : terms_.cast(value, type);
    }
    if (const std::int64_t shift = shiftOf(variable)) {
      constexpr std::int64_t kMostBits = 31;
      const TermId bits = wide(Kind::Mul, trips, terms_.constant(std::abs(shift)));
      const TermId few = terms_.less(bits, terms_.constant(kMostBits + 1));
      const TermId value = terms_.plain(terms_.arithmetic(shift > 0 ? Kind::Shl : Kind::Shr, start, bits,
                                                          shift > 0 || type != Type::U64 ? Type::I64 : type));
      const Interval range = Interval::of(type);
      const TermId natural = terms_.negate(terms_.less(start, terms_.constant(0)));
      // Division and shift differ below zero, and bits that leave to the left are lost.
      const TermId holds =
          shift < 0 ? natural
                    : terms_.both(terms_.both(few, natural),
                                  terms_.less(value, terms_.constant(static_cast<std::int64_t>(range.high / 2))));
      const TermId beyond =
          shift < 0 && ir::bitsOf(type) <= 32 ? terms_.constant(0, type) : terms_.gap(type, loop_.cause);
      return terms_.ite(holds, terms_.ite(few, value, beyond), terms_.gap(type, loop_.cause));
    }
    if (!isInvariant(terms_.plain(variable.after))) return kNoTerm;
    return terms_.ite(terms_.equal(trips, terms_.constant(0)), start, terms_.plain(variable.after));
  }

  /// The values other than its own that a trip may give the variable, and under which condition it gives one.
  TermId collectChanges(TermId value, TermId variable, std::vector<TermId>& others) {
    const Term term = terms_[value];
    if (value == variable) return terms_.truth(false);
    if (term.kind == Kind::Opaque) return collectChanges(term.a, variable, others);
    if (term.kind != Kind::Ite || term.depth > kDeepestUpdate || others.size() > kDeepestUpdate) {
      others.push_back(value);
      return terms_.truth(true);
    }
    const TermId then = collectChanges(term.b, variable, others);
    return terms_.plain(terms_.ite(term.a, then, collectChanges(term.c, variable, others)));
  }

  /// Flags and counters that only some trips change still move one way only.
  TermId openForm(const LoopVariable& variable, TermId earlier, TermId trips) {
    const Type type = terms_[variable.general].type;
    const TermId start = terms_.plain(variable.start);
    const TermId after = terms_.plain(variable.after);
    const auto once = [&](TermId changes, TermId value) {
      const TermId seen = terms_.both(terms_.less(earlier, trips), terms_.rewrite(changes, inEarlierTrip_));
      return terms_.ite(terms_.either(seen, orGap(terms_.truth(false), Type::Bool)), value, start);
    };
    if (type == Type::Bool) {
      for (const bool held : {true, false}) {
        std::unordered_map<TermId, TermId> kept{{variable.general, terms_.truth(held)}};
        std::unordered_map<TermId, TermId> other{{variable.general, terms_.truth(!held)}};
        if (terms_.rewrite(after, kept) != terms_.truth(held)) continue;
        const TermId next = terms_.truthOf(terms_.rewrite(after, other));
        return once(held ? next : terms_.negate(next), terms_.truth(held));
      }
    }
    std::vector<TermId> others;
    const TermId changes = collectChanges(after, variable.general, others);
    if (others.empty()) return start;
    if (isInvariant(others[0]) && std::ranges::count(others, others[0]) == std::ssize(others))
      return once(changes, others[0]);
    // What unseen code leaves in it is no better known in one trip than in another.
    const auto isForgotten = [&](TermId each) {
      return isAtom(terms_[each].kind) && !terms_.has(each, trait::kLoop | trait::kGap) && terms_.reads(each) == 0;
    };
    if (std::ranges::all_of(others, isForgotten))
      return once(changes, terms_.symbol(type, terms_[others[0]].traits | trait::kNoInput));
    const bool rises = isCounted(variable) && ir::bitsOf(type) >= 32 && std::ranges::all_of(others, [&](TermId each) {
                         return terms_.integerOf(stepOf(each, variable.general)) > 0;
                       });
    return rises ? wide(Kind::Add, start, orGap(terms_.constant(0), Type::U32)) : orGap(start, type);
  }

  /// Whether it moves one way from trip to trip. What a trip reads from memory may be anything in each.
  bool isMonotone(TermId id) {
    const Term term = terms_[id];
    const auto own = std::ranges::find(loop_.variables, id, &LoopVariable::general);
    if (own != loop_.variables.end()) return own->step == kNoTerm || cannotWrap(*own);
    if (!varies(id)) return true;
    if (term.kind == Kind::Div || term.kind == Kind::Shl || term.kind == Kind::Shr)
      return isMonotone(term.a) && !varies(term.b);
    const bool passes = term.kind == Kind::Cast || term.kind == Kind::Label || term.kind == Kind::Item;
    return (passes || term.kind <= Kind::Mul) && term.depth < kDeepestUpdate && isMonotone(term.a) &&
           isMonotone(term.b);
  }

  bool varies(TermId id) {
    const Term term = terms_[id];
    if (id < loop_.firstNewTerm || (term.traits & trait::kLoop) == 0) return false;
    if (isAtom(term.kind)) return std::ranges::count(loop_.variables, id, &LoopVariable::general) != 0;
    if (const auto known = varying_.find(id); known != varying_.end()) return known->second;
    return varying_[id] = varies(term.a) || varies(term.b) || varies(term.c);
  }

  bool isConvex(TermId test) {
    const Term term = terms_[terms_[test].kind == Kind::Not ? terms_[test].a : test];
    if (!varies(test) || isAtom(term.kind)) return true;
    if (term.kind == Kind::Less) return isMonotone(term.a) && isMonotone(term.b);
    // What is shifted to zero stays there.
    const auto own = std::ranges::find(loop_.variables, terms_.bare(term.a), &LoopVariable::general);
    return term.kind == Kind::Equal && terms_.integerOf(term.b) == 0 && own != loop_.variables.end() &&
           shiftOf(*own) != 0;
  }

  Terms& terms_;
  LoopSummary& loop_;
  TermId count_; ///< How many trips come between the start and the general one.
  TermId first_;
  std::unordered_map<TermId, TermId> inEarlierTrip_;
  std::unordered_map<TermId, bool> invariant_;
  std::unordered_map<TermId, bool> varying_;
};

} // namespace

TermId defineVariables(Terms& terms, LoopSummary& loop, const std::vector<TermId>& continues) {
  return Definer(terms, loop).run(continues);
}

} // namespace warplint::symbolic

#include "symbolic/repair.h"

#include "symbolic/budget.h"

#include <algorithm>
#include <random>

namespace warplint::symbolic {
namespace {

class Repair {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every machine must give the same answer.
  Repair(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions, Assignment start)
      : terms_(terms), evaluator_(evaluator), conditions_(conditions), values_(std::move(start)) {}

  std::optional<Assignment> run() && {
    evaluator_.visit({conditions_.begin(), conditions_.end()}, [&](TermId id) {
      if (isAtom(terms_[id].kind)) values_.try_emplace(id, convert(1, Type::I64, terms_[id].type));
    });
    const std::size_t limit = evaluator_.work() + budget::kRepairWork;
    std::vector<TermId> failed = failures();
    for (unsigned step = 0; !failed.empty(); ++step) {
      if (step == budget::kRepairSteps || evaluator_.work() > limit) return std::nullopt;
      const auto change = decide(failed[random_() % failed.size()], true);
      if (!change) continue;
      const std::int64_t before = std::exchange(values_[change->first], change->second);
      std::vector<TermId> now = failures();
      // A step for the worse is sometimes the way out.
      if (now.size() > failed.size() && random_() % 4 != 0) {
        values_[change->first] = before;
        now = failures();
      }
      failed = std::move(now);
    }
    return std::move(values_);
  }

private:
  using Change = std::optional<std::pair<TermId, std::int64_t>>;

  std::vector<TermId> failures() {
    std::vector<TermId> failed;
    evaluator_.evaluate(terms_.truth(true), values_);
    for (const TermId each : conditions_)
      if (evaluator_.also(each).value_or(0) == 0) failed.push_back(each);
    return failed;
  }

  bool toss() { return random_() % 2 == 0; }
  [[nodiscard]] bool isFixed(TermId id) const {
    return terms_[id].kind == Kind::Constant || isAddress(terms_[id].kind) || terms_[id].kind == Kind::Zero;
  }
  /// Small enough to compute with.
  std::int64_t valueOf(TermId id) {
    constexpr std::int64_t kLargest = std::int64_t{1} << 40;
    return std::clamp(evaluator_.alsoAs(id, Type::I64).value_or(1), -kLargest, kLargest);
  }
  bool picksFirst(const Term& term) { return isFixed(term.b) || (!isFixed(term.a) && toss()); }

  /// A new value of one atom that moves the condition towards `wanted`.
  Change decide(TermId id, bool wanted) {
    const Term& term = terms_[id];
    if (term.kind == Kind::Not) return decide(term.a, !wanted);
    if (term.kind == Kind::And) {
      const auto holds = [&](TermId part) { return evaluator_.also(part).value_or(0) != 0; };
      const bool first = wanted && holds(term.a) != holds(term.b) ? holds(term.b) : toss();
      return decide(first ? term.a : term.b, wanted);
    }
    if (term.kind != Kind::Less && term.kind != Kind::Equal) return aim(id, wanted ? 1 : 0);
    const bool first = picksFirst(term);
    std::int64_t distance = wanted ? 0 : toss() ? 1 : -1;
    if (term.kind == Kind::Less) distance = !wanted ? 0 : first ? -1 : 1;
    return aim(first ? term.a : term.b, valueOf(first ? term.b : term.a) + distance);
  }

  Change aimChoice(const Term& term, std::int64_t target) {
    const bool taken = evaluator_.also(term.a).value_or(0) != 0;
    const TermId current = taken ? term.b : term.c;
    const TermId other = taken ? term.c : term.b;
    const bool switches =
        isFixed(current) || (valueOf(other) == target ? random_() % 4 != 0 : !isFixed(other) && toss());
    return switches ? decide(term.a, !taken) : aim(current, target);
  }

  Change aim(TermId id, std::int64_t target) {
    const Term& term = terms_[id];
    if (isAtom(term.kind)) return std::pair(id, convert(target, Type::I64, term.type));
    if (term.kind >= Kind::Constant) return std::nullopt;
    if (term.kind == Kind::Ite) return aimChoice(term, target);
    if (term.kind >= Kind::Less && term.kind <= Kind::And) return decide(id, target != 0);
    if (term.kind > Kind::Max) return aim(term.a, target);
    const bool first = picksFirst(term);
    const TermId moved = first ? term.a : term.b;
    const std::int64_t other = valueOf(first ? term.b : term.a);
    const std::int64_t factor = term.kind == Kind::Shl || term.kind == Kind::Shr
                                    ? std::int64_t{1} << std::clamp<std::int64_t>(other, 0, 20)
                                    : other;
    switch (term.kind) {
    case Kind::Add: return aim(moved, target - other);
    case Kind::Sub: return aim(moved, first ? target + other : other - target);
    case Kind::Mul:
    case Kind::Shl: return aim(moved, factor == 0 ? 1 : (target + (target > valueOf(id) ? factor - 1 : 0)) / factor);
    case Kind::Div:
    case Kind::Shr:
      return aim(moved, first ? compute(Kind::Mul, target, factor, Type::I32).value_or(1)
                              : std::max<std::int64_t>(other / std::max<std::int64_t>(target, 1), 1));
    case Kind::Rem: return aim(moved, first ? valueOf(moved) - valueOf(id) + target : target + 1);
    default: return aim(moved, target);
    }
  }

  const Terms& terms_;
  Evaluator& evaluator_;
  std::span<const TermId> conditions_;
  Assignment values_;
  std::minstd_rand random_;
};

} // namespace

std::optional<Assignment> repair(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions,
                                 Assignment start) {
  return Repair(terms, evaluator, conditions, std::move(start)).run();
}

} // namespace warplint::symbolic

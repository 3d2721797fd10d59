#include "symbolic/search.h"

#include "symbolic/budget.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace warplint::symbolic {
namespace {

constexpr std::int64_t kLargestTried = std::int64_t{1} << 30; ///< Leaves room to round up without overflow.

class Search {
public:
  Search(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions, Assignment start)
      : terms_(terms), evaluator_(evaluator), conditions_(conditions), assignment_(std::move(start)),
        limit_(evaluator.work() + budget::kSearchWork + (100 * conditions.size())) {}

  std::optional<Assignment> run() && { return extend() ? std::optional(std::move(assignment_)) : std::nullopt; }

private:
  [[nodiscard]] bool exhausted() const { return evaluator_.work() + scanned_ > limit_; }

  bool extend() {
    if (exhausted()) return false;
    bool open = false;
    evaluator_.evaluate(terms_.truth(true), assignment_);
    for (const TermId condition : conditions_) {
      const auto result = evaluator_.also(condition);
      if (result == 0) return false;
      open |= !result;
    }
    const TermId atom = evaluator_.blocking();
    if (!open || atom == kNoTerm) return !open;
    // Most inputs may well be 1, and working out the other candidates is the costly part.
    assignment_[atom] = convert(1, Type::I64, terms_[atom].type);
    if (extend()) return true;
    const std::vector<std::int64_t> inputs = exhausted() ? std::vector<std::int64_t>{} : candidates(atom);
    for (std::size_t next = 1; next < inputs.size(); ++next) {
      assignment_[atom] = inputs[next];
      if (extend()) return true;
    }
    assignment_.erase(atom);
    return false;
  }

  const std::vector<TermId>& comparisonsOf(TermId atom) {
    const auto [entry, added] = byAtom_.try_emplace(atom);
    if (!added) return entry->second;
    if (comparisons_.empty()) {
      evaluator_.visit({conditions_.begin(), conditions_.end()}, [&](TermId id) {
        if (terms_[id].kind == Kind::Less || terms_[id].kind == Kind::Equal) comparisons_.push_back(id);
      });
      std::ranges::sort(comparisons_);
    }
    scanned_ += comparisons_.size();
    for (const TermId comparison : comparisons_)
      if (std::ranges::count(evaluator_.atomsOf(comparison), atom) != 0) entry->second.push_back(comparison);
    return entry->second;
  }

  /// The values of `atom` around the point at which the left side of the comparison passes the right.
  void addBoundary(TermId atom, TermId comparison, std::vector<std::int64_t>& found) {
    const Term sides = terms_[comparison];
    const Type type = comparedAs(terms_[sides.a].type, terms_[sides.b].type);
    if (terms_.bare(sides.a) == atom || terms_.bare(sides.b) == atom) {
      const TermId other = terms_.bare(sides.a) == atom ? sides.b : sides.a;
      assignment_.erase(atom);
      if (const auto value = evaluator_.evaluate(other, assignment_)) {
        const std::int64_t limit = convert(*value, terms_[other].type, Type::I64);
        if (std::abs(limit / 4) < (std::int64_t{1} << 60)) found.insert(found.end(), {limit, limit + 1, limit - 1});
        return;
      }
    }
    const auto below = [&](std::int64_t input) -> std::optional<std::int64_t> {
      assignment_[atom] = convert(input, Type::I64, terms_[atom].type);
      if (!evaluator_.evaluate(sides.a, assignment_)) return std::nullopt;
      const auto left = evaluator_.alsoAs(sides.a, type);
      const auto right = evaluator_.alsoAs(sides.b, type);
      return left && right ? compute(Kind::Less, *left, *right, type) : std::nullopt;
    };
    for (const std::int64_t far : {std::int64_t{1} << 15, kLargestTried, -kLargestTried}) {
      std::int64_t near = far > 0 ? 1 : 0;
      std::int64_t away = far;
      const auto start = below(near);
      if (!start || below(away).value_or(*start) == *start) continue;
      while (std::abs(away - near) > 1) {
        const std::int64_t middle = std::midpoint(near, away);
        (below(middle) == start ? near : away) = middle;
      }
      found.insert(found.end(), {away, near, near - 1, away + 1});
      return;
    }
  }

  std::vector<std::int64_t> candidates(TermId atom) {
    const Type type = terms_[atom].type;
    if (type == Type::Bool) return {1, 0};
    const std::vector<TermId>& affected = comparisonsOf(atom);
    std::vector<std::int64_t> found{1, 0};
    for (const TermId comparison : affected) addBoundary(atom, comparison, found);
    found.insert(found.end(), {2, 3, 32, 1024, 4, 5, 8, 16, 33, 256, 4096, 1025, 65536, 65537, 1 << 20, -1});

    // Values that settle every comparison alike lead to the same place.
    std::vector<std::int64_t> distinct;
    std::set<std::vector<std::int64_t>> outcomes;
    std::vector<std::int64_t> tried;
    for (const std::int64_t raw : found) {
      const std::int64_t input = convert(raw, Type::I64, type);
      if ((raw < 0 && ir::isUnsigned(type)) || std::ranges::count(tried, input) != 0) continue;
      tried.push_back(input);
      assignment_[atom] = input;
      evaluator_.evaluate(atom, assignment_);
      std::vector<std::int64_t> outcome;
      outcome.reserve(affected.size());
      for (const TermId comparison : affected) {
        const auto settled = evaluator_.also(comparison);
        outcome.push_back(settled ? *settled : input);
        if (!settled) outcome.push_back(-1);
      }
      if (outcomes.insert(std::move(outcome)).second) distinct.push_back(input);
    }
    assignment_.erase(atom);
    return distinct;
  }

  const Terms& terms_;
  Evaluator& evaluator_;
  std::span<const TermId> conditions_;
  Assignment assignment_;
  std::size_t limit_;
  std::size_t scanned_ = 0;
  std::vector<TermId> comparisons_; ///< Sorted; listed when the first is needed.
  std::unordered_map<TermId, std::vector<TermId>> byAtom_;
};

} // namespace

std::optional<Assignment> search(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions,
                                 Assignment start) {
  return Search(terms, evaluator, conditions, std::move(start)).run();
}

} // namespace warplint::symbolic

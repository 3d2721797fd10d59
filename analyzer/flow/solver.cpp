#include "flow/solver.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>
#include <utility>

namespace warplint::flow {
namespace {

constexpr std::size_t kWorkPerProblem = 40'000;
constexpr std::size_t kWorkPerRun = 3'000'000;
constexpr std::int64_t kLargestInput = (std::int64_t{1} << 31) - 1;
constexpr std::int64_t kLargestTried = std::int64_t{1} << 30; ///< Leaves room to round up without wrapping.

/// Picks truth values from the top of a formula down. It may miss a solution, but is quick on very large formulas.
class Justification {
public:
  Justification(const Terms& terms, bool leftFirst) : terms_(terms), leftFirst_(leftFirst) {}

  bool make(TermId id, bool wanted) {
    const Term& term = terms_[id];
    if (term.kind == Kind::Constant) return (term.value != 0) == wanted;
    if (term.kind == Kind::Not) return make(term.a, !wanted);
    if (const auto known = chosen_.find(id); known != chosen_.end()) return known->second == wanted;
    if (++work_ > kWorkPerProblem) return false;
    const std::size_t mark = order_.size();
    const TermId first = leftFirst_ ? term.a : term.b;
    const TermId second = leftFirst_ ? term.b : term.a;
    if (term.kind == Kind::And &&
        !(wanted ? make(first, true) && make(second, true) : make(first, false) || make(second, false))) {
      for (; order_.size() > mark; order_.pop_back()) chosen_.erase(order_.back());
      return false;
    }
    chosen_[id] = wanted;
    order_.push_back(id);
    return true;
  }

private:
  const Terms& terms_;
  bool leftFirst_;
  std::unordered_map<TermId, bool> chosen_;
  std::vector<TermId> order_;
  std::size_t work_ = 0;
};

} // namespace

std::optional<std::int64_t> Solver::valueAs(TermId id, Type type) {
  const auto result = value(id);
  const Type own = terms_[id].type;
  return result && (own == Type::Float) != (type == Type::Float) ? convert(*result, own, type) : result;
}

std::optional<std::int64_t> Solver::computeValue(TermId id) {
  const Term& term = terms_[id];
  const Type type = unbounded_ && ir::isInteger(term.type) && ir::bitsOf(term.type) == 32 ? Type::I64 : term.type;
  if (isAtom(term.kind)) {
    if (const auto given = assignment_->find(id); given != assignment_->end()) return given->second;
    if (blocking_ == kNoTerm) blocking_ = id;
    return std::nullopt;
  }
  switch (term.kind) {
  case Kind::Constant: // A small negative offset that was converted to unsigned means what it did before.
    return unbounded_ && term.type == Type::U32 && term.value >= 0xFF000000 ? wrap(term.value, Type::I32) : term.value;
  case Kind::Status:
  case Kind::Zero: return 0;
  case Kind::Opaque:
  case Kind::Position: return value(term.a);
  case Kind::Not: {
    const auto inner = value(term.a);
    return inner ? std::optional<std::int64_t>(*inner == 0) : std::nullopt;
  }
  case Kind::And: {
    const TermId before = blocking_;
    const auto left = value(term.a);
    const auto right = left == 0 ? left : value(term.b);
    if (right == 0) blocking_ = before;
    return right == 0 || left ? right : std::nullopt;
  }
  case Kind::Ite: {
    const auto test = value(term.a);
    return test ? valueAs(*test != 0 ? term.b : term.c, term.type) : std::nullopt;
  }
  case Kind::Cast: {
    const auto inner = value(term.a);
    return inner ? std::optional(convert(*inner, terms_[term.a].type, type)) : std::nullopt;
  }
  case Kind::Ceil: {
    const auto inner = valueAs(term.a, Type::Float);
    return inner ? compute(Kind::Ceil, *inner, 0, Type::Float) : std::nullopt;
  }
  default:
    // Addresses and aggregates only need to differ from zero and from each other.
    if (term.kind > Kind::Equal) return (std::int64_t{id} << 12) + kLargestInput + 1;
  }
  const Type working = term.kind >= Kind::Less ? comparedAs(terms_[term.a].type, terms_[term.b].type) : type;
  const auto left = valueAs(term.a, working);
  const auto right = left ? valueAs(term.b, working) : std::nullopt;
  return left && right ? compute(term.kind, *left, *right, working) : std::nullopt;
}

std::optional<std::int64_t> Solver::value(TermId id) {
  if (slots_[id].round == round_) return slots_[id].value;
  ++work_;
  const auto result = computeValue(id);
  slots_[id] = {round_, result};
  return result;
}

std::optional<std::int64_t> Solver::evaluate(TermId term, const Assignment& assignment, bool unbounded) {
  if (slots_.size() < terms_.size()) slots_.resize(terms_.size() * 2);
  ++round_;
  assignment_ = &assignment;
  unbounded_ = unbounded;
  blocking_ = kNoTerm;
  return value(terms_.plain(term));
}

void Solver::visit(TermId root, const std::function<void(TermId)>& action) {
  visited_.resize(std::max(visited_.size(), terms_.size()));
  ++visit_;
  std::vector<TermId> work{root};
  while (!work.empty()) {
    const TermId id = work.back();
    work.pop_back();
    if (id == kNoTerm || std::exchange(visited_[id], visit_) == visit_) continue;
    action(id);
    const Term& term = terms_[id];
    if (term.kind < Kind::Constant) work.insert(work.end(), {term.c, term.b, term.a});
  }
}

const std::vector<TermId>& Solver::atomsOf(TermId term) {
  const auto [entry, added] = atoms_.try_emplace(terms_.plain(term));
  std::vector<TermId>& atoms = entry->second;
  if (added)
    visit(entry->first, [&](TermId id) {
      if (isAtom(terms_[id].kind)) atoms.push_back(id);
    });
  return atoms;
}

/// Bisects for the value of `atom` at which the left side of the comparison passes the right.
void Solver::addBoundary(TermId atom, TermId comparison, Assignment& assignment, std::vector<std::int64_t>& found) {
  const Term sides = terms_[comparison];
  const Type type = comparedAs(terms_[sides.a].type, terms_[sides.b].type);
  const auto below = [&](std::int64_t input) -> std::optional<std::int64_t> {
    assignment[atom] = convert(input, Type::I64, terms_[atom].type);
    if (!evaluate(sides.a, assignment, true)) return std::nullopt;
    const auto left = valueAs(sides.a, type);
    const auto right = valueAs(sides.b, type);
    return left && right ? compute(Kind::Less, *left, *right, type) : std::nullopt;
  };
  const Term& other = terms_[terms_.bare(sides.a) == atom ? sides.b : sides.a];
  if ((terms_.bare(sides.a) == atom || terms_.bare(sides.b) == atom) && other.kind == Kind::Constant) {
    const std::int64_t limit = convert(other.value, other.type, Type::I64) / 2 * 2;
    if (std::abs(limit / 2) < (std::int64_t{1} << 60))
      found.insert(found.end(), {limit, limit + 1, limit - 1, limit + 2, limit - 2});
    return;
  }
  for (const std::int64_t far : {kLargestTried, std::int64_t{1} << 15, -kLargestTried}) {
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

std::vector<std::int64_t> Solver::candidates(TermId atom, const std::vector<TermId>& comparisons,
                                             Assignment& assignment) {
  const Type type = terms_[atom].type;
  if (type == Type::Bool) return {1, 0};
  std::vector<TermId> affected;
  std::vector<std::int64_t> found{1, 0};
  for (const TermId comparison : comparisons) {
    const std::vector<TermId>& atoms = atomsOf(comparison);
    ++work_;
    if (std::ranges::find(atoms, atom) == atoms.end()) continue;
    affected.push_back(comparison);
    addBoundary(atom, comparison, assignment, found);
  }
  found.insert(found.end(),
               {2, 3, 32, 1024, 4, 5, 6, 7, 33, 256, 4096, 1025, 65536, 65537, 1 << 20, kLargestTried, -1});

  // Values that settle every comparison alike lead to the same place.
  std::vector<std::int64_t> distinct;
  std::set<std::vector<std::int64_t>> outcomes;
  for (const std::int64_t raw : found) {
    if (raw < 0 && ir::isUnsigned(type)) continue;
    const std::int64_t input = convert(raw, Type::I64, type);
    assignment[atom] = input;
    evaluate(atom, assignment);
    std::vector<std::int64_t> outcome;
    outcome.reserve(affected.size());
    for (const TermId comparison : affected) {
      const auto settled = value(comparison);
      outcome.push_back(settled ? *settled : input);
      if (!settled) outcome.push_back(-1);
    }
    if (outcomes.insert(std::move(outcome)).second) distinct.push_back(input);
  }
  assignment.erase(atom);
  return distinct;
}

bool Solver::search(const std::vector<TermId>& conditions, const std::vector<TermId>& comparisons,
                    Assignment& assignment) {
  if (work_ > workLimit_) return false;
  bool open = false;
  evaluate(conditions.front(), assignment);
  for (const TermId condition : conditions) {
    const auto result = value(condition);
    if (result == 0) return false;
    open |= !result;
  }
  const TermId atom = blocking_;
  if (!open || atom == kNoTerm) return !open;
  for (const std::int64_t input : candidates(atom, comparisons, assignment)) {
    assignment[atom] = input;
    if (search(conditions, comparisons, assignment)) return true;
  }
  assignment.erase(atom);
  return false;
}

const Solver::Solution& Solver::solveConnected(const std::vector<TermId>& conditions) {
  const auto [entry, added] = solved_.try_emplace(conditions);
  Solution& solution = entry->second;
  if (!added) return solution;
  std::set<TermId> comparisons;
  for (const TermId condition : conditions)
    visit(condition, [&](TermId id) {
      ++work_;
      if (terms_[id].kind == Kind::Less || terms_[id].kind == Kind::Equal) comparisons.insert(id);
    });
  workLimit_ = work_ + (work_ < kWorkPerRun ? kWorkPerProblem : kWorkPerProblem / 20);
  if (search(conditions, {comparisons.begin(), comparisons.end()}, solution.witness))
    solution.verdict = Verdict::Possible;
  else if (work_ > workLimit_)
    solution.verdict = Verdict::Undecided;
  return solution;
}

Verdict Solver::solve(const std::vector<TermId>& conditions, Assignment* witness) {
  std::vector<TermId> parts;
  for (const TermId condition : conditions) terms_.conjuncts(condition, parts);
  std::unordered_set<TermId> seen;
  std::erase_if(parts, [&](TermId part) { return !seen.insert(part).second; });
  for (const TermId part : parts)
    if (terms_.isFalse(part) || (terms_[part].kind == Kind::Not && seen.contains(terms_[part].a)))
      return Verdict::NoWitness;

  // Conditions that share no input are solved apart.
  std::vector<std::size_t> leader(parts.size());
  std::iota(leader.begin(), leader.end(), std::size_t{0});
  const auto find = [&](std::size_t index) {
    while (leader[index] != index) index = leader[index] = leader[leader[index]];
    return index;
  };
  std::unordered_map<TermId, std::size_t> firstUse;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const TermId atom : atomsOf(parts[i])) {
      const std::size_t other = find(firstUse.try_emplace(atom, i).first->second);
      const std::size_t own = find(i);
      leader[std::max(own, other)] = std::min(own, other);
    }
  }
  std::map<std::size_t, std::vector<TermId>> groups;
  for (std::size_t i = 0; i < parts.size(); ++i) groups[find(i)].push_back(parts[i]);

  Verdict verdict = Verdict::Possible;
  for (const auto& [first, group] : groups) {
    const Solution& solution = solveConnected(group);
    if (solution.verdict == Verdict::NoWitness) return Verdict::NoWitness;
    if (solution.verdict == Verdict::Undecided)
      verdict = Verdict::Undecided;
    else if (witness != nullptr)
      witness->insert(solution.witness.begin(), solution.witness.end());
  }
  return verdict;
}

Verdict Solver::solveLoosely(TermId condition) {
  for (const bool leftFirst : {true, false})
    if (Justification(terms_, leftFirst).make(condition, true)) return Verdict::Possible;
  std::unordered_map<TermId, TermId> flags;
  std::unordered_set<TermId> seen;
  for (std::vector<TermId> work{condition}; !work.empty();) {
    const Term term = terms_[work.back()];
    work.pop_back();
    if (!seen.insert(term.plain).second) continue;
    if (term.kind == Kind::And || term.kind == Kind::Not)
      work.insert(work.end(), {term.a, term.kind == Kind::And ? term.b : term.a});
    else if (term.kind != Kind::Constant)
      flags[term.plain] = terms_.apply(terms_.key("?"), term.plain, Type::Bool);
  }
  return solve({terms_.rewrite(condition, flags)});
}

std::optional<std::int64_t> Solver::maximize(TermId goal, TermId condition, const std::vector<Range>& ranges,
                                             Assignment& at, bool unbounded) {
  const auto score = [&]() -> std::optional<std::int64_t> {
    return evaluate(condition, at, unbounded) == 1 ? value(terms_.plain(goal)) : std::nullopt;
  };
  // Conditions such as `thread > 0` fail at the origin, so a few other starts are tried.
  std::optional<std::int64_t> best;
  for (int start = 0; start < 3 && !best; ++start) {
    for (const Range& range : ranges)
      at[range.atom] = start == 2 ? range.highest : std::min<std::int64_t>(start, range.highest);
    best = score();
  }
  for (const Range& range : ranges) {
    if (!best) break;
    std::int64_t good = at[range.atom];
    std::int64_t bad = range.highest + 1;
    for (std::int64_t next = range.highest; next > good; next = good + ((bad - good) / 2)) {
      at[range.atom] = next;
      const auto result = score();
      const bool better = result && best && *result >= *best;
      (better ? good : bad) = next;
      if (better) best = result;
    }
    // Bisection misses the last thread that passes a test such as `thread % 32 == 0`.
    for (std::int64_t step = 2; step <= 32 && good < range.highest / step * step; step *= 2) {
      at[range.atom] = range.highest / step * step;
      const auto result = score();
      if (!result || !best || *result < *best) continue;
      good = at[range.atom];
      best = result;
    }
    at[range.atom] = good;
  }
  return best;
}

} // namespace warplint::flow

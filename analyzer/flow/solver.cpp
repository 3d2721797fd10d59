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
constexpr unsigned kMostHalvings = 4;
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

template <typename Action> void Solver::visit(std::vector<TermId> work, Action action) {
  visited_.resize(std::max(visited_.size(), terms_.size()));
  ++visit_;
  while (!work.empty()) {
    const TermId id = work.back();
    work.pop_back();
    if (id == kNoTerm || std::exchange(visited_[id], visit_) == visit_) continue;
    action(id);
    const Term& term = terms_[id];
    if (term.kind >= Kind::Constant) continue;
    for (const TermId part : {term.c, term.b, term.a})
      if (part != kNoTerm) work.push_back(part);
  }
}

const std::vector<TermId>& Solver::atomsOf(TermId term) {
  const auto [entry, added] = atoms_.try_emplace(terms_.plain(term));
  std::vector<TermId>& atoms = entry->second;
  if (added)
    visit({entry->first}, [&](TermId id) {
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

const std::vector<TermId>& Solver::comparisonsOf(Problem& problem, TermId atom) {
  const auto [entry, added] = problem.byAtom.try_emplace(atom);
  if (!added || terms_[atom].type == Type::Bool) return entry->second;
  if (problem.comparisons.empty()) {
    visit(problem.conditions, [&](TermId id) {
      if (terms_[id].kind == Kind::Less || terms_[id].kind == Kind::Equal) problem.comparisons.push_back(id);
    });
    std::ranges::sort(problem.comparisons);
  }
  work_ += problem.comparisons.size();
  for (const TermId comparison : problem.comparisons)
    if (const std::vector<TermId>& atoms = atomsOf(comparison); std::ranges::find(atoms, atom) != atoms.end())
      entry->second.push_back(comparison);
  return entry->second;
}

std::vector<std::int64_t> Solver::candidates(TermId atom, const std::vector<TermId>& affected, Assignment& assignment) {
  const Type type = terms_[atom].type;
  if (type == Type::Bool) return {1, 0};
  std::vector<std::int64_t> found{1, 0};
  for (const TermId comparison : affected) addBoundary(atom, comparison, assignment, found);
  found.insert(found.end(),
               {2, 3, 32, 1024, 4, 5, 6, 7, 33, 256, 4096, 1025, 65536, 65537, 1 << 20, kLargestTried, -1});

  // Values that settle every comparison alike lead to the same place.
  std::vector<std::int64_t> distinct;
  std::set<std::vector<std::int64_t>> outcomes;
  std::vector<std::int64_t> tried;
  for (const std::int64_t raw : found) {
    const std::int64_t input = convert(raw, Type::I64, type);
    if ((raw < 0 && ir::isUnsigned(type)) || std::ranges::find(tried, input) != tried.end()) continue;
    tried.push_back(input);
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

bool Solver::search(Problem& problem, Assignment& assignment) {
  if (work_ > workLimit_) return false;
  bool open = false;
  evaluate(problem.conditions.front(), assignment);
  for (const TermId condition : problem.conditions) {
    const auto result = value(condition);
    if (result == 0) return false;
    open |= !result;
  }
  const TermId atom = blocking_;
  if (!open || atom == kNoTerm) return !open;
  // Most inputs may well be 1, and working out the other candidates is the costly part.
  assignment[atom] = convert(1, Type::I64, terms_[atom].type);
  if (search(problem, assignment)) return true;
  const std::vector<std::int64_t> inputs =
      work_ > workLimit_ ? std::vector<std::int64_t>{} : candidates(atom, comparisonsOf(problem, atom), assignment);
  for (std::size_t next = 1; next < inputs.size(); ++next) {
    assignment[atom] = inputs[next];
    if (search(problem, assignment)) return true;
  }
  assignment.erase(atom);
  return false;
}

const Solver::Solution& Solver::solveConnected(const std::vector<TermId>& conditions) {
  const auto [entry, added] = solved_.try_emplace(conditions);
  Solution& solution = entry->second;
  if (!added) return solution;
  // The cases of one switch share the path to it, and what defeats the search for one defeats it for the rest.
  unsigned defeats = 0;
  for (const TermId condition : conditions) defeats = std::max(defeats, defeats_[condition]);
  const unsigned halvings = work_ < kWorkPerRun ? std::min(defeats, kMostHalvings) : kMostHalvings;
  workLimit_ = work_ + (kWorkPerProblem >> halvings);
  if (Problem problem{conditions}; search(problem, solution.witness))
    solution.verdict = Verdict::Possible;
  else if (work_ > workLimit_)
    solution.verdict = Verdict::Undecided;
  for (const TermId condition : conditions)
    defeats_[condition] = solution.verdict == Verdict::Undecided ? defeats_[condition] + 1 : 0;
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

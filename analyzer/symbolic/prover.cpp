#include "symbolic/prover.h"

#include "symbolic/budget.h"
#include "symbolic/repair.h"
#include "symbolic/search.h"
#include "symbolic/smt_script.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace warplint::symbolic {
namespace {

constexpr std::int64_t kSmall = 1 << 17;
constexpr std::size_t kReadsCompared = 12;

Answer undecided() { return Answer::unknown({GapKind::Undecided, "the prover reached its limit"}); }

Conditions joined(Conditions first, const Conditions& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool isIndexedRead(const Terms& terms, TermId atom) {
  return terms[atom].kind == Kind::Select && terms[terms[atom].b].kind != Kind::Key &&
         (ir::isInteger(terms[atom].type) || terms[atom].type == Type::Pointer);
}

std::string smallness(const SmtScript& script, Intervals& intervals) {
  std::string text;
  for (std::size_t i = 0; i < script.atoms.size(); ++i)
    if (const Interval range = intervals.of(script.atoms[i]); range.low < kSmall && range.high >= 0)
      text += fmt::format("(assert (<= 0 {} {}))\n", script.names[i], kSmall);
  return text;
}

} // namespace

Conditions Prover::flattened(const Conditions& conditions) {
  Conditions parts;
  for (const TermId condition : conditions) terms_.conjuncts(terms_.resolved(condition), parts);
  std::unordered_set<TermId> seen;
  std::erase_if(parts, [&](TermId part) { return !seen.insert(part).second; });
  return parts;
}

std::vector<Prover::Group> Prover::grouped(const Conditions& goal, const Conditions& given) {
  const Conditions parts = joined(goal, given);
  std::vector<std::size_t> leader(parts.size());
  std::iota(leader.begin(), leader.end(), std::size_t{0});
  const auto leaderOf = [&](std::size_t index) {
    while (leader[index] != index) index = leader[index] = leader[leader[index]];
    return index;
  };
  std::unordered_map<TermId, std::size_t> firstUse;
  const auto tie = [&](std::size_t part, TermId unknown) {
    const std::size_t other = leaderOf(firstUse.try_emplace(unknown, part).first->second);
    const std::size_t own = leaderOf(part);
    leader[std::max(own, other)] = std::min(own, other);
  };
  for (std::size_t i = 0; i < parts.size(); ++i)
    for (const TermId atom : evaluator_.atomsOf(parts[i])) {
      tie(i, atom);
      if (!isIndexedRead(terms_, atom) || terms_.integerOf(terms_[atom].b)) continue;
      tie(i, terms_[atom].a);
      for (const TermId inIndex : evaluator_.atomsOf(terms_[atom].b)) tie(i, inIndex);
    }
  for (std::size_t i = 0; i < parts.size(); ++i)
    for (const TermId atom : evaluator_.atomsOf(parts[i]))
      if (isIndexedRead(terms_, atom) && firstUse.contains(terms_[atom].a)) tie(i, terms_[atom].a);

  std::vector<Group> groups;
  std::vector<std::size_t> groupOf(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (leaderOf(i) == i) {
      groupOf[i] = groups.size();
      groups.emplace_back();
    }
    Group& group = groups[groupOf[leaderOf(i)]];
    (i < goal.size() ? group.goal : group.given).push_back(parts[i]);
  }
  return groups;
}

void Prover::addCongruence(Conditions& conditions) {
  std::map<TermId, std::vector<TermId>> readsOf;
  evaluator_.visit(conditions, [&](TermId id) {
    if (isIndexedRead(terms_, id)) readsOf[terms_[id].a].push_back(id);
  });
  for (const auto& [array, reads] : readsOf)
    for (std::size_t i = 1; i < std::min(reads.size(), kReadsCompared); ++i)
      for (std::size_t j = 0; j < i; ++j) {
        const TermId apart = terms_.negate(terms_.equal(terms_[reads[i]].b, terms_[reads[j]].b));
        if (!terms_.isTrue(apart)) conditions.push_back(terms_.either(apart, terms_.equal(reads[i], reads[j])));
      }
}

TermId Prover::grounded(TermId term) {
  if (!terms_.has(term, trait::kGap)) return terms_.truth(true);
  if (const auto known = grounded_.find(term); known != grounded_.end()) return known->second;
  const Term shape = terms_[term];
  if (shape.kind >= Kind::Constant) return terms_.truth(false);
  const TermId first = grounded(shape.a);
  const TermId second = grounded(shape.b);
  TermId result = terms_.both(first, second);
  if (shape.kind == Kind::Ite)
    result = terms_.both(first, terms_.plain(terms_.ite(shape.a, second, grounded(shape.c))));
  if (shape.kind == Kind::And)
    result = terms_.either(
        result, terms_.either(terms_.both(first, terms_.negate(shape.a)), terms_.both(second, terms_.negate(shape.b))));
  return grounded_[term] = result;
}

Answer Prover::askZ3(const Conditions& conditions, Intervals& intervals) {
  std::size_t size = 0;
  evaluator_.visit(conditions, [&](TermId) { ++size; });
  if (size > budget::kLargestSolverInput) return undecided();
  const SmtScript script = writeScript(terms_, intervals, conditions);
  const auto replayed = [&](const Solution& result) -> std::optional<Assignment> {
    if (result.outcome != Solution::Outcome::Satisfiable) return std::nullopt;
    Assignment values;
    for (std::size_t i = 0; i < script.atoms.size(); ++i) values[script.atoms[i]] = result.values[i];
    // The search fills in what the script left free.
    return search(terms_, evaluator_, conditions, std::move(values));
  };
  // A question that comes again in other terms costs the run nothing.
  const auto check = [&](const std::string& text) {
    const Question question = questionOf(text);
    if (const auto known = solutions_.find(question); known != solutions_.end()) return known->second;
    if (spent_ > budget::kSolverInputPerRun) return Solution{Solution::Outcome::OverLimit};
    const Solution& result = solutions_[question] = solve(text, script.names);
    spent_ += size + (result.outcome == Solution::Outcome::OverLimit ? budget::kLargestSolverInput : 0);
    return result;
  };
  const Solution result = check(script.text);
  if (result.outcome == Solution::Outcome::Unsatisfiable) return Answer::no();
  if (result.outcome == Solution::Outcome::Missing)
    return Answer::unknown({GapKind::Undecided, "lib/warplint/libz3.so is missing from this installation"});
  std::optional<Assignment> witness = replayed(result);
  // Among small values there is less that the script leaves out, and less to search.
  if (!witness) witness = replayed(check(script.text + smallness(script, intervals)));
  return witness ? Answer::yes(std::move(*witness)) : undecided();
}

Conditions Prover::coreOf(const Conditions& conditions, std::size_t goals) {
  Conditions core(conditions.begin(), conditions.begin() + static_cast<std::ptrdiff_t>(goals));
  std::unordered_set<TermId> asked;
  for (const TermId goal : core) asked.insert(evaluator_.atomsOf(goal).begin(), evaluator_.atomsOf(goal).end());
  for (const TermId each : std::span(conditions).subspan(goals))
    if (std::ranges::all_of(evaluator_.atomsOf(each), [&](TermId atom) { return asked.contains(atom); }))
      core.push_back(each);
  return core;
}

Answer Prover::decideSlowly(const Conditions& conditions, std::size_t goals, Intervals& intervals) {
  // Most of a long path has no bearing on the goal, and makes a question large and unlike any other.
  const Conditions core = goals != 0 && goals != conditions.size() ? coreOf(conditions, goals) : conditions;
  const std::optional<Answer> local =
      core.size() != conditions.size() ? std::optional(decide(core, core.size())) : std::nullopt;
  if (local && local->refuted()) return *local;
  const Assignment* start = local ? local->witness() : nullptr;
  std::optional<Assignment> witness = start != nullptr ? search(terms_, evaluator_, conditions, *start) : std::nullopt;
  if (!witness) witness = repair(terms_, evaluator_, conditions, start != nullptr ? *start : Assignment{});
  if (witness) return Answer::yes(std::move(*witness));
  return local && start == nullptr ? undecided() : askZ3(conditions, intervals);
}

const Answer& Prover::decide(Conditions conditions, std::size_t goals) {
  const auto [entry, added] = answers_.try_emplace(conditions, Known{undecided(), false});
  Known& known = entry->second;
  if (known.final || (quick_ && !added)) return known.answer;
  addCongruence(conditions);
  Intervals intervals(terms_, conditions);
  if (intervals.contradictory())
    known = {Answer::no()};
  else if (auto witness = added ? search(terms_, evaluator_, conditions) : std::nullopt)
    known = {Answer::yes(std::move(*witness))};
  else if (!quick_)
    known = {decideSlowly(conditions, goals == entry->first.size() ? conditions.size() : goals, intervals)};
  return known.answer;
}

Answer Prover::decide(const Group& group) {
  // What is left of many earlier branches says little about this one, and is slow to satisfy.
  Conditions near = group.given;
  std::erase_if(near, [&](TermId each) { return terms_[each].depth > budget::kDeepestAssumption; });
  if (group.goal.empty()) return decide(near, 0);
  const Answer& loose = decide(joined(group.goal, near), group.goal.size());
  if (!loose.found()) return loose;
  Conditions goal = group.goal;
  TermId gapped = kNoTerm;
  for (const TermId part : group.goal) {
    if (!terms_.has(part, trait::kGap)) continue;
    gapped = part;
    terms_.conjuncts(grounded(part), goal);
  }
  const Answer& strict = decide(joined(goal, group.given), goal.size());
  return strict.found() || gapped == kNoTerm ? strict : Answer::unknown(terms_.gapIn(gapped));
}

Answer Prover::find(const Conditions& goal, const Conditions& given) {
  const Conditions wanted = flattened(goal);
  if (Intervals(terms_, wanted).contradictory()) return Answer::no();
  Assignment witness;
  std::optional<Gap> gap;
  for (const Group& group : grouped(wanted, flattened(given))) {
    const Answer answer = decide(group);
    if (answer.refuted()) return answer;
    if (const Assignment* part = answer.witness()) witness.insert(part->begin(), part->end());
    if (answer.gap() != nullptr && !group.goal.empty() && !gap) gap = *answer.gap();
  }
  return gap ? Answer::unknown(std::move(*gap)) : Answer::yes(std::move(witness));
}

Answer Prover::findQuickly(const Conditions& goal, const Conditions& given) {
  quick_ = true;
  Answer answer = find(goal, given);
  quick_ = false;
  return answer;
}

void Prover::shrink(const std::vector<TermId>& inputs, const Conditions& conditions, Assignment& witness,
                    std::int64_t least) {
  Conditions parts = flattened(conditions);
  std::erase_if(parts, [&](TermId part) {
    const std::vector<TermId>& atoms = evaluator_.atomsOf(part);
    return std::ranges::find_first_of(atoms, inputs) == atoms.end();
  });
  // Without a replay of all that they touch, smaller values would be no witness.
  const auto holds = [&](const Assignment& values) {
    evaluator_.evaluate(terms_.truth(true), values);
    return std::ranges::all_of(parts, [&](TermId part) { return evaluator_.also(part).value_or(0) != 0; });
  };
  const auto cap = [&](std::span<const TermId> some, std::int64_t most) {
    Assignment values = witness;
    for (const TermId atom : some)
      if (const auto entry = values.find(atom); entry != values.end()) entry->second = std::min(entry->second, most);
    const bool works = holds(values);
    if (works) witness = std::move(values);
    return works;
  };
  const auto lower = [&](std::span<const TermId> some) {
    constexpr std::int64_t kLargest = std::int64_t{1} << 40;
    std::int64_t fails = least - 1;
    std::int64_t works = least;
    for (; !cap(some, works); works = std::max<std::int64_t>(2 * works, 1)) {
      if (works > kLargest) return;
      fails = works;
      if (cap(some, works + 1)) return;
    }
    while (works - fails > 1) {
      const std::int64_t middle = std::midpoint(fails, works);
      (cap(some, middle) ? works : fails) = middle;
    }
  };
  if (!holds(witness)) return;
  lower(inputs);
  for (std::size_t i = 0; i < inputs.size() && inputs.size() > 1; ++i) lower(std::span(inputs).subspan(i, 1));
}

std::optional<std::int64_t> Prover::maximize(TermId value, Conditions goal, const Conditions& given,
                                             Assignment& witness) {
  constexpr unsigned kMostQuestions = 48;
  std::optional<std::int64_t> best = evaluate(value, witness);
  if (!best) return std::nullopt;
  Wide ceiling = Intervals(terms_, flattened(joined(goal, given))).of(terms_.resolved(value)).high;
  ceiling = std::min<Wide>(ceiling, Wide{1} << 62);
  goal.push_back(kNoTerm);
  // The bound of the intervals is most often reached.
  for (unsigned asked = 0; *best < ceiling && asked < kMostQuestions; ++asked) {
    const auto aim = static_cast<std::int64_t>(asked == 0   ? ceiling
                                               : asked == 1 ? *best + 1
                                                            : (*best + ceiling + 1) / 2);
    goal.back() = terms_.less(terms_.constant(aim - 1), value);
    const Answer answer = find(goal, given);
    if (answer.gap() != nullptr) break;
    if (answer.refuted()) {
      ceiling = aim - 1;
    } else {
      witness = *answer.witness();
      best = evaluate(value, witness).value_or(aim);
    }
  }
  return best;
}

} // namespace warplint::symbolic

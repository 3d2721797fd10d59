// Decides conditions by looking for concrete inputs that meet them. A value is claimed only with such a witness.
#pragma once

#include "flow/terms.h"

#include <map>

namespace warplint::flow {

using Assignment = std::unordered_map<TermId, std::int64_t>;

enum class Verdict : std::uint8_t { Possible, NoWitness, Undecided };

struct Range {
  TermId atom = kNoTerm;
  std::int64_t highest = 0;
};

class Solver {
public:
  explicit Solver(Terms& terms) : terms_(terms) {}

  /// With `unbounded`, 32-bit arithmetic gives the value that its author meant, and does not wrap.
  std::optional<std::int64_t> evaluate(TermId term, const Assignment& assignment, bool unbounded = false);
  Verdict solve(const std::vector<TermId>& conditions, Assignment* witness = nullptr);
  /// The largest value found for `goal` where `condition` holds, with each range's atom from 0 up. It is always
  /// reached.
  std::optional<std::int64_t> maximize(TermId goal, TermId condition, const std::vector<Range>& ranges, Assignment& at,
                                       bool unbounded = false);
  const std::vector<TermId>& atomsOf(TermId term);
  /// As solve(), but with every comparison free to go either way. Only NoWitness is then certain.
  Verdict solveLoosely(TermId condition);

private:
  struct Solution {
    Verdict verdict = Verdict::NoWitness;
    Assignment witness;
  };
  struct Problem {
    const std::vector<TermId>& conditions;
    std::vector<TermId> comparisons; ///< Sorted; listed when the first is needed.
    std::unordered_map<TermId, std::vector<TermId>> byAtom;
  };
  struct Slot {
    std::uint32_t round = 0;
    std::optional<std::int64_t> value;
  };

  std::optional<std::int64_t> value(TermId id);
  std::optional<std::int64_t> computeValue(TermId id);
  std::optional<std::int64_t> valueAs(TermId id, Type type);
  const Solution& solveConnected(const std::vector<TermId>& conditions);
  bool search(Problem& problem, Assignment& assignment);
  const std::vector<TermId>& comparisonsOf(Problem& problem, TermId atom);
  std::vector<std::int64_t> candidates(TermId atom, const std::vector<TermId>& affected, Assignment& assignment);
  void addBoundary(TermId atom, TermId comparison, Assignment& assignment, std::vector<std::int64_t>& found);
  template <typename Action> void visit(std::vector<TermId> work, Action action);

  Terms& terms_;
  std::vector<Slot> slots_;
  std::uint32_t round_ = 0;
  std::vector<std::uint32_t> visited_; ///< For each term, the last visit that met it.
  std::uint32_t visit_ = 0;
  const Assignment* assignment_ = nullptr;
  bool unbounded_ = false;
  TermId blocking_ = kNoTerm; ///< The first atom without a value that the last evaluation met.
  std::size_t work_ = 0;
  std::size_t workLimit_ = 0;
  std::unordered_map<TermId, std::vector<TermId>> atoms_;
  std::map<std::vector<TermId>, Solution> solved_;
  std::unordered_map<TermId, unsigned> defeats_; ///< How many problems in a row with this condition were undecided.
};

} // namespace warplint::flow

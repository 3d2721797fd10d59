// Answers whether conditions can hold: by intervals, then by a quick search, and last by Z3.
#pragma once

#include "symbolic/answer.h"
#include "symbolic/solver.h"

#include <map>

namespace warplint::symbolic {

using Conditions = std::vector<TermId>;

class Prover {
public:
  explicit Prover(Terms& terms) : terms_(terms), evaluator_(terms) {}

  /// A witness meets `goal` without relying on any value that a gap made unknown. `given` is how the program came to
  /// this place: it may refute the goal and it binds the witness, but code is taken to be reachable until that is
  /// refuted, so its gaps are free. Ask only once the loops that made the terms have ended.
  Answer find(const Conditions& goal, const Conditions& given = {});
  /// As find(), but it gives up where Z3 would be needed.
  Answer findQuickly(const Conditions& goal, const Conditions& given = {});
  /// Improves a witness of `goal` to the one with the largest `value` that can be found, and returns that value.
  std::optional<std::int64_t> maximize(TermId value, Conditions goal, const Conditions& given, Assignment& witness);

  /// Makes the `inputs` of a witness small, as far as replaying the conditions allows. None goes below `least`.
  void shrink(const std::vector<TermId>& inputs, const Conditions& conditions, Assignment& witness,
              std::int64_t least = 1);

  /// So that one kind of question cannot use up what the next needs.
  void renewBudget() { spent_ = 0; }
  std::optional<std::int64_t> evaluate(TermId term, const Assignment& assignment) {
    return evaluator_.evaluate(terms_.resolved(term), assignment);
  }
  /// For many terms that are already resolved, under one assignment.
  Evaluator& evaluator() { return evaluator_; }
  /// The unknowns that the term is computed from.
  const std::vector<TermId>& atomsOf(TermId term) { return evaluator_.atomsOf(terms_.resolved(term)); }
  /// What Z3 has answered so far.
  [[nodiscard]] const std::map<Question, Solution>& solutions() const { return solutions_; }

private:
  struct Group {
    Conditions goal;
    Conditions given;
  };

  Conditions flattened(const Conditions& conditions);
  /// Conditions that share no unknown are decided apart.
  std::vector<Group> grouped(const Conditions& goal, const Conditions& given);
  /// Two reads of one array agree where their indices do.
  void addCongruence(Conditions& conditions);
  /// True where the value of the term does not depend on a gap.
  TermId grounded(TermId term);
  Answer decide(const Group& group);
  /// The first `goals` of the conditions are what is asked, and the rest how the program came there.
  const Answer& decide(Conditions conditions, std::size_t goals);
  /// The goals, and those other conditions that speak of their unknowns alone.
  Conditions coreOf(const Conditions& conditions, std::size_t goals);
  Answer decideSlowly(const Conditions& conditions, std::size_t goals, class Intervals& intervals);
  Answer askZ3(const Conditions& conditions, class Intervals& intervals);

  Terms& terms_;
  Evaluator evaluator_;
  std::map<Question, Solution> solutions_;
  std::size_t spent_ = 0;
  bool quick_ = false;
  struct Known {
    Answer answer;
    bool final = true; ///< Else Z3 has yet to be asked.
  };
  std::map<Conditions, Known> answers_;
  std::unordered_map<TermId, TermId> grounded_;
};

} // namespace warplint::symbolic

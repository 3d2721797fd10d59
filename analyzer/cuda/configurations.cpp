// Splits each execution of a launch at the branches that decide its configuration.
#include "cuda/launch_view.h"

#include "symbolic/budget.h"

#include <algorithm>

namespace warplint::cuda {
namespace {

using Values = Execution::Values;
using Decided = std::unordered_map<TermId, TermId>;

/// The block first, since it matters most.
constexpr std::array<std::size_t, 8> kOrder{3, 4, 5, 7, 6, 2, 1, 0};

/// What the executions of one run share.
struct Spent {
  std::size_t questions = 0;
  std::map<std::pair<SiteRef, std::array<TermId, 4>>, long> views; ///< By block and kernel.
};

class Splitter {
public:
  Splitter(HostView& host, const Execution& execution, Spent& spent, const std::function<void(LaunchView&)>& action)
      : host_(host), terms_(host.terms), prover_(host.memory.prover), execution_(execution), spent_(spent),
        action_(action), path_(host.memory.paths.conditions(execution.state.path)) {}

  void run(const Values& values) {
    const Answer reached = prover_.findQuickly({}, path_);
    if (reached.witness() != nullptr) split(values, *reached.witness());
  }

private:
  [[nodiscard]] TermId firstChoice(TermId value) const {
    const Term& term = terms_[value];
    if ((term.traits & trait::kChoice) == 0) return kNoTerm;
    if (term.kind != Kind::Ite) {
      const TermId inFirst = firstChoice(term.a);
      return inFirst != kNoTerm ? inFirst : firstChoice(term.b);
    }
    if (term.value == 1) return firstChoice(terms_.integerOf(term.b) ? term.c : term.b);
    // A clamp against a device's own limit takes that limit, whatever constant it is written with.
    const auto ofDevice = [&](TermId part) {
      return terms_.has(part, trait::kNoInput) && !terms_.has(part, trait::kLoop);
    };
    return ofDevice(term.a) && (ofDevice(term.b) || ofDevice(term.c)) ? kNoTerm : term.a;
  }

  /// Once an input is known, so is every other test of it: a chain of ifs on one mode takes one step a case.
  void settleChoicesOn(TermId atom, std::int64_t value, const Values& values, Decided& decided) {
    const Assignment known{{atom, value}};
    std::set<TermId> seen;
    for (std::vector<TermId> work(values.begin(), values.end()); !work.empty();) {
      const Term term = terms_[work.back()];
      work.pop_back();
      if ((term.traits & trait::kChoice) == 0 || !seen.insert(term.plain).second) continue;
      if (const auto taken = term.kind == Kind::Ite ? prover_.evaluate(term.a, known) : std::nullopt)
        decided[term.a] = terms_.truth(*taken != 0);
      work.insert(work.end(), {term.a, term.b, term.c});
    }
  }

  void descend(const Values& values, const Decided& decided, const Assignment& witness) {
    Decided memo = decided;
    Values next = values;
    for (TermId& each : next) each = terms_.rewrite(each, memo);
    decisions_.push_back(&decided);
    split(next, witness);
    decisions_.pop_back();
  }

  /// A size that only a loop's trips decide is known in each of them. The first and the largest stand for the rest.
  bool splitTrips(const Values& values) {
    const auto isTrips = [&](TermId atom) {
      return terms_[atom].kind == Kind::Symbol && terms_.has(atom, trait::kLoop);
    };
    const auto* slot = std::ranges::find_if(kOrder, [&](std::size_t each) {
      const std::vector<TermId>& atoms = prover_.atomsOf(values[each]);
      return each != Execution::kGrid && !atoms.empty() && std::ranges::all_of(atoms, isTrips);
    });
    if (slot == kOrder.end()) return false;
    const TermId size = values[*slot];
    // An input that bounds the loop would bound nothing here.
    const std::vector<TermId> trips = prover_.atomsOf(size);
    Conditions parts;
    for (const TermId each : path_) terms_.conjuncts(terms_.resolved(each), parts);
    const auto isBound = [&](TermId part) {
      const std::vector<TermId>& atoms = prover_.atomsOf(part);
      return std::ranges::find_first_of(atoms, trips) == atoms.end() || std::ranges::all_of(atoms, isTrips);
    };
    Conditions goal = choices_;
    goal.push_back(terms_.less(terms_.constant(-1), size));
    const Answer some = std::ranges::all_of(parts, isBound) ? prover_.find(goal, path_) : Answer::no();
    if (!some.found()) return false;
    Assignment largest = *some.witness();
    prover_.maximize(size, goal, path_, largest);
    for (const Assignment& witness : {*some.witness(), largest}) {
      Decided decided;
      const std::size_t count = choices_.size();
      for (const TermId atom : trips) {
        decided[atom] = terms_.constant(witness.contains(atom) ? witness.at(atom) : 0, terms_[atom].type);
        choices_.push_back(terms_.equal(atom, decided[atom]));
      }
      descend(values, decided, witness);
      choices_.resize(count);
    }
    return true;
  }

  /// A size that the path allows one value is known, as in `case 512:`.
  bool pin(const Values& values, const Assignment& witness) {
    const auto block = std::span(values).subspan(Execution::kBlock, 3);
    if (std::ranges::all_of(block, [&](TermId each) { return terms_.integerOf(each).has_value(); })) return false;
    Conditions parts;
    for (const Conditions* list : {&choices_, &path_})
      for (const TermId each : *list) terms_.conjuncts(terms_.resolved(each), parts);
    std::erase_if(parts,
                  [&](TermId each) { return terms_[each].kind != Kind::Equal || !terms_.integerOf(terms_[each].b); });
    Decided decided;
    for (const TermId each : parts) decided[terms_[each].a] = terms_.cast(terms_[each].b, terms_[terms_[each].a].type);
    Decided memo = decided;
    if (std::ranges::all_of(block, [&](TermId each) { return terms_.rewrite(each, memo) == each; })) return false;
    descend(values, decided, witness);
    return true;
  }

  void split(const Values& values, const Assignment& witness) {
    if (pin(values, witness)) return;
    TermId choice = kNoTerm;
    for (const std::size_t slot : kOrder)
      if (choice == kNoTerm) choice = firstChoice(values[slot]);
    const std::array shape{values[3], values[4], values[5], values[Execution::kKernel]};
    const bool settled = std::ranges::none_of(shape, [&](TermId each) { return firstChoice(each) != kNoTerm; });
    long& views = spent_.views[{execution_.site, shape}];
    const bool exhausted = leaves_ >= symbolic::budget::kConfigurations || deadEnds_ >= symbolic::budget::kDeadEnds ||
                           (spent_.questions > symbolic::budget::kChoicesPerRun && leaves_ + deadEnds_ > 2);
    if (choice != kNoTerm && settled && (exhausted || views >= symbolic::budget::kViewsOfOneShape)) {
      host_.gaps[execution_.site].insert({GapKind::Limit, "it has too many grids to judge each"});
    } else if (choice != kNoTerm && exhausted) {
      host_.unjudged.try_emplace(execution_.site, Gap{GapKind::Limit, "it has too many configurations to judge each"});
    } else if (choice != kNoTerm) {
      return decide(values, choice, witness);
    } else if (splitTrips(values)) {
      return;
    }
    ++leaves_;
    ++views;
    Decided decided;
    for (const Decided* each : decisions_) decided.insert(each->begin(), each->end());
    LaunchView view(host_, execution_, values, choices_, std::move(decided), witness);
    action_(view);
  }

  void decide(const Values& values, TermId choice, const Assignment& before) {
    for (const bool taken : {true, false}) {
      choices_.push_back(taken ? choice : terms_.negate(choice));
      ++spent_.questions;
      const Answer answer = prover_.findQuickly(choices_, path_);
      Decided decided{{choice, terms_.truth(taken)}};
      if (const Term test = terms_[choice];
          taken && test.kind == Kind::Equal && isAtom(terms_[test.a].kind) && terms_.integerOf(test.b))
        settleChoicesOn(test.a, terms_[test.b].value, values, decided);
      if (answer.refuted())
        ++deadEnds_;
      else
        descend(values, decided, answer.witness() != nullptr ? *answer.witness() : before);
      choices_.pop_back();
    }
  }

  HostView& host_;
  Terms& terms_;
  symbolic::Prover& prover_;
  const Execution& execution_;
  Spent& spent_;
  const std::function<void(LaunchView&)>& action_;
  Conditions path_;
  Conditions choices_;
  std::vector<const Decided*> decisions_;
  unsigned leaves_ = 0;
  unsigned deadEnds_ = 0;
};

} // namespace

void forEachLaunch(HostView& host, const std::function<bool(SiteRef)>& wanted,
                   const std::function<void(LaunchView&)>& action) {
  Terms& terms = host.terms;
  const Assignment none;
  Spent spent;
  std::map<std::pair<SiteRef, std::vector<TermId>>, std::vector<symbolic::Path>> seen;
  for (const Execution& execution : host.executions) {
    if (!wanted(execution.site)) continue;
    Values values{};
    std::ranges::transform(execution.traced, values.begin(), [&](TermId each) { return terms.resolved(each); });
    std::vector<TermId> key(values.begin(), values.end());
    std::ranges::copy_if(execution.arguments, std::back_inserter(key),
                         [&](TermId each) { return terms[each].type != Type::Float; });
    // The same number may be written in several places, and each is then one to fix.
    key.push_back(
        terms.origin(Explainer(host.memory, none, *execution.function).peel(execution.traced[Execution::kBlock]))
            .span.begin);
    key.push_back(static_cast<TermId>(execution.optIns));
    std::vector<symbolic::Path>& paths = seen[{execution.site, std::move(key)}];
    if (std::ranges::any_of(paths,
                            [&](symbolic::Path each) { return host.memory.paths.extends(execution.state.path, each); }))
      continue;
    paths.push_back(execution.state.path);
    Splitter(host, execution, spent, action).run(values);
  }
}

} // namespace warplint::cuda

#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

constexpr std::uint8_t kChosenByNoCaller = trait::kLoop | trait::kNoInput | trait::kGap;

} // namespace

bool someInputGives(LaunchView& launch, TermId value, TermId goal, std::int64_t largest) {
  Terms& terms = launch.terms;
  if (terms.integerOf(value) || terms.has(value, kChosenByNoCaller)) return false;
  // A test against a device's own limit bounds it, though that limit is unknown here.
  const std::vector<TermId> inputs = launch.inputsOf(value);
  Conditions guards;
  for (const TermId condition : launch.reached) terms.conjuncts(condition, guards);
  for (const TermId condition : guards) {
    const Term test = terms[terms[condition].kind == Kind::Not ? terms[condition].a : condition];
    if (test.kind == Kind::Less && terms.has(condition, trait::kNoInput) &&
        std::ranges::find_first_of(inputs, launch.inputsOf(condition)) != inputs.end())
      return false;
  }
  Conditions wanted{goal, terms.exact(goal)};
  for (const TermId atom : inputs) {
    wanted.push_back(terms.negate(terms.less(atom, terms.constant(0))));
    wanted.push_back(terms.less(atom, terms.constant(largest + 1)));
  }
  return launch.find(wanted).found();
}

bool isConfiguredByCaller(const LaunchView& launch) {
  const auto isField = [&](const Dimension& each) { return launch.terms[each.value].kind == Kind::Select; };
  return std::ranges::all_of(launch.grid, isField) || std::ranges::all_of(launch.block, isField);
}

bool leavesRemainder(LaunchView& launch, const Quotient& count) {
  Terms& terms = launch.terms;
  const TermId rest =
      launch.bind(terms.arithmetic(Kind::Rem, terms.bare(count.extent), terms.bare(count.divisor), Type::I64));
  return !terms.has(rest, kChosenByNoCaller) && launch.find({terms.less(terms.constant(0), rest)}).found();
}

} // namespace warplint::checks

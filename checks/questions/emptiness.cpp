#include "checks/questions/emptiness.h"

namespace warplint::checks {
namespace {

/// Sizes are not negative, and every device has at least one of whatever it counts.
bool canBeZero(LaunchView& launch, TermId size) {
  Terms& terms = launch.terms;
  symbolic::Prover& prover = launch.host.memory.prover;
  Conditions goal{terms.equal(terms.exact(size), terms.constant(0))};
  for (const TermId atom : std::vector(prover.atomsOf(size))) {
    if (!ir::isInteger(terms[atom].type)) continue;
    const bool ofDevice = terms[atom].kind == Kind::Select && terms[atom].a == launch.host.deviceProperties();
    goal.insert(goal.end(), {terms.negate(terms.less(atom, terms.constant(ofDevice ? 1 : 0))),
                             terms.less(atom, terms.constant(std::int64_t{1} << 40))});
  }
  return !prover.findQuickly(goal, launch.reached).refuted();
}

/// In a template without arguments, only the value of a local variable tells.
Emptiness::Shape shapeOf(LaunchView& launch, std::string_view written) {
  for (const auto& [name, value] : launch.locals()) {
    if (name != written) continue;
    const Term term = launch.terms.plainTerm(value);
    if (ir::isInteger(term.type)) return Emptiness::Shape::Integer;
    if (term.kind == Kind::With && launch.terms.keyName(term.b).size() == 1) return Emptiness::Shape::Dim3;
  }
  return Emptiness::Shape::Unknown;
}

} // namespace

std::optional<Emptiness> emptinessOf(LaunchView& launch, bool anyCaller) {
  Emptiness result;
  bool any = false;
  for (std::size_t which = 0; which < result.arguments.size(); ++which) {
    Emptiness::Argument& argument = result.arguments[which];
    const ir::Site& site = *launch.execution.site;
    argument.shape =
        site.shapes[which] != Emptiness::Shape::Unknown ? site.shapes[which] : shapeOf(launch, site.text[which]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Dimension& dimension = (which == 0 ? launch.grid : launch.block)[axis];
      // One that is always 0 is a fault, which the check is there to show.
      if (launch.terms.integerOf(dimension.traced) ? !anyCaller || launch.isWrittenInPlace(dimension)
                                                   : !anyCaller && !canBeZero(launch, dimension.value))
        continue;
      any = argument.mayBeZero[axis] = true;
      Explainer explainer = launch.explainer();
      if (const auto count = explainer.quotient(dimension.traced); count && count->roundsUp && !count->adjusted &&
                                                                   launch.terms.integerOf(count->divisor) > 0 &&
                                                                   !launch.terms.has(dimension.traced, trait::kNoInput))
        argument.extents[axis] = explainer.nameOf(count->extent);
    }
  }
  return any ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace warplint::checks

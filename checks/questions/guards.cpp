#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

/// The thread's position and the counts of trips that a term is computed from.
std::vector<TermId> movingAtoms(LaunchView& launch, TermId term) {
  const Terms& terms = launch.terms;
  std::vector<TermId> atoms = launch.host.memory.prover.atomsOf(launch.bind(term));
  std::erase_if(atoms, [&](TermId atom) {
    return terms[atom].kind != Kind::Builtin && (terms[atom].kind != Kind::Symbol || !terms.has(atom, trait::kLoop));
  });
  return atoms;
}

bool entersLoop(const LaunchView& launch, TermId test) {
  return std::ranges::any_of(launch.trace->loops, [&](const cuda::Loop& loop) {
    Conditions parts;
    launch.terms.conjuncts(loop.summary.entered, parts);
    return std::ranges::count(parts, test) != 0;
  });
}

} // namespace

std::vector<Bound> boundsIn(Terms& terms, TermId guard) {
  Conditions parts;
  terms.conjuncts(guard, parts);
  std::vector<Bound> bounds;
  for (const TermId part : parts) {
    const Term test = terms[part];
    const Term opposite = terms[test.a];
    if (test.kind == Kind::Less)
      bounds.push_back({test.a, test.b});
    else if (test.kind == Kind::Not && opposite.kind == Kind::Less)
      bounds.push_back(
          {opposite.b, terms.plain(terms.arithmetic(Kind::Add, opposite.a, terms.constant(1), Type::I64))});
  }
  std::erase_if(bounds, [&](const Bound& each) {
    return terms.reads(each.limit) != 0 || (terms.reads(each.index) & cuda::kAnyPosition) == 0;
  });
  return bounds;
}

bool needsNoSpecialInput(LaunchView& launch, TermId guard, TermId index, std::span<const TermId> fixed) {
  Terms& terms = launch.terms;
  const std::vector<TermId> inIndex = index != kNoTerm ? movingAtoms(launch, index) : std::vector<TermId>{};
  const auto isIndexed = [&](TermId atom) { return std::ranges::count(inIndex, atom) != 0; };
  const auto isBlock = [&](TermId atom) { return (terms.reads(atom) & cuda::kAnyBlock) != 0; };
  const auto isThread = [&](TermId atom) { return (terms.reads(atom) & cuda::kAnyThread) != 0; };
  Conditions parts;
  terms.conjuncts(guard, parts);
  return std::ranges::all_of(parts, [&](TermId part) {
    const TermId bound = launch.bind(part);
    if (terms.isTrue(bound)) return true;
    if (terms.has(bound, trait::kData)) return index == kNoTerm && terms.reads(bound) != 0;
    if (std::ranges::includes(fixed, launch.inputsOf(part))) return true;
    const std::vector<TermId> moving = movingAtoms(launch, part);
    // The data can be long enough for a whole block.
    const bool spansBlocks = std::ranges::any_of(moving, isBlock) && std::ranges::none_of(inIndex, isBlock);
    const bool leavesIndexFree =
        std::ranges::none_of(moving, [&](TermId atom) { return isIndexed(atom) && !(spansBlocks && isThread(atom)); });
    if (moving.empty() ? entersLoop(launch, part) : leavesIndexFree) return true;
    return moving.empty() && launch.host.memory.prover.findQuickly({terms.negate(bound)}, launch.reached).refuted();
  });
}

bool stridesAlong(const LaunchView& launch, std::size_t axis) {
  return (launch.trace->reads & cuda::gridSizeBits(axis)) != 0;
}

std::uint32_t positionOf(Terms& terms, const Access& access) {
  return terms.reads(terms.resolved(access.address)) | terms.reads(terms.resolved(access.stored));
}

std::int64_t staticSharedBytes(const LaunchView& launch) {
  std::set<std::uint32_t> counted;
  std::int64_t bytes = 0;
  for (const Access& access : launch.trace->accesses)
    if (access.space == Space::Shared && !access.writes && counted.insert(access.place.object).second)
      bytes += launch.terms.integerOf(launch.objectOf(access).bytes).value_or(0);
  return bytes;
}

} // namespace warplint::checks

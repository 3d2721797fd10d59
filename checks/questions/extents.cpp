#include "checks/questions/extents.h"

namespace warplint::checks {

namespace {

/// Each mode of a kernel is meant to be used, and with a block that is always the same, none has a block of its own.
TermId withoutModes(LaunchView& launch, TermId guard) {
  Terms& terms = launch.terms;
  if (!std::ranges::all_of(launch.block,
                           [&](const Dimension& each) { return terms.integerOf(each.traced).has_value(); }))
    return guard;
  Conditions parts;
  terms.conjuncts(guard, parts);
  TermId rest = terms.truth(true);
  for (const TermId part : parts) {
    const Term test = terms[terms[part].kind == Kind::Not ? terms[part].a : part];
    const TermId mode = test.kind == Kind::Equal && terms.integerOf(test.b) ? terms.bare(test.a) : test.plain;
    if (!symbolic::isAtom(terms[mode].kind) || terms.has(mode, trait::kNoInput | trait::kLoop))
      rest = terms.both(rest, part);
  }
  return rest;
}

} // namespace

std::vector<Room> roomsOf(LaunchView& launch, const Access& access) {
  Terms& terms = launch.terms;
  std::vector<Room> rooms;
  if (access.presumed || access.space == Space::DynamicShared) return rooms;
  const std::vector<TermId>& steps = access.place.steps;
  for (const TermId step : steps) {
    const Term item = terms[step];
    // Running from the first row into the next stays inside the array, and is sometimes meant. So is a short last
    // field.
    const bool flattens =
        step != steps.front() && (terms[item.a].kind != Kind::Item || terms.integerOf(terms[item.a].b) == 0);
    if (item.kind == Kind::Item && item.c != kNoTerm &&
        (item.value == 0 || (access.space == Space::Shared && !flattens)))
      rooms.push_back({item.b, item.c});
  }
  const TermId bytes = launch.objectOf(access).bytes;
  if (bytes == kNoTerm || access.offset == kNoTerm || terms.integerOf(bytes) == 0 || steps.empty()) return rooms;
  const auto itemsIn = [&](TermId size) {
    return terms.arithmetic(Kind::Div, size, terms.constant(access.bytes), Type::I64);
  };
  const Term only = terms[steps.front()];
  const bool direct = steps.size() == 1 && only.kind == Kind::Item;
  if (!direct || rooms.empty())
    rooms.push_back({direct ? only.b : terms.plain(itemsIn(access.offset)), itemsIn(bytes),
                     cuda::fieldOf(terms, access.place) == kNoTerm});
  return rooms;
}

std::optional<Overrun> findOverrun(LaunchView& launch, const Access& access, const Room& room) {
  Terms& terms = launch.terms;
  const std::int64_t length = launch.numberOf(room.length).value_or(0);
  if (length <= 0 || launch.numberOf(terms.exact(room.length)) != length || launch.hasInputs(room.index))
    return std::nullopt;
  const TermId index = terms.exact(launch.bind(room.index));
  for (const bool before : {false, true}) {
    if (before && !room.hasStart) break;
    const TermId distance =
        before ? terms.plain(terms.arithmetic(Kind::Sub, terms.constant(0), index, Type::I64)) : index;
    // Unsigned arithmetic that wraps on the way may well come back.
    const Conditions goal{
        access.guard, terms.less(terms.constant(before ? 0 : length - 1), distance),
        terms.either(terms.less(room.index, terms.constant(0)), terms.less(terms.constant(length - 1), room.index))};
    const Answer answer = launch.findThreadQuickly(goal);
    if (answer.witness() == nullptr) continue;
    if (!needsNoSpecialInput(launch, access.space == Space::Shared ? withoutModes(launch, access.guard) : access.guard,
                             index))
      return std::nullopt;
    Assignment witness = *answer.witness();
    const std::int64_t furthest = launch.largest(distance, goal, witness).value_or(before ? 1 : length);
    return Overrun{before ? -furthest : furthest, length};
  }
  return std::nullopt;
}

} // namespace warplint::checks

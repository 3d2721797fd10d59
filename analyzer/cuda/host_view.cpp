#include "cuda/host_view.h"

#include "symbolic/budget.h"
#include "symbolic/intervals.h"

#include <algorithm>
#include <limits>

namespace warplint::cuda {

TermId fieldOf(const Terms& terms, const Place& place) {
  const auto step = std::ranges::find(place.steps, Kind::FieldOf, [&](TermId each) { return terms[each].kind; });
  return step != place.steps.end() ? terms[*step].b : kNoTerm;
}

std::vector<WorkId> HostView::listed(const Moment& moment, Ledger ledger) const {
  return memory.maps.differences(ledgerOf(moment.state, ledger), 0);
}

Answer HostView::stillOwed(const Moment& moment, Ledger ledger, WorkId id, Conditions given) {
  const TermId owed = memory.maps.find(ledgerOf(moment.state, ledger), id);
  if (owed == kNoTerm) return Answer::no();
  if (firstAsked_ == 0) firstAsked_ = terms.size();
  if (terms.size() - firstAsked_ > symbolic::budget::kTermsOfDuties)
    return Answer::unknown({GapKind::Limit, "the paths from it to the end of the program are too many to follow"});
  const Work::Duty duty = work[id].duty(ledger);
  std::ranges::copy(memory.paths.conditions(moment.state.path), std::back_inserter(given));
  // How the work came to be done is given; only how it came to be owed still needs a witness.
  Conditions done;
  for (const TermId each : memory.paths.conditions(work[id].state.path)) terms.conjuncts(each, done);
  given.insert(given.end(), done.begin(), done.end());
  const auto ask = [&](bool doubtful) {
    std::unordered_map<TermId, TermId> known;
    if (duty.doubt != kNoTerm) known[duty.doubt] = terms.truth(doubtful);
    for (const TermId each : done)
      known[terms[each].kind == Kind::Not ? terms[each].a : each] = terms.truth(terms[each].kind != Kind::Not);
    const TermId rest = terms.rewrite(owed, known);
    if (duty.metAt != 0) return memory.prover.find({rest}, given);
    // Nothing ever met it, so this only asks whether the place is reached.
    Conditions all = given;
    all.push_back(rest);
    return memory.prover.findQuickly({}, all);
  };
  Answer sure = ask(false);
  if (sure.found() || duty.doubt == kNoTerm) return sure;
  return ask(true).refuted() ? Answer::no() : Answer::unknown(terms.gapIn(duty.doubt));
}

bool HostView::overlap(const Footprint& written, const Footprint& read, const State& state, bool byHost) {
  if (!written.writes || written.object != read.object) return false;
  if (written.field != kNoTerm && read.field != kNoTerm && written.field != read.field) return false;
  const TermId start = terms.resolved(written.start);
  const TermId at = terms.resolved(read.start);
  if (terms.same(start, at)) return true;
  const bool fromZero = terms.integerOf(start) == 0;
  const bool numbers = terms.integerOf(start) && terms.integerOf(at) && terms.integerOf(written.end);
  if (!numbers && !(fromZero && byHost)) return false;
  const TermId last = read.end != kNoTerm ? terms.arithmetic(Kind::Sub, read.end, terms.constant(1), Type::I64) : at;
  Conditions meets{terms.negate(terms.less(last, start))};
  if (written.end != kNoTerm) meets.push_back(terms.less(at, written.end));
  return memory.prover.find(meets, memory.paths.conditions(state.path)).found();
}

const std::vector<Footprint>& HostView::footprintsOf(WorkId id) {
  Work& item = work[id];
  if (item.trace == nullptr || !item.footprints.empty()) return item.footprints;
  std::unordered_map<TermId, TermId> first;
  std::unordered_map<TermId, TermId> sizes;
  Conditions ranges;
  for (std::size_t axis = 0; axis < 3; ++axis)
    for (const auto& [position, size, slot] :
         {std::tuple(BuiltinKind::BlockIdx, BuiltinKind::GridDim, Execution::kGrid),
          std::tuple(BuiltinKind::ThreadIdx, BuiltinKind::BlockDim, Execution::kBlock)}) {
      const TermId extent = terms.resolved(item.execution->traced[slot + axis]);
      first[builtinTerm(terms, position, axis)] = terms.constant(0, Type::U32);
      first[builtinTerm(terms, size, axis)] = sizes[builtinTerm(terms, size, axis)] = extent;
      ranges.push_back(terms.less(builtinTerm(terms, position, axis), extent));
    }
  // Outer loops end last, and inner ones start from their variables.
  for (auto loop = item.trace->loops.rbegin(); loop != item.trace->loops.rend(); ++loop)
    for (const symbolic::LoopVariable& variable : loop->summary.variables)
      first[variable.general] = terms.rewrite(variable.start, first);

  for (const Access& access : item.trace->accesses) {
    if (access.inBlock() || access.offset == kNoTerm || terms.isFalse(terms.rewrite(access.guard, first))) continue;
    const bool visible = access.space == Space::Managed || access.space == Space::Pinned;
    Footprint footprint{access.place.object, fieldOf(terms, access.place), terms.rewrite(access.offset, first)};
    // Atomic updates from several streams agree with each other; only the host must wait for them.
    footprint.writes = access.writes && (visible || !access.atomic);
    if (footprint.writes && visible) {
      Conditions reached = ranges;
      terms.conjuncts(terms.rewrite(terms.resolved(access.guard), sizes), reached);
      const symbolic::Wide last =
          symbolic::Intervals(terms, reached).of(terms.rewrite(terms.resolved(access.offset), sizes)).high;
      if (last < std::numeric_limits<std::int32_t>::max())
        footprint.end = terms.constant(static_cast<std::int64_t>(last) + access.bytes);
    }
    item.footprints.push_back(footprint);
  }
  return item.footprints;
}

TermId HostView::deviceProperties() {
  return terms.make({.kind = Kind::Symbol, .traits = trait::kNoInput, .value = -5});
}

TermId HostView::deviceProperty(std::string_view name, Type type) {
  return terms.select(deviceProperties(), terms.key(name), type);
}

void HostView::leaveGap(SiteRef site, const Answer& answer) {
  if (answer.gap() != nullptr && site.unit != nullptr) gaps[site].insert(*answer.gap());
}

} // namespace warplint::cuda

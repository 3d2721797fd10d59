// What each launch is owed, a check and a wait, and how calls meet that.
#include "cuda/host_model.h"

#include <algorithm>

namespace warplint::cuda {

void HostModel::owe(Ledger ledger, WorkId work, TermId condition) {
  Maps::Map& map = ledgerOf(state(), ledger);
  map = memory_.maps.set(map, work, terms_.isFalse(condition) ? kNoTerm : condition);
}

void HostModel::discharge(Ledger ledger, Maps::Map which, TermId condition) {
  if (ledgerOf(state(), ledger) == 0) return;
  for (const auto& [work, applies] : memory_.maps.entries(which))
    if (const TermId due = owed(ledger, work)) {
      view_.work[work].duty(ledger).metAt = ++events_;
      owe(ledger, work, terms_.both(due, terms_.negate(applies == due ? condition : terms_.both(condition, applies))));
    }
}

void HostModel::doubt(Ledger ledger, WorkId work, const Cause& cause) {
  const TermId due = owed(ledger, work);
  if (due == kNoTerm) return;
  TermId& unknown = view_.work[work].duty(ledger).doubt;
  if (unknown == kNoTerm) unknown = terms_.gap(Type::Bool, cause);
  owe(ledger, work, terms_.both(due, unknown));
  // What checks it takes its error too. The two stay one term, so that a later check meets the duty with no proof.
  if (ledger == Ledger::Unchecked && owed(Ledger::ErrorStored, work) == due)
    owe(Ledger::ErrorStored, work, terms_.both(due, unknown));
}

void HostModel::doubtChecks(const Cause& cause) {
  for (const WorkId work : memory_.maps.differences(ledgerOf(state(), Ledger::ErrorStored), 0))
    doubt(Ledger::Unchecked, work, cause);
  ledgerOf(state(), Ledger::Unconfirmed) = 0;
}

void HostModel::doubtWaits(const Cause& cause) {
  for (const WorkId work : memory_.maps.differences(ledgerOf(state(), Ledger::Running), 0))
    doubt(Ledger::Running, work, cause);
}

TermId HostModel::status(Maps::Map checks) {
  if (mode_ == RunMode::Failures) return terms_.symbol(Type::I32);
  statuses_.push_back({checks, ledgerOf(state(), Ledger::Unconfirmed)});
  return terms_.make({.kind = Kind::Status,
                      .type = Type::I32,
                      .traits = trait::kStatus,
                      .value = static_cast<std::int64_t>(statuses_.size() - 1)});
}

void HostModel::settle(TermId value, TermId condition, std::set<TermId>& visited) {
  const Term term = terms_[value];
  if ((term.traits & trait::kStatus) == 0) return;
  // A part that is reached in two ways counts as used on every path, which keeps the walk short.
  const bool again = !visited.insert(value).second;
  if (again && !visited.insert(~value).second) return;
  if (again) condition = terms_.truth(true);
  if (term.kind == Kind::Status) {
    const Status status = statuses_[static_cast<std::size_t>(term.value)];
    for (const Ledger ledger : {Ledger::Unchecked, Ledger::ErrorStored}) discharge(ledger, status.checks, condition);
    discharge(Ledger::Unconfirmed, status.confirms, condition);
  } else if (term.kind == Kind::Ite) {
    settle(term.b, terms_.both(condition, term.a), visited);
    settle(term.c, terms_.both(condition, terms_.negate(term.a)), visited);
  } else if (term.kind == Kind::And) {
    // One side counts only where the other does not decide alone.
    for (const auto& [side, other] : {std::pair(term.a, term.b), std::pair(term.b, term.a)})
      settle(side, terms_.has(other, trait::kStatus) ? condition : terms_.both(condition, other), visited);
  } else {
    for (const TermId part : {term.a, term.b, term.c}) settle(part, condition, visited);
  }
}

TermId HostModel::use(TermId value) {
  if (!terms_.has(value, trait::kStatus) || !state().alive) return value;
  std::set<TermId> visited;
  settle(terms_.plain(value), terms_.truth(true), visited);
  std::unordered_map<TermId, TermId> succeeded;
  for (const TermId part : visited)
    if (part < terms_.size() && terms_[part].kind == Kind::Status) succeeded[part] = terms_.constant(0, Type::I32);
  return terms_.rewrite(value, succeeded);
}

TermId HostModel::readLastError(const CallSite& call, bool resets) {
  const Maps::Map stored = ledgerOf(state(), Ledger::ErrorStored);
  if (resets) {
    for (const WorkId work : memory_.maps.differences(stored, 0)) view_.work[work].errorTakenAt = call.location();
    ledgerOf(state(), Ledger::ErrorStored) = 0;
  }
  return status(stored);
}

void HostModel::wait(TermId queue, const CallSite& call, bool confirmable) {
  for (const auto& [id, running] : memory_.maps.entries(ledgerOf(state(), Ledger::Running))) {
    Work& work = view_.work[id];
    const Coverage covered =
        queue == kNoTerm ? queues_.coversDevice(state(), work.ticket) : queues_.covers(state(), queue, work.ticket);
    owe(Ledger::Running, id, terms_.both(running, terms_.negate(covered.surely)));
    if (covered.maybe)
      doubt(Ledger::Running, id,
            {GapKind::UnknownQueue,
             "a wait may be for its stream or device, or for another",
             {&call.unit, call.node.span}});
    if (covered.maybe || !terms_.isFalse(covered.surely)) work.duty(Ledger::Running).metAt = ++events_;
    if (terms_.isFalse(covered.surely) || !confirmable) continue;
    if (work.isLaunch) owe(Ledger::Unconfirmed, id, terms_.both(running, covered.surely));
    work.duty(Ledger::Unconfirmed).doubt = work.duty(Ledger::Running).doubt;
    // Of the waits on different paths, one whose result is discarded is the one to point at.
    if (work.waitDiscarded && call.node.detail == 0) continue;
    work.waitedAt = call.location();
    work.waitDiscarded = call.node.detail != 0;
  }
}

bool HostModel::generalTripEnds() {
  const OpenLoop loop = loops_.back();
  bool followed = false;
  for (const Ledger ledger : {Ledger::Unchecked, Ledger::Running})
    for (const auto& [id, due] : memory_.maps.entries(ledgerOf(state(), ledger))) {
      Work& work = view_.work[id];
      if (!terms_.has(due, trait::kLoop)) continue;
      // Work that only some trips leave owed may come from a trip that is not the last.
      followed |= work.event > loop.tripEvent;
      if (work.event <= loop.tripEvent && work.duty(ledger).metAt > loop.tripEvent)
        doubt(ledger, id, {GapKind::WidenedLoop, "only some trips of a loop check it or wait for it", {}});
    }
  return followed;
}

/// A loop over streams or devices is taken to have trips for those that were used.
void HostModel::loopEnds(const symbolic::LoopSummary& summary) {
  const OpenLoop loop = loops_.back();
  loops_.pop_back();
  if (!state().alive || summary.condition == kNoTerm || events_ == loop.firstEvent) return;
  for (const WorkId id : memory_.maps.differences(ledgerOf(state(), Ledger::Running), 0))
    if (Work& work = view_.work[id];
        work.event <= loop.firstEvent && work.duty(Ledger::Running).metAt > loop.firstEvent)
      doubt(Ledger::Running, id,
            {GapKind::WidenedLoop, "only some trips of a loop check it or wait for it", summary.cause.origin});
}

} // namespace warplint::cuda

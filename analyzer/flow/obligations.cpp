#include "flow/host_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::flow {

bool HostModel::possible(TermId first, TermId second) {
  return memory_.feasible(state(), {first, second != kNoTerm ? second : first}) == Verdict::Possible;
}

Verdict HostModel::stillOwed(TermId owed, TermId success, bool untouched) {
  const Verdict verdict = memory_.feasible(state(), {owed, success});
  if (verdict != Verdict::Undecided) return verdict;
  return untouched ? Verdict::Possible : memory_.solver.solveLoosely(terms_.both(owed, success));
}

void HostModel::owe(Duty duty, WorkId work, TermId condition) {
  state().duty(duty) = memory_.maps.set(state().duty(duty), work, terms_.isFalse(condition) ? kNoTerm : condition);
}

void HostModel::discharge(Duty duty, Maps::Map which, TermId condition) {
  if (state().duty(duty) == 0) return;
  for (const auto& [work, applies] : memory_.maps.entries(which))
    if (const TermId owed = memory_.maps.find(state().duty(duty), work)) {
      work_[work].everChecked |= duty == Duty::Check;
      owe(duty, work, terms_.both(owed, terms_.negate(applies == owed ? condition : terms_.both(condition, applies))));
    }
}

TermId HostModel::status(Maps::Map checks) {
  if (mode_ == RunMode::Failures) return terms_.symbol(Type::I32);
  statuses_.push_back({checks, state().duty(Duty::Confirmation)});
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
    for (const Duty duty : {Duty::Check, Duty::DoubtfulCheck, Duty::ErrorStored})
      discharge(duty, status.checks, condition);
    discharge(Duty::Confirmation, status.confirms, condition);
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
  const Maps::Map stored = state().duty(Duty::ErrorStored);
  if (resets) {
    for (const auto& [work, condition] : memory_.maps.entries(stored)) work_[work].lastRead = call.location();
    state().duty(Duty::ErrorStored) = 0;
  }
  return status(stored);
}

void HostModel::doubtChecks(const std::string& name) {
  for (const auto& [work, stored] : memory_.maps.entries(state().duty(Duty::ErrorStored))) {
    const TermId owed = memory_.maps.find(state().duty(Duty::Check), work);
    if (owed == kNoTerm) continue;
    owe(Duty::DoubtfulCheck, work, owed);
    owe(Duty::Check, work, terms_.truth(false));
    work_[work].doubt = fmt::format(
        "'{}' may check it, but its definition was not found; if it does, list it under check-wrappers", name);
  }
}

void HostModel::wait(TermId queue, const CallSite& call, bool confirmable) {
  for (const auto& [id, pending] : memory_.maps.entries(state().duty(Duty::Wait))) {
    Work& work = work_[id];
    if (!queues_.covers(queue, work.ticket)) continue;
    owe(Duty::Wait, id, terms_.truth(false));
    if (confirmable && work.isLaunch) owe(Duty::Confirmation, id, pending);
    if (!std::exchange(work.everWaited, true)) work.waitEvent = events_;
    // Of the waits on different paths, one whose result is discarded is the one to point at.
    if (!confirmable || (work.waitDiscarded && call.node.detail == 0)) continue;
    work.waitedAt = call.location();
    work.waitDiscarded = call.node.detail != 0;
  }
}

void HostModel::noteLate(Duty duty, std::optional<Lapse> Launch::* lapse, const Location& place, const char* message) {
  for (const auto& [id, owed] : memory_.maps.entries(state().duty(duty))) {
    // A status that has been fetched may be tested later.
    if (duty == Duty::Check && memory_.maps.find(state().duty(Duty::ErrorStored), id) == kNoTerm) continue;
    if (work_[id].isLaunch && !(work_[id].site->*lapse) && possible(owed))
      work_[id].site->*lapse = Lapse{{{place, message}}};
  }
}

void HostModel::judgeChecks(const Location& place, TermId success, Ending ending) {
  const bool returns = ending == Ending::Return && !entry_->isMain();
  for (const auto& [id, owed] : memory_.maps.entries(state().duty(Duty::Check))) {
    const Work& work = work_[id];
    Launch& launch = *work.site;
    if (launch.unchecked || (work.everChecked && !launch.doubt.empty())) continue;
    const Verdict verdict = stillOwed(owed, success, !work.everChecked && work.doubt.empty());
    if (verdict == Verdict::Undecided)
      launch.doubt = "the conditions on the way to its check are too involved to follow";
    if (verdict != Verdict::Possible) continue;
    launch.unchecked.emplace();
    if (work.lastRead.valid() && memory_.maps.find(state().duty(Duty::ErrorStored), id) == kNoTerm)
      launch.unchecked->notes.push_back({work.lastRead, "this call resets the error, and its result is never used"});
    else
      launch.unchecked->notes.push_back(
          {place, returns ? fmt::format("'{}' returns here without a check, and no caller is known to make one",
                                        entry_->qualified)
                          : "the program ends here without a check"});
    if (work.waitedAt.valid() && !work.lastRead.valid())
      launch.unchecked->notes.push_back(
          {work.waitedAt, "this call does not count: it returns cudaSuccess after a refused launch"});
  }
  for (const auto& [id, owed] : memory_.maps.entries(state().duty(Duty::DoubtfulCheck)))
    if (work_[id].site->doubt.empty() && memory_.feasible(state(), {owed, success}) != Verdict::NoWitness)
      work_[id].site->doubt = work_[id].doubt;
  for (const auto& [id, owed] : memory_.maps.entries(state().duty(Duty::Confirmation)))
    if (!work_[id].site->unconfirmed && possible(owed, success))
      work_[id].site->unconfirmed =
          Lapse{{{work_[id].waitedAt, "the result of this wait is not used"}}, {work_[id].waitedAt}};
}

void HostModel::judgeExit(const Location& place, TermId success, Ending ending, std::size_t eventsBefore) {
  if (terms_.isFalse(success) || mode_ == RunMode::Failures) return;
  const bool endsProgram = entry_->isMain();
  if (endsProgram) {
    exiting_ = true;
    for (const TermId handler : std::vector<TermId>(exitHandlers_)) interpreter_.invoke(handler);
    interpreter_.runFinalizers(*entry_.unit);
    exiting_ = false;
  }
  if (!state().alive) return;
  judgeChecks(place, success, ending);
  if (settings_.sync == SyncPolicy::EveryLaunch && !endsProgram)
    noteLate(Duty::Wait, &Launch::waitedLate, place, "the function returns first");
  for (const auto& [id, pending] : memory_.maps.entries(state().duty(Duty::Wait))) {
    if (!work_[id].isLaunch) continue;
    Launch& launch = *work_[id].site;
    launch.waitLeftToCaller |= !endsProgram;
    // A wait in front of `return run();` would come too early.
    const Location exit = work_[id].event <= eventsBefore ? place : Location{};
    const bool known = launch.unwaited && std::ranges::count(launch.unwaited->exits, exit) != 0;
    if (!endsProgram || known || stillOwed(pending, success, !work_[id].everWaited) != Verdict::Possible) continue;
    if (!launch.unwaited) launch.unwaited = Lapse{{{place, "the program ends here"}}};
    launch.unwaited->exits.push_back(exit);
  }
}

} // namespace warplint::flow

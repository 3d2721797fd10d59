#include "flow/host_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::flow {
namespace {

constexpr std::size_t kMostWriters = 16;

bool seenByHost(const Object& object) {
  return object.storage == Storage::Managed || object.storage == Storage::Pinned || object.registered;
}

/// Only where they surely meet: pipelines give each stream its own part of one buffer.
bool overlaps(const Terms& terms, const Footprint& written, TermId field, TermId start) {
  if (written.field != kNoTerm && field != kNoTerm && written.field != field) return false;
  if (terms.same(written.start, start)) return true;
  const auto first = terms.integerOf(written.start);
  const auto other = terms.integerOf(start);
  return first && other && written.end && *first <= *other && *other < *written.end;
}

} // namespace

void HostModel::start(WorkId work) {
  owe(Duty::Wait, work, terms_.truth(true));
  for (const Footprint& footprint : work_[work].footprints) {
    if (!footprint.writes) continue;
    std::vector<WorkId>& writers = writers_[footprint.object];
    if (writers.empty() || writers.back() != work) writers.push_back(work);
    if (writers.size() > kMostWriters) writers.erase(writers.begin());
    hostVisibleWrites_ |= seenByHost(memory_.object(footprint.object));
  }
}

void HostModel::findRace(const Work& reader) {
  Launch& launch = *reader.site;
  for (const Footprint& read : reader.footprints) {
    const auto writers = writers_.find(read.object);
    if (launch.race || read.writes || writers == writers_.end()) continue;
    for (const WorkId id : writers->second) {
      const Work& writer = work_[id];
      const TermId pending = memory_.maps.find(state().duty(Duty::Wait), id);
      if (pending == kNoTerm || writer.everWaited || queues_.covers(reader.ticket.stream, writer.ticket)) continue;
      const bool meets = std::ranges::any_of(writer.footprints, [&](const Footprint& each) {
        return each.writes && each.object == read.object && overlaps(terms_, each, read.field, read.start);
      });
      if (!meets || !possible(pending)) continue;
      launch.race = Race{
          {{writer.location, fmt::format("this {} writes it on another stream", writer.isLaunch ? "launch" : "call")}},
          writer.function == reader.function && queues_.isDefault(reader.ticket.stream) ? writer.stream : Location{}};
    }
  }
}

void HostModel::hostReads(TermId address, bool whole, const Location& place) {
  if (!hostVisibleWrites_ || terms_.plainTerm(address).type != Type::Pointer) return;
  const Place at = memory_.place(address);
  const auto writers = writers_.find(at.object);
  if (writers == writers_.end() || !seenByHost(memory_.object(at.object))) return;
  const TermId offset = memory_.byteOffset(at);
  const auto step = std::ranges::find(at.steps, Kind::FieldOf, [&](TermId each) { return terms_[each].kind; });
  const TermId field = step != at.steps.end() ? terms_[*step].b : kNoTerm;
  for (const WorkId id : writers->second) {
    const Work& writer = work_[id];
    const TermId pending = memory_.maps.find(state().duty(Duty::Wait), id);
    if (pending == kNoTerm || writer.everWaited || writer.site == nullptr || writer.site->readEarly ||
        offset == kNoTerm)
      continue;
    const bool meets = std::ranges::any_of(writer.footprints, [&](const Footprint& each) {
      if (!each.writes || each.object != at.object) return false;
      // A kernel that starts at the beginning and whose end is unknown is taken to fill the buffer.
      const bool fills = terms_.integerOf(each.start) == 0 && (!each.end || whole || !terms_.integerOf(offset));
      return overlaps(terms_, each, field, fills ? each.start : offset);
    });
    if (!meets || !possible(pending)) continue;
    Lapse& lapse = writer.site->readEarly.emplace();
    if (!writer.isLaunch) lapse.notes.push_back({writer.location, "this copy of its results is asynchronous"});
    lapse.notes.push_back({place, "the host reads the memory here"});
    lapse.exits.push_back(writer.location);
  }
}

void HostModel::access(TermId address, TermId stored, const ir::Unit& unit, const ir::Node& node) {
  if (stored == kNoTerm && hostVisibleWrites_ && state().duty(Duty::Wait) != 0)
    hostReads(address, false, unit.locate(node.span));
}

bool HostModel::mustFollow(const CallSite& call) {
  return hostVisibleWrites_ && state().duty(Duty::Wait) != 0 &&
         std::ranges::any_of(call.arguments, [&](TermId argument) {
           return terms_.plainTerm(argument).kind == Kind::Item && writers_.contains(memory_.place(argument).object);
         });
}

TermId HostModel::readClock(const CallSite& call) {
  readings_.push_back({state().duty(Duty::Wait), static_cast<WorkId>(work_.size()), call.location(), events_++});
  const TermId reading = terms_.make({.kind = Kind::Clock,
                                      .traits = trait::kClock | trait::kNoInput,
                                      .value = static_cast<std::int64_t>(readings_.size() - 1)});
  bool stored = false;
  for (const TermId argument : call.arguments) {
    if (!isAddress(terms_.plainTerm(argument).kind) && terms_.plainTerm(argument).type != Type::Pointer) continue;
    if (!terms_.integerOf(argument) && !std::exchange(stored, true)) memory_.store(state(), argument, reading);
  }
  return stored ? terms_.constant(0, Type::I32) : terms_.apply(reading, kNoTerm, call.node.type);
}

TermId HostModel::onlyClockIn(TermId value) {
  std::set<TermId> seen;
  std::vector<TermId> work{terms_.plain(value)};
  TermId found = kNoTerm;
  while (!work.empty()) {
    const Term term = terms_[work.back()];
    work.pop_back();
    if ((term.traits & trait::kClock) == 0 || !seen.insert(term.plain).second) continue;
    if (term.kind == Kind::Clock && std::exchange(found, term.plain) != kNoTerm) return kNoTerm;
    work.insert(work.end(), {term.a, term.b, term.c});
  }
  return found;
}

void HostModel::judgeInterval(TermId later, TermId earlier) {
  later = onlyClockIn(later);
  earlier = onlyClockIn(earlier);
  if (later == kNoTerm || earlier == kNoTerm) return;
  const auto [first, last] = std::minmax({terms_[earlier].value, terms_[later].value});
  const Reading& begin = readings_[static_cast<std::size_t>(first)];
  const Reading& end = readings_[static_cast<std::size_t>(last)];
  for (WorkId id = begin.firstLater; id < end.firstLater; ++id) {
    Work& work = work_[id];
    const TermId pending = memory_.maps.find(end.pending, id);
    work.timedWhole |= pending == kNoTerm && work.everWaited && work.waitEvent <= end.event;
    const bool running = pending != kNoTerm && (!work.everWaited || work.waitEvent > end.event);
    if (running && work.isLaunch && !work.repeated && !work.site->captured && !work.timedEarly && possible(pending))
      work.timedEarly = end.location;
  }
}

/// A program that also times the work up to its end means to time the launch alone.
void HostModel::reportTimings() {
  std::set<const Launch*> deliberate;
  for (const Work& work : work_)
    if (work.timedWhole) deliberate.insert(work.site);
  for (const Work& work : work_)
    if (work.timedEarly && !deliberate.contains(work.site) && !work.site->timedEarly)
      work.site->timedEarly =
          Lapse{{{*work.timedEarly, "the clock is read here while the kernel may still be running"}}, {}};
}

void HostModel::markPending(TermId queue, bool Work::* flag) {
  for (const auto& [id, pending] : memory_.maps.entries(state().duty(Duty::Wait))) {
    if (!queues_.covers(queue, work_[id].ticket)) continue;
    if (!work_[id].everWaited) work_[id].waitEvent = events_;
    work_[id].*flag = true;
  }
}

} // namespace warplint::flow

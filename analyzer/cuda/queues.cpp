#include "cuda/queues.h"

namespace warplint::cuda {
namespace {

bool isChoiceOfNumbers(const Terms& terms, TermId id, unsigned depth = 0) {
  const Term& term = terms[id];
  return term.kind == Kind::Constant ||
         (term.kind == Kind::Ite && depth < 4 && isChoiceOfNumbers(terms, term.b, depth + 1) &&
          isChoiceOfNumbers(terms, term.c, depth + 1));
}

} // namespace

TermId Queues::createHandle() {
  return terms_.make({.kind = Kind::Handle, .type = Type::Pointer, .value = ++handles_});
}

TermId Queues::createStream(const State& state, bool blocking) {
  const TermId handle = createHandle();
  streams_[handle] = {device(state), blocking};
  return handle;
}

TermId Queues::defaultStream(TermId device, bool perThread) {
  const auto [entry, added] = defaults_.try_emplace({device, perThread}, kNoTerm);
  if (added) streams_[entry->second = createHandle()] = {device, perThread, true};
  return entry->second;
}

TermId Queues::resolve(const State& state, TermId value, bool perThreadDefault) {
  constexpr std::int64_t kPerThreadHandle = 2;
  const auto number = terms_.plainTerm(value).kind == Kind::Zero ? 0 : terms_.integerOf(value);
  if (!number) return terms_.plain(value);
  return defaultStream(device(state), *number == kPerThreadHandle || (*number == 0 && perThreadDefault));
}

TermId Queues::context(const State& state, TermId key) {
  const TermId value = memory_.maps.find(ledgerOf(state, Ledger::Context), key);
  return value != kNoTerm ? value : terms_.constant(0, Type::I32);
}

void Queues::setContext(State& state, TermId key, TermId value) {
  Maps::Map& context = ledgerOf(state, Ledger::Context);
  context = memory_.maps.set(context, key, terms_.integerOf(value) == 0 ? kNoTerm : terms_.plain(value));
}

std::uint32_t Queues::slot(TermId queue, TermId stream) {
  const auto [entry, added] = slots_[queue].try_emplace(stream, slotCount_);
  slotCount_ += added ? 1 : 0;
  return entry->second;
}

TermId Queues::seen(const State& state, TermId queue, TermId stream) {
  const auto own = slots_.find(queue);
  const bool known = own != slots_.end() && own->second.contains(stream);
  const TermId ticket = known ? memory_.maps.find(ledgerOf(state, Ledger::Order), own->second.at(stream)) : kNoTerm;
  return ticket != kNoTerm ? ticket : terms_.constant(0);
}

void Queues::order(State& state, TermId from, TermId to) {
  if (from == to) return;
  if (!isKnown(from) || !isKnown(to)) blur();
  if (!changedAt_.contains(from) || terms_.integerOf(seen(state, to, from)) >= changedAt_[from]) return;
  Maps::Map& clocks = ledgerOf(state, Ledger::Order);
  for (const auto& [stream, ignored] : std::map(slots_[from])) {
    const TermId theirs = seen(state, from, stream);
    const TermId ours = seen(state, to, stream);
    if (stream == to || theirs == ours || terms_.integerOf(theirs) == 0) continue;
    const bool latest = terms_.integerOf(ours) == 0 || terms_.integerOf(theirs) >= changedAt_[stream];
    clocks = memory_.maps.set(clocks, slot(to, stream),
                              latest ? theirs : terms_.plain(terms_.arithmetic(Kind::Max, ours, theirs, Type::I64)));
  }
  clocks = memory_.maps.set(clocks, slot(to, from), terms_.constant(tickets_));
  changedAt_[to] = ++tickets_;
}

void Queues::record(State& state, TermId stream, TermId event) {
  enqueue(state, stream);
  Maps::Map& clocks = ledgerOf(state, Ledger::Order);
  for (const auto& [earlier, index] : slots_[event]) clocks = memory_.maps.set(clocks, index, kNoTerm);
  order(state, stream, event);
}

Ticket Queues::enqueue(State& state, TermId stream) {
  const auto found = streams_.find(stream);
  const Stream own = found != streams_.end() ? found->second : Stream{device(state)};
  if (own.blocking) {
    order(state, defaultStream(own.device, false), stream);
  } else if (own.isDefault) {
    for (const auto& [other, traits] : streams_)
      if (traits.blocking && traits.device == own.device) order(state, other, stream);
  }
  return {stream, own.device, changedAt_[stream] = ++tickets_};
}

bool Queues::isBlurred(const Ticket& work, std::optional<std::int64_t> now) const {
  const auto next = blurs_.lower_bound(work.number);
  return next != blurs_.end() && (!now || *next < *now);
}

Coverage Queues::covers(const State& state, TermId queue, const Ticket& work, std::optional<std::int64_t> now) {
  if (queue == work.stream) return {terms_.truth(true)};
  const TermId ordered = terms_.negate(terms_.less(seen(state, queue, work.stream), terms_.constant(work.number)));
  const auto own = streams_.find(queue);
  const bool sameDeviceUnknown = own != streams_.end() && own->second.device != work.device &&
                                 !(terms_.integerOf(own->second.device) && terms_.integerOf(work.device));
  return {ordered, !isKnown(queue) || !isKnown(work.stream) || sameDeviceUnknown || isBlurred(work, now)};
}

bool Queues::areApart(TermId queue, const Ticket& work, std::int64_t now) {
  const bool mixed =
      (queue == currentStream() && isDefault(work.stream)) || (isDefault(queue) && work.stream == currentStream());
  return mixed && !isBlurred(work, now);
}

Coverage Queues::coversDevice(const State& state, const Ticket& work) {
  const TermId current = device(state);
  const TermId same = terms_.equal(current, work.device);
  if (terms_.isTrue(same)) return {same};
  // Work on another device may be ordered before some on this one.
  TermId surely = isChoiceOfNumbers(terms_, current) && isChoiceOfNumbers(terms_, work.device) ? same : kNoTerm;
  if (surely == kNoTerm) return {terms_.truth(false), true};
  for (const auto& [stream, traits] : streams_)
    if (traits.device == current) surely = terms_.either(surely, covers(state, stream, work).surely);
  return {surely, !isKnown(work.stream) || isBlurred(work)};
}

} // namespace warplint::cuda

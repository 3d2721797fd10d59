#include "flow/queues.h"

#include <algorithm>

namespace warplint::flow {

TermId Queues::create(bool blocking) {
  const TermId handle = terms_.make({.kind = Kind::Handle, .type = Type::Pointer, .value = ++handles_});
  if (blocking) blocking_.insert(handle);
  return handle;
}

TermId Queues::resolve(TermId value, bool perThreadDefault) const {
  constexpr std::int64_t kPerThreadHandle = 2;
  if (const auto number = terms_.integerOf(value))
    return *number == kPerThreadHandle || (*number == 0 && perThreadDefault) ? perThread_ : legacy_;
  return terms_.plainTerm(value).kind == Kind::Handle ? terms_.plain(value) : kNoTerm;
}

void Queues::order(TermId from, TermId to) {
  if (from == to && from != kNoTerm) return;
  // An unknown queue may have seen everything, and may be any.
  if (from == kNoTerm || to == kNoTerm) {
    clocks_[to][kNoTerm] = tickets_;
    return;
  }
  Clock& target = clocks_[to];
  for (const auto& [stream, number] : clocks_[from]) target[stream] = std::max(target[stream], number);
}

Ticket Queues::enqueue(TermId stream) {
  if (stream == legacy_)
    for (const TermId other : blocking_) order(other, legacy_);
  else if (blocking_.contains(stream))
    order(legacy_, stream);
  ++tickets_;
  if (stream != kNoTerm) clocks_[stream][stream] = tickets_;
  return {stream, tickets_};
}

bool Queues::covers(TermId queue, Ticket work) const {
  if (queue == kNoTerm || work.stream == kNoTerm) return true;
  const auto saw = [&](TermId owner, TermId stream) {
    const auto clock = clocks_.find(owner);
    if (clock == clocks_.end()) return false;
    const auto entry = clock->second.find(stream);
    return entry != clock->second.end() && entry->second >= work.number;
  };
  return saw(queue, work.stream) || saw(queue, kNoTerm) || saw(kNoTerm, kNoTerm);
}

} // namespace warplint::flow

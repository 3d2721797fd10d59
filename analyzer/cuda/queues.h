// Streams, events and the current device. The order between queues is kept as vector clocks in the state, so that an
// order which holds on one path only counts on that path only.
#pragma once

#include "cuda/ledger.h"

namespace warplint::cuda {

/// A piece of work's place in its stream. Numbers rise along every path.
struct Ticket {
  TermId stream = kNoTerm;
  TermId device = kNoTerm;
  std::int64_t number = 0;
};

/// Whether a piece of work is done once something else is.
struct Coverage {
  TermId surely = kNoTerm;
  bool maybe = false; ///< Also where that does not hold, since a stream or a device is not known.
};

class Queues {
public:
  explicit Queues(Memory& memory) : memory_(memory), terms_(memory.terms) {}

  TermId createHandle();
  /// Only blocking streams are ordered with the legacy default stream of their device.
  TermId createStream(const State& state, bool blocking);
  /// The queue that a stream or event argument stands for.
  TermId resolve(const State& state, TermId value, bool perThreadDefault);
  [[nodiscard]] bool isDefault(TermId stream) const {
    return streams_.contains(stream) && streams_.at(stream).isDefault;
  }

  /// PyTorch's, which may be any stream.
  TermId currentStream() { return terms_.apply(terms_.key("#current stream"), kNoTerm, Type::Pointer); }

  Ticket enqueue(State& state, TermId stream);
  /// The event forgets what it stood for.
  void record(State& state, TermId stream, TermId event);
  /// What `from` has seen so far comes before all that follows in `to`.
  void order(State& state, TermId from, TermId to);
  /// All work so far may have come before all that follows.
  void blur() { blurs_.insert(tickets_); }
  /// `now` is the ticket that `state` belongs to, if the run has gone on since.
  Coverage covers(const State& state, TermId queue, const Ticket& work, std::optional<std::int64_t> now = {});
  /// Whether one is PyTorch's current stream and the other the default one, which a caller can always set apart.
  bool areApart(TermId queue, const Ticket& work, std::int64_t now);
  /// Whether the work is on the current device.
  Coverage coversDevice(const State& state, const Ticket& work);

  TermId device(const State& state) { return context(state, kNoTerm); }
  void setDevice(State& state, TermId device) { setContext(state, kNoTerm, device); }
  /// The program has seen to the current device, or unseen code may have.
  void markDeviceChosen(State& state) { setContext(state, terms_.key("#chosen"), terms_.constant(1, Type::I32)); }
  bool isDeviceChosen(const State& state) { return terms_.integerOf(context(state, terms_.key("#chosen"))) != 0; }
  /// A setting of a library's handle; 0 if it was never set.
  TermId context(const State& state, TermId key);
  void setContext(State& state, TermId key, TermId value);

private:
  struct Stream {
    TermId device = kNoTerm;
    bool blocking = false;
    bool isDefault = false;
  };

  TermId defaultStream(TermId device, bool perThread);
  [[nodiscard]] bool isKnown(TermId queue) const { return terms_[queue].kind == Kind::Handle; }
  [[nodiscard]] bool isBlurred(const Ticket& work, std::optional<std::int64_t> now = {}) const;
  std::uint32_t slot(TermId queue, TermId stream);
  /// The latest ticket of `stream` that comes before the end of `queue`.
  TermId seen(const State& state, TermId queue, TermId stream);

  Memory& memory_;
  Terms& terms_;
  std::int64_t handles_ = 0;
  std::int64_t tickets_ = 0;
  std::set<std::int64_t> blurs_; ///< The latest ticket at each.
  std::map<TermId, Stream> streams_;
  std::map<std::pair<TermId, bool>, TermId> defaults_;
  std::map<TermId, std::int64_t> changedAt_;                ///< For each queue that has been used.
  std::map<TermId, std::map<TermId, std::uint32_t>> slots_; ///< By queue, then by the stream that it has seen.
  std::uint32_t slotCount_ = 0;
};

} // namespace warplint::cuda

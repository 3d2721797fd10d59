// The order that streams and events impose, as vector clocks. It takes no notice of branches: an order that holds on
// some path counts as holding, which can hide a finding but never make one.
#pragma once

#include "flow/terms.h"

#include <map>
#include <set>

namespace warplint::flow {

/// A piece of work's place in its stream. A stream of kNoTerm is unknown, and may be any.
struct Ticket {
  TermId stream = kNoTerm;
  std::uint32_t number = 0;
};

class Queues {
public:
  explicit Queues(Terms& terms) : terms_(terms), legacy_(create(true)), perThread_(create(true)) {}

  /// A stream or an event. Only blocking streams are ordered with the legacy default stream.
  TermId create(bool blocking);
  /// The handle that a value stands for; kNoTerm if it is unknown.
  [[nodiscard]] TermId resolve(TermId value, bool perThreadDefault) const;
  Ticket enqueue(TermId stream);
  /// What `from` has seen so far comes before all that follows in `to`.
  void order(TermId from, TermId to);
  /// Whether the work may be done once all of `queue` is.
  [[nodiscard]] bool covers(TermId queue, Ticket work) const;
  [[nodiscard]] bool isDefault(TermId stream) const { return stream == legacy_ || stream == perThread_; }

private:
  using Clock = std::map<TermId, std::uint32_t>;

  Terms& terms_;
  std::int64_t handles_ = 0;
  std::set<TermId> blocking_;
  TermId legacy_;
  TermId perThread_;
  std::map<TermId, Clock> clocks_;
  std::uint32_t tickets_ = 0;
};

} // namespace warplint::flow

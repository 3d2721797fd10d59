// The range of each term where some conditions hold. It refutes most questions by itself, and tells the solver where
// arithmetic can wrap.
#pragma once

#include "symbolic/terms.h"

#include <memory_resource>
#include <span>

namespace warplint::symbolic {

__extension__ using Wide = __int128;

/// In mathematical integers, both ends included.
struct Interval {
  Wide low = 0;
  Wide high = 0;

  static Interval of(Type type);
  [[nodiscard]] bool within(const Interval& other) const { return other.low <= low && high <= other.high; }
  [[nodiscard]] bool single() const { return low == high; }
  bool operator==(const Interval&) const = default;
};

/// The number that a constant of this type stands for.
Wide numberOf(std::int64_t bits, Type type);

class Intervals {
public:
  Intervals(const Terms& terms, std::span<const TermId> conditions);

  [[nodiscard]] bool contradictory() const { return contradictory_; }
  Interval of(TermId id);
  /// Of an arithmetic term or a cast, before its result is fitted to its type.
  Interval exact(TermId id);

private:
  Interval compute(TermId id);
  Interval compared(const Term& comparison);
  void assume(TermId condition, bool holds);
  void narrow(TermId id, Interval to, unsigned depth = 0);
  void exclude(TermId id, Interval value);
  [[nodiscard]] bool comparesNumbers(const Term& comparison);

  const Terms& terms_;
  std::pmr::monotonic_buffer_resource storage_; ///< Every question makes these maps anew.
  std::pmr::unordered_map<TermId, Interval> narrowed_{&storage_};
  std::pmr::unordered_map<TermId, Interval> computed_{&storage_};
  bool contradictory_ = false;
  bool changed_ = false;
};

} // namespace warplint::symbolic

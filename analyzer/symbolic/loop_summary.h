// What one general trip of a loop shows about all of them.
#pragma once

#include "symbolic/memory.h"

namespace warplint::symbolic {

/// A part of an object that one trip hands to the next.
struct LoopVariable {
  std::uint32_t object = 0;
  Keys keys;
  std::int64_t itemBytes = 0; ///< Set for a pointer that only moves; the terms below are then its index.
  TermId start = kNoTerm;     ///< Before the trips that the general one stands for.
  TermId general = kNoTerm;   ///< The placeholder for its value at the start of the general trip.
  TermId after = kNoTerm;     ///< At the end of that trip; kNoTerm if no path gets there.
  TermId step = kNoTerm;      ///< What each trip adds, if that is always the same.
};

struct LoopSummary {
  Cause cause; ///< Why it was not unrolled, and where it stands.
  std::vector<LoopVariable> variables;
  TermId entered = kNoTerm;   ///< The condition of the first trip that the general one stands for.
  TermId condition = kNoTerm; ///< Of the general trip; kNoTerm if there was none.
  TermId trips = kNoTerm;     ///< The unknown that counts those between the first and the general one.
  TermId firstNewTerm = kNoTerm;
  std::uint32_t firstNewObject = 0;
  bool leftEarly = false;
};

/// Defines the placeholders: by a closed form in the number of trips where there is one, and else as a gap.
/// `continues` are the conditions under which the general trip is followed by another. Returns a condition that holds
/// in every trip which is really made.
TermId defineVariables(Terms& terms, LoopSummary& loop, const std::vector<TermId>& continues);

} // namespace warplint::symbolic

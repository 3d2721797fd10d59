// Where the memory of an access ends, and whether a thread gets past that.
#pragma once

#include "checks/questions/guards.h"

namespace warplint::checks {

/// The length of an array, an allocation or one axis of a tensor, and the access's index into it.
struct Room {
  TermId index = kNoTerm;
  TermId length = kNoTerm;
  bool hasStart = true; ///< Index 0 is known to be the first.
};

struct Overrun {
  std::int64_t index = 0;
  std::int64_t length = 0;
};

std::vector<Room> roomsOf(LaunchView& launch, const Access& access);
/// The furthest that a thread gets outside. The launch must have numbers for the inputs of both terms.
std::optional<Overrun> findOverrun(LaunchView& launch, const Access& access, const Room& room);

} // namespace warplint::checks

// What the analysis left out. No "checked", "waited for", "dead" or "safe" rests on a gap.
#pragma once

#include "model/location.h"

#include <cstdint>
#include <string>

namespace warplint {

enum class GapKind : std::uint8_t {
  UnseenCode, ///< A function with no body in the project, a call through an unknown pointer, or inline assembly.
  UnknownKernel,
  UnlistedCall, ///< A call into a GPU library that the table of effects lacks.
  UnknownQueue, ///< A stream, event or device that may or may not be the launch's.
  WidenedLoop,
  Limit,
  Undecided, ///< The prover reached its limit.
  Unparsed,
  Inactive,
};

struct Gap {
  GapKind kind = GapKind::Limit;
  std::string reason;
  Location location; ///< Not valid() if it has no place of its own.

  auto operator<=>(const Gap&) const = default;
  auto fields() { return std::tie(kind, reason, location); }
};

} // namespace warplint

#pragma once

#include "model/location.h"

#include <cstdint>
#include <string>
#include <vector>

namespace warplint {

/// An argument after the default promotions.
struct PrintfArgument {
  enum class Class : std::uint8_t { Unknown, Signed, Unsigned, Floating, Pointer, Record };

  Class kind = Class::Unknown;
  std::uint32_t bytes = 0;
  std::string typeName;
  Location location;     ///< Not valid() inside a macro's body.
  bool compound = false; ///< A cast in front of it needs parentheses.

  auto fields() { return std::tie(kind, bytes, typeName, location, compound); }
};

/// Where a '%' of the format is spelled, if that is outside every macro's body.
struct PercentSign {
  std::uint32_t index = 0;
  Location location;

  auto fields() { return std::tie(index, location); }
};

/// A printf that can run on a device. A template gives one for each instantiation.
struct PrintfCall {
  Location location;
  std::string function;
  bool inKernel = false;
  bool damaged = false;
  std::string format;
  std::vector<PercentSign> percentSigns;
  std::vector<PrintfArgument> arguments;
  bool argumentsKnown = true; ///< False for a pack, or when the call was recovered from tokens.

  auto fields() {
    return std::tie(location, function, inKernel, damaged, format, percentSigns, arguments, argumentsKnown);
  }
};

} // namespace warplint

#pragma once

#include "model/finding.h"

#include <string>
#include <string_view>

namespace warplint::report {

/// The parameters of an ANSI colour sequence.
using Style = std::string_view;

inline constexpr Style kBold = "1";
inline constexpr Style kFaint = "2";
inline constexpr Style kRed = "1;31";
inline constexpr Style kGreen = "1;32";
inline constexpr Style kYellow = "1;33";
inline constexpr Style kBlue = "1;34";
inline constexpr Style kCyan = "1;36";

inline Style styleOf(Severity severity) {
  if (severity == Severity::Error) return kRed;
  return severity == Severity::Warning ? kYellow : kCyan;
}

inline std::string paint(bool colour, Style style, std::string_view text) {
  if (!colour || text.empty()) return std::string(text);
  return std::string("\x1b[").append(style).append("m").append(text).append("\x1b[0m");
}

} // namespace warplint::report

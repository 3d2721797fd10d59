// Which lines a fix changed, so that a launch can be found again in the fixed program.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::verify {

/// Lines [begin, end), counted from 1.
struct LineRange {
  unsigned begin = 0;
  unsigned end = 0;

  [[nodiscard]] bool holds(unsigned line) const { return line >= begin && line < end; }
  bool operator==(const LineRange&) const = default;
};

struct Hunk {
  LineRange before;
  LineRange after;
  bool touchesFormat = false; ///< It holds "printf", or a quote and a percent sign.
  unsigned launchLine = 0;    ///< The first of its original lines that spells a launch outside a macro.

  bool operator==(const Hunk&) const = default;
};

using Hunks = std::vector<Hunk>;
/// By relative path; only files that differ.
using Changes = std::map<std::string, Hunks>;

/// Blanks at either end of a line do not count.
Hunks compareTexts(std::string_view before, std::string_view after);

/// The hunk that holds the original `line`; for an unchanged line, that line alone and where it went.
Hunk follow(const Hunks& hunks, unsigned line);

} // namespace warplint::verify

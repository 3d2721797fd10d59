// Writes conditions as SMT-LIB over the integers, with wrap-around only where it can happen. What integers cannot say,
// such as floating-point arithmetic, is left free: the script then has every true solution, and perhaps more.
#pragma once

#include "symbolic/intervals.h"

#include <string>

namespace warplint::symbolic {

struct SmtScript {
  std::string text;
  std::vector<TermId> atoms;
  std::vector<std::string> names; ///< Of the atoms.
};

SmtScript writeScript(const Terms& terms, Intervals& intervals, std::span<const TermId> conditions);

} // namespace warplint::symbolic

#pragma once

#include "model/finding.h"

#include <string_view>

namespace warplint {

class RuleContext;

struct Rule {
  std::string_view name;
  Severity severity = Severity::Warning;
  bool strict = false;          ///< Off unless selected.
  std::string_view summary;     ///< One line.
  std::string_view explanation; ///< Markdown paragraphs: why it matters and when the rule stays silent.
  std::string_view fix;         ///< What the fix does, or the advice where there is none.
  std::string_view faulty;      ///< A whole file that the rule reports.
  std::string_view correct;     ///< The same file, mended.
  void (*check)(RuleContext&) = nullptr;
};

} // namespace warplint

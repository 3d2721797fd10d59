// Suppression comments, in the four forms that clang-tidy has.
#pragma once

#include "model/report.h"
#include "model/source_text.h"
#include "policy/rule_names.h"

#include <functional>
#include <string_view>

namespace warplint::policy {

/// The rule of the findings that `reportUnused` adds.
inline constexpr std::string_view kUnusedSuppression = "unused-suppression";

void suppressIf(Report& report, const std::function<bool(const Finding&)>& unwanted);

/// Takes the suppressed findings out of the report. `rulesRun` tells which suppressions had a chance to be used.
void applySuppressions(Report& report, const Sources& sources, const RuleSet& rulesRun, bool reportUnused);

/// The comment that would suppress `finding`, whose file is `source`.
Edit suppressionEdit(const Finding& finding, const SourceText& source);

} // namespace warplint::policy

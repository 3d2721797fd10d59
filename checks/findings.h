// Turns what the runs claimed into findings with their fixes.
#pragma once

#include "checks/edits/visible_text.h"
#include "checks/launch_record.h"
#include "model/settings.h"
#include "model/source_text.h"

namespace warplint::checks {

/// Sorted by place, then rule.
std::vector<Finding> findingsOf(const Records& records, const AnalysisSettings& settings, const Sources& sources,
                                ProjectIndex index);

} // namespace warplint::checks

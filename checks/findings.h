// Turns what the runs claimed into findings with their fixes.
#pragma once

#include "checks/edits/visible_text.h"
#include "checks/launch_record.h"
#include "model/settings.h"
#include "model/source_text.h"

namespace warplint::checks {

/// What the compiler says of the kernels of a unit; empty if it cannot compile that.
using ResourcesOf = std::function<const std::vector<KernelResources>&(const std::string& unit)>;

/// Sorted by place, then rule.
std::vector<Finding> findingsOf(const Records& records, const AnalysisSettings& settings, const Sources& sources,
                                ProjectIndex index, const ResourcesOf& resourcesOf);

} // namespace warplint::checks

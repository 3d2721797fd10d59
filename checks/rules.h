#pragma once

#include "model/rule.h"
#include "model/settings.h"

#include <span>
#include <string_view>

namespace warplint::checks {

/// The core rules come first.
std::span<const Rule* const> allRules();
std::vector<const Rule*> selectedRules(const AnalysisSettings& settings);

/// Null if there is no such rule.
const Rule* findRule(std::string_view name);

} // namespace warplint::checks

#pragma once

#include "model/rule.h"
#include "model/settings.h"

#include <span>
#include <string_view>

namespace warplint::checks {

/// Core rules first, then field rules, then strict ones.
std::span<const Rule* const> allRules();
std::vector<const Rule*> selectedRules(const AnalysisSettings& settings);

/// Null if there is no such rule.
const Rule* findRule(std::string_view name);

} // namespace warplint::checks

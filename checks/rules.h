#pragma once

#include "model/rule.h"
#include "model/settings.h"

#include <span>
#include <string_view>

namespace warplint {
class Sources;
struct Facts;
} // namespace warplint

namespace warplint::checks {

/// Core rules first, then field rules, then strict ones.
std::span<const Rule* const> allRules();

/// Null if there is no such rule.
const Rule* findRule(std::string_view name);

/// Runs the selected rules. The findings are sorted by place, then rule.
std::vector<Finding> runRules(const Facts& facts, const AnalysisSettings& settings, const Sources& sources);

} // namespace warplint::checks

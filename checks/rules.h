#pragma once

#include "model/rule.h"

#include <span>
#include <string_view>

namespace warplint::checks {

/// Core rules first, then field rules, then strict ones.
std::span<const Rule* const> allRules();

/// Null if there is no such rule.
const Rule* findRule(std::string_view name);

} // namespace warplint::checks

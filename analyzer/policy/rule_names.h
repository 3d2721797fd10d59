// The names by which options, settings and comments choose rules.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::policy {

using RuleSet = std::set<std::string>;

std::vector<std::string> ruleNames();

/// The items of a list that commas or white space separate.
std::vector<std::string> splitNames(std::string_view list);

/// The rules that `selector` stands for: a name, a pattern with *, "default" or "all". Empty if there is none.
/// All but "default" add everyInputOf() a strict rule.
RuleSet matchRules(std::string_view selector);

/// Likewise, but throws an Error that starts with `place` if there is none.
RuleSet requireRules(std::string_view selector, std::string_view place);

} // namespace warplint::policy

// The rules' own descriptions: `warplint explain`, the rule reference, and the help that other formats carry.
#pragma once

#include "model/rule.h"

#include <span>
#include <string>
#include <string_view>

namespace warplint::report {

std::string formatRuleList(std::span<const Rule* const> rules, bool colour);
std::string formatRule(const Rule& rule, bool colour);
/// The whole of docs/rules.md.
std::string formatRuleReference(std::span<const Rule* const> rules);
std::string formatRulesJson(std::span<const Rule* const> rules);

/// Markdown without a heading: why, the fix, and the two examples.
std::string ruleHelp(const Rule& rule);
/// Markdown that renders as `text`.
std::string markdownEscaped(std::string_view text);

} // namespace warplint::report

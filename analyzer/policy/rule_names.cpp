#include "policy/rule_names.h"

#include "checks/rules.h"
#include "model/error.h"
#include "model/settings.h"
#include "policy/suggestion.h"

#include <fmt/core.h>

#include <fnmatch.h>

#include <algorithm>

namespace warplint::policy {

std::vector<std::string> ruleNames() {
  std::vector<std::string> names;
  for (const Rule* rule : checks::allRules()) names.emplace_back(rule->name);
  return names;
}

std::vector<std::string> splitNames(std::string_view list) {
  std::vector<std::string> names;
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find_first_of(", \t\r\n"));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    if (!word.empty()) names.emplace_back(word);
  }
  return names;
}

RuleSet matchRules(std::string_view selector) {
  const std::string pattern(selector);
  RuleSet rules;
  for (const Rule* rule : checks::allRules()) {
    const std::string name(rule->name);
    const bool named = selector == "all" || selector == "ALL" || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    if (named || selector == "default") rules.insert(name);
    if (named && rule->strict) rules.insert(everyInputOf(name));
  }
  return rules;
}

RuleSet requireRules(std::string_view selector, std::string_view place) {
  RuleSet rules = matchRules(selector);
  if (rules.empty())
    throw Error(fmt::format("{}: unknown rule '{}'{}", place, selector,
                            didYouMean(selector, ruleNames(), "; `warplint explain` lists the rules")));
  return rules;
}

} // namespace warplint::policy

#include "checks/rules.h"

#include <algorithm>
#include <array>

namespace warplint::checks {

#define RULE(name) extern const Rule name;
#include "checks/rules.def"
#undef RULE

std::span<const Rule* const> allRules() {
  static constexpr std::array kRules{
#define RULE(name) &(name),
#include "checks/rules.def"
#undef RULE
  };
  return kRules;
}

std::vector<const Rule*> selectedRules(const AnalysisSettings& settings) {
  std::vector<const Rule*> rules;
  std::ranges::copy_if(allRules(), std::back_inserter(rules),
                       [&](const Rule* rule) { return settings.rules.contains(std::string(rule->name)); });
  return rules;
}

const Rule* findRule(std::string_view name) {
  const auto rules = allRules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found != rules.end() ? *found : nullptr;
}

} // namespace warplint::checks

// .warplint.yaml
#pragma once

#include "model/settings.h"
#include "policy/rule_names.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::policy {

struct RuleChoice {
  std::optional<RuleSet> select; ///< Empty to keep what was chosen before.
  RuleSet extendSelect;
  RuleSet ignore;

  [[nodiscard]] RuleSet appliedTo(const RuleSet& before) const;
};

struct PathIgnore {
  std::string pattern;
  RuleSet rules;
};

/// Paths are absolute. Patterns and flags are relative to `folder`.
struct Config {
  std::string folder; ///< Empty when there is no settings file.
  RuleChoice rules;
  std::vector<std::string> exclude;
  std::vector<std::string> include;
  std::vector<PathIgnore> perFileIgnores;
  std::vector<std::string> flags;
  std::string database;
  std::string cudaPath;
  std::string baseline;
  AnalysisSettings analysis; ///< All but its rules.
};

/// People write "./vendor" where .gitignore wants "/vendor".
std::string anchored(const std::string& pattern);

/// Throws an Error that names `shownName` and the line.
Config parseConfig(std::string bytes, const std::string& folder, std::string_view shownName);

} // namespace warplint::policy

// Which settings govern which file.
#pragma once

#include "policy/config.h"

#include <map>
#include <string>
#include <vector>

namespace warplint::policy {

struct ConfigChoice {
  std::string file;      ///< --config: it governs every file.
  bool isolated = false; ///< No settings file counts.
};

/// The names that a settings file may have in `folder`, in order.
std::vector<std::string> configCandidates(const std::string& folder);

class ConfigTree {
public:
  ConfigTree(ConfigChoice choice, std::string workingFolder)
      : choice_(std::move(choice)), workingFolder_(std::move(workingFolder)) {}

  /// The nearest settings in or above `folder`, or the defaults. The same settings have the same address.
  const Config& forFolder(const std::string& folder);
  const Config& forFile(const std::string& file);
  /// The settings that `inner` hides; null if there are none.
  const Config* around(const Config& inner);
  /// On the settings files that another in their folder hides.
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

private:
  const Config& load(const std::string& file);

  ConfigChoice choice_;
  std::string workingFolder_;
  Config defaults_;
  std::vector<std::string> notices_;
  std::map<std::string, Config> byFile_;
  std::map<std::string, const Config*> byFolder_;
};

} // namespace warplint::policy

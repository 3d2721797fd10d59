// The engine under a project's policy: settings, suppressions, baseline and changed lines.
// The command line and the editor both go through it, so they show the same findings.
#pragma once

#include "engine/engine.h"
#include "policy/baseline.h"
#include "policy/config.h"
#include "policy/config_tree.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warplint::policy {

/// What the command line says. It wins over the settings.
struct Request {
  engine::Options engine; ///< All but what the settings supply.
  RuleChoice rules;
  ConfigChoice config;
  std::vector<std::string> exclude;    ///< Patterns relative to the working folder.
  std::optional<std::string> baseline; ///< Absent to follow the settings; empty for none.
  std::string changedSince;
  bool reportUnusedSuppressions = false;
  bool foldsCauses = true;
};

/// Serves one request. It reads each settings file once, but can lint many versions of the sources.
class Linter {
public:
  Linter(engine::Engine& engine, Request request);

  /// Throws Error on bad input.
  Report lint(const Sources& sources);
  /// For these files, with suppressions but with no baseline or revision.
  Report lintUnfiltered(const Sources& sources, std::vector<std::string> files);
  /// Whether a fix may edit `file`: it belongs to a project that was linted, and is not excluded.
  bool mayEdit(const std::string& file);
  bool excluded(const std::string& file);
  /// Valid while this object is.
  Scrutiny scrutiny();

private:
  [[nodiscard]] std::string resolve(const std::string& path) const;
  [[nodiscard]] RuleSet rulesUnder(const Config& config) const;
  /// Whether it is C, C++ or CUDA, and in no repository or submodule inside the one where the run began.
  bool isOurs(const std::string& file);
  Report lintAndSuppress(const engine::Options& options, const Sources& sources);
  void lintGroup(engine::Options options, const Config& config, const Sources& sources, Report& total);
  std::vector<bool> baselined(const Report& report, const std::vector<Identity>& identities);
  /// Marks the remote findings that the last commit has too.
  std::vector<bool> olderThanChange(const Report& report, std::vector<Identity> identities);
  /// What the earlier texts give for these files, with messages included.
  std::vector<Identity> findingsIn(const Sources& earlier, std::vector<std::string> files);
  [[nodiscard]] Overlay textsAt(const std::string& revision) const;
  std::vector<bool> untouched(const Report& report, std::vector<Identity> identities, const Sources& sources);

  engine::Engine& engine_;
  Request request_;
  ConfigTree configs_;
  std::set<std::string> roots_;
  std::vector<std::string> starts_;       ///< The working folder and the named ones, once isOurs() has asked.
  std::optional<Sources> earlierSources_; ///< The texts at --changed-since.
  std::optional<std::vector<Identity>> earlierFindings_; ///< What they give.
  std::optional<std::vector<Identity>> committedFindings_;
};

} // namespace warplint::policy

// What a rule is given: the facts, the settings, and a way to report.
#pragma once

#include "checks/edits/editor.h"
#include "model/facts.h"
#include "model/gpu_limits.h"
#include "model/rule.h"
#include "model/settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace warplint {

class RuleContext {
public:
  RuleContext(const Facts& facts, const AnalysisSettings& settings, const Sources& sources)
      : facts(facts), settings(settings), editor(facts, sources) {}

  const Facts& facts;
  const AnalysisSettings& settings;
  checks::Editor editor;

  /// The reference lasts until the next report.
  Finding& report(const Launch& launch, std::string message, std::vector<Note> notes = {});
  Finding& report(const PrintfCall& call, std::string message);

  /// Calls `action` for each launch with its first configuration that `matches`.
  template <typename Matches, typename Action> void forFirst(Matches matches, Action action) {
    for (const Launch& launch : facts.launches) {
      const auto found = std::ranges::find_if(
          launch.configurations, [&](const Configuration& each) { return matches(each) && !explained(each); });
      if (found != launch.configurations.end()) action(launch, *found);
    }
  }

  void run(const Rule& rule);
  std::vector<Finding> take();

private:
  /// One cause, one finding: whatever follows from swapped arguments or a comma is left to those rules.
  [[nodiscard]] bool explained(const Configuration& configuration) const;

  const Rule* rule_ = nullptr;
  std::vector<Finding> findings_;
  std::vector<bool> damaged_;
};

/// Users search for the name that their CUDA version prints.
Note refusalNote();
std::vector<Note> notes(std::vector<Note> trace, std::initializer_list<Note> more);

} // namespace warplint

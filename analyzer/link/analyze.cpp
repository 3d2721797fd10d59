#include "link/analyze.h"

#include "checks/findings.h"
#include "link/exploration.h"

#include <algorithm>

namespace warplint::link {
namespace {

checks::ProjectIndex indexOf(Codebase& codebase) {
  return {std::bind_front(&Codebase::included, &codebase), std::bind_front(&Codebase::includers, &codebase),
          [&codebase](const std::string& function) {
            std::vector<std::string> files;
            for (const Definition& each : codebase.unitsDefining(function)) files.push_back(each.unit);
            return files;
          },
          std::bind_front(&Codebase::isDeclaredExtern, &codebase)};
}

} // namespace

Analysis analyze(Codebase& codebase, const std::vector<std::string>& files, const AnalysisSettings& settings,
                 const Sources& sources, unsigned jobs) {
  Exploration exploration(codebase, settings, sources, jobs);
  const checks::Records records = exploration.explore(files);
  Analysis analysis{.findings = checks::findingsOf(records, settings, sources, indexOf(codebase),
                                                   std::bind_front(&Codebase::resourcesOf, &codebase))};
  std::ranges::transform(records.launches, std::back_inserter(analysis.launches), summarize);
  // A plan speaks of the sources as they are, and not of those that its fixes make.
  if (settings.harnesses == Harnesses::None || !sources.overlay().empty()) return analysis;
  const auto wanted = [&](const Location& launch) {
    return settings.harnesses == Harnesses::All ||
           std::ranges::count(analysis.findings, launch, &Finding::location) != 0;
  };
  for (Harness& harness : exploration.harnesses(records.launches, wanted)) {
    const Location& launcher = harness.places.front();
    const auto first = std::ranges::find_if(analysis.launches, [&](const LaunchSummary& each) {
      return each.location.file == launcher.file && each.location.begin >= launcher.begin &&
             each.location.begin < launcher.end;
    });
    if (first != analysis.launches.end()) first->harness = std::move(harness);
  }
  return analysis;
}

} // namespace warplint::link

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
  const checks::Records records = Exploration(codebase, settings, sources, jobs).explore(files);
  Analysis analysis{.findings = checks::findingsOf(records, settings, sources, indexOf(codebase),
                                                   std::bind_front(&Codebase::resourcesOf, &codebase))};
  std::ranges::transform(records.launches, std::back_inserter(analysis.launches), summarize);
  return analysis;
}

} // namespace warplint::link

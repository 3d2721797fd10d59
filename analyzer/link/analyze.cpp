#include "link/analyze.h"

#include "checks/findings.h"
#include "link/exploration.h"

#include <algorithm>

namespace warplint::link {

Analysis analyze(Codebase& codebase, const std::vector<std::string>& files, const AnalysisSettings& settings,
                 const Sources& sources, unsigned jobs) {
  const checks::Records records = Exploration(codebase, settings, jobs).explore(files);
  Analysis analysis{.findings = checks::findingsOf(records, settings, sources)};
  std::ranges::transform(records.launches, std::back_inserter(analysis.launches), summarize);
  return analysis;
}

} // namespace warplint::link

#include "link/analyze.h"

#include "checks/rules.h"
#include "link/exploration.h"

#include <algorithm>

namespace warplint::link {

Analysis analyze(Codebase& codebase, const std::vector<std::string>& files, const AnalysisSettings& settings,
                 const Sources& sources, unsigned jobs) {
  const Facts facts = Exploration(codebase, settings, jobs).explore(files);
  Analysis analysis{.findings = checks::runRules(facts, settings, sources)};
  std::ranges::transform(facts.launches, std::back_inserter(analysis.launches), summarize);
  return analysis;
}

} // namespace warplint::link

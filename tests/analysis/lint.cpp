#include "analysis/lint.h"

#include "checks/rules.h"
#include "engine/engine.h"

#include <algorithm>
#include <filesystem>

namespace warplint::test {

AnalysisSettings rules(bool strict) {
  AnalysisSettings settings;
  for (const Rule* rule : checks::allRules()) {
    settings.rules.emplace(rule->name);
    if (strict && rule->strict) settings.rules.insert(everyInputOf(rule->name));
  }
  return settings;
}

Linted lint(const TempProject& project, const AnalysisSettings& settings, std::vector<std::string> paths) {
  const Sources sources;
  Linted result{engine::Engine().lint({.workingFolder = project.root(),
                                       .paths = std::move(paths),
                                       .cudaPath = "none",
                                       .analysis = settings,
                                       .cacheFolder = sharedCache()},
                                      sources)};
  for (const Finding& finding : result.report.findings) {
    if (finding.severity == Severity::Note) continue;
    const std::uint32_t line = sources.find(finding.location.file)->position(finding.location.begin).line;
    result.findings.push_back(std::filesystem::relative(finding.location.file, project.root()).string() + ":" +
                              std::to_string(line) + " " + finding.rule);
  }
  std::ranges::sort(result.findings);
  return result;
}

Linted lint(const std::string& code, const AnalysisSettings& settings) {
  return lint(TempProject{{"a.cu", code}}, settings);
}

std::string fixed(const std::string& code, Applicability upTo, const AnalysisSettings& settings) {
  std::vector<Edit> edits;
  for (const Finding& finding : lint(code, settings).report.findings) {
    if (!finding.fix || finding.fix->applicability > upTo) continue;
    for (const Edit& edit : finding.fix->edits)
      if (std::ranges::count(edits, edit) == 0) edits.push_back(edit);
  }
  std::ranges::stable_sort(edits, {}, &Edit::range);
  std::string result = code;
  for (; !edits.empty(); edits.pop_back())
    result.replace(edits.back().range.begin, edits.back().range.end - edits.back().range.begin, edits.back().text);
  return result;
}

} // namespace warplint::test

// Runs the engine on a temporary project.
#pragma once

#include "checks/rules.h"
#include "engine/engine.h"
#include "project/files.h"
#include "support/temp_project.h"

#include <fmt/format.h>

namespace warplint::engine {

inline Options optionsFor(const test::TempProject& folder, std::vector<std::string> paths = {}) {
  Options options;
  options.workingFolder = folder.root();
  options.paths = std::move(paths);
  options.cudaPath = "none";
  options.cacheFolder = test::sharedCache();
  options.jobs = 2;
  for (const Rule* rule : checks::allRules()) options.analysis.rules.emplace(rule->name);
  return options;
}

inline Report lint(const Options& options) { return Engine().lint(options, Sources()); }

/// The names of the files that the run had to parse, sorted.
inline std::vector<std::string> parsedBy(Options options, Engine& engine, const Overlay& overlay = {}) {
  std::set<std::string> names;
  options.progress = [&](unsigned, unsigned, const std::string& file) { names.emplace(project::nameOf(file)); };
  engine.lint(options, Sources(overlay));
  return {names.begin(), names.end()};
}

inline std::vector<std::string> parsedBy(const Options& options) {
  Engine engine;
  return parsedBy(options, engine);
}

/// "a.cu block-too-large" for each finding.
inline std::vector<std::string> findingsOf(const Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    lines.push_back(fmt::format("{} {}", project::nameOf(finding.location.file), finding.rule));
  return lines;
}

/// A kernel, and a function that launches it with `threads` and returns the status.
inline std::string launcher(std::string_view name, std::string_view threads) {
  return fmt::format("static __global__ void {0}Kernel() {{}}\n"
                     "bool {0}() {{ {0}Kernel<<<2, {1}>>>(); return cudaGetLastError() == cudaSuccess; }}\n",
                     name, threads);
}

} // namespace warplint::engine

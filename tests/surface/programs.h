// Small CUDA programs, and warplint run on them as a user would.
#pragma once

#include "support/process.h"
#include "support/temp_project.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace warplint::test {

using Words = std::vector<std::string>;

inline const std::string kKernel = "__global__ void k() {}\n";

/// Launches on line 3 with `block`, then runs `rest`.
inline std::string launcher(const std::string& block, const std::string& rest = "return cudaGetLastError();") {
  return "static " + kKernel + "int run() {\n  k<<<2, " + block + ">>>();\n  " + rest + "\n}\n";
}

inline const std::string kClean = launcher("64");
inline const std::string kTooLarge = launcher("2048");
inline const std::string kUnchecked = launcher("64", "return 0;");

inline RunResult lint(const TempProject& project, Words arguments = {}, const std::string& folder = "") {
  return runWarplint(std::move(arguments), {.folder = project.path(folder)});
}

/// "file:line rule" for each finding.
inline Words found(const TempProject& project, Words arguments = {}, const std::string& folder = "") {
  arguments.insert(arguments.begin(), {"--format", "json"});
  const RunResult result = lint(project, arguments, folder);
  if (result.status > 1) return {result.err};
  Words findings;
  const nlohmann::json report = nlohmann::json::parse(result.out);
  for (const nlohmann::json& finding : report.at("findings"))
    findings.push_back(finding.at("file").get<std::string>() + ':' + finding.at("line").dump() + ' ' +
                       finding.at("rule").get<std::string>());
  return findings;
}

inline void git(const TempProject& project, Words arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"});
  const RunResult result = run(arguments, {.folder = project.root(), .input = input});
  ASSERT_EQ(result.status, 0) << result.err;
}

inline void commitAll(const TempProject& project) {
  git(project, {"init", "-q", "-b", "main"});
  git(project, {"add", "-A"});
  git(project, {"commit", "-qm", "step"});
}

} // namespace warplint::test

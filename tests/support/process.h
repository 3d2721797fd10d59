// Runs programs as a user would.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warplint::test {

struct RunOptions {
  std::string folder;                             ///< The working folder; empty for the test's own.
  std::string input;                              ///< Standard input.
  std::map<std::string, std::string> environment; ///< Added to the test's own.
  unsigned timeoutSeconds = 600;
};

struct RunResult {
  int status = 0; ///< As a shell gives it: 128 + N for signal N, 127 if the program is missing.
  std::string out;
  std::string err;
};

/// No shell takes part. The program is searched on PATH, and XDG_CACHE_HOME points to sharedCache().
RunResult run(const std::vector<std::string>& command, const RunOptions& options = {});

/// The warplint of this build. Make the test depend on its target.
std::string warplintPath();

RunResult runWarplint(std::vector<std::string> arguments, const RunOptions& options = {});

} // namespace warplint::test

#pragma once

#include "model/report.h"
#include "model/settings.h"
#include "support/temp_project.h"

#include <string>
#include <vector>

namespace warplint::test {

struct Linted {
  Report report;
  /// "file:line rule" for each error and warning, sorted.
  std::vector<std::string> findings;
};

/// All rules; with `strict`, for every input.
AnalysisSettings rules(bool strict = false);
/// Uses the built-in declarations, so that every machine gives the same result.
Linted lint(const TempProject& project, const AnalysisSettings& settings = rules(),
            std::vector<std::string> paths = {"."});
Linted lint(const std::string& code, const AnalysisSettings& settings = rules());
/// The code with the fixes of one run applied.
std::string fixed(const std::string& code, Applicability upTo = Applicability::Safe,
                  const AnalysisSettings& settings = rules());

} // namespace warplint::test

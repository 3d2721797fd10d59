#pragma once

#include "link/codebase.h"
#include "model/report.h"
#include "model/settings.h"
#include "model/source_text.h"

namespace warplint::link {

struct Analysis {
  std::vector<Finding> findings;
  std::vector<LaunchSummary> launches;
  std::vector<FileFailure> uncompiled; ///< By the toolkit, for --resources.
};

/// Follows the launches of `files` through the project and runs the rules on them. Both lists are sorted by place.
/// Only the calling thread uses `codebase`, and no other thread is alive while it does.
Analysis analyze(Codebase& codebase, const std::vector<std::string>& files, const AnalysisSettings& settings,
                 const Sources& sources, unsigned jobs);

} // namespace warplint::link

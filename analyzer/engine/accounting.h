// Holds the analysis against the text, so that no launch is passed over in silence.
#pragma once

#include "engine/isolated_analysis.h"

namespace warplint::engine {

/// The report on `files`: the analysis, a row for each launch that it missed, and what went wrong on the way.
Report account(IsolatedAnalysis result, const std::vector<project::FileId>& files, project::Project& project,
               ProjectCodebase& codebase, const UnitLoader& loader);

/// Takes out what rests on a file whose text in `sources` is not the text that was analyzed.
void dropOutdated(Report& report, const project::IncludeGraph& graph, const Sources& sources);

} // namespace warplint::engine

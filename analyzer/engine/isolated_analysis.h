// Runs the analysis in a worker, as the parser is run: no input may take down the run or the editor's server.
#pragma once

#include "engine/project_codebase.h"
#include "link/analyze.h"

namespace warplint::engine {

struct IsolatedAnalysis {
  link::Analysis analysis;
  std::map<project::FileId, std::string> failures; ///< The files whose analysis crashed or met a limit, and why.
};

using Analyze = std::function<link::Analysis(const std::vector<project::FileId>& files, unsigned jobs)>;

/// Tries the files of a batch together, and each alone if that fails. Units that a worker loads are handed on to
/// `loader`.
IsolatedAnalysis analyzeInWorkers(const std::vector<std::vector<project::FileId>>& batches, const Options& options,
                                  UnitLoader& loader, const Analyze& analyze);

} // namespace warplint::engine

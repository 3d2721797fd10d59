// One pass of the parser over a file, on one rung of the ladder.
#pragma once

#include "frontend/error_clues.h"
#include "frontend/rung.h"
#include "model/ir.h"
#include "model/source_text.h"

#include <functional>
#include <set>
#include <string>

namespace warplint::extract {
struct ParsedUnit;
} // namespace warplint::extract

namespace warplint::frontend {

struct ParseJob {
  const ParseRequest& request;
  const Overlay& overlay;
  const std::string& headerCache;
  const Ladder& ladder;
  std::function<ir::Unit(const extract::ParsedUnit&)> lower;
  bool keepsPreamble = false;
};

struct Pass {
  ir::Unit unit;
  ErrorClues clues;
  /// The standard headers and stand-ins that project files include, as they spell them.
  std::set<std::string> libraryHeaders;
  std::set<std::string> torchStandIns;
  std::set<std::string> toolkitStandIns; ///< Of its libraries only: the runtime's is taken to be complete.
  bool needsHostPass = false;            ///< __CUDA_ARCH__ was defined, and that changed code which the host runs.
  bool fromPreamble = false;
};

Pass parse(const ParseJob& job, const Rung& rung);

/// Climbs the ladder as far as it helps. buildUnit is this with extract::lowerUnit.
ir::Unit climb(const ParseJob& job);

} // namespace warplint::frontend

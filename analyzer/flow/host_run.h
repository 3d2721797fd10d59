// Runs host code from one entry point, and reports what became of each launch on the way.
#pragma once

#include "flow/program.h"
#include "model/facts.h"
#include "model/settings.h"

namespace warplint::flow {

struct SiteRef {
  const ir::Unit* unit = nullptr;
  std::uint32_t index = 0;

  auto operator<=>(const SiteRef&) const = default;
};

struct RunResult {
  std::map<SiteRef, Launch> sites; ///< Only what running reveals; the site's own text is the linker's to add.
  std::set<FunctionRef> entered;
  bool cutShort = false;
  bool costly = false; ///< A run from a caller would be longer still, which a block size alone is not worth.
};

enum class RunMode : std::uint8_t {
  Own,      ///< For the launches of the entry's own unit. Of launchers elsewhere, only what they can do counts.
  Across,   ///< For the launches of one other unit. The rest are followed only while the run is short.
  Failures, ///< CUDA calls may fail, to reach the launches of fallback paths. Only configurations count.
};

struct RunRequest {
  FunctionRef entry;
  RunMode mode = RunMode::Own;
  const ir::Unit* focus = nullptr; ///< The unit whose launches the run is for.

  auto operator<=>(const RunRequest&) const = default;
};

RunResult runHost(const Program& program, const AnalysisSettings& settings, const RunRequest& request);

} // namespace warplint::flow

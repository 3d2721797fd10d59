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
};

enum class RunMode : std::uint8_t {
  Own,      ///< For the launches of the entry's own unit. Of launchers elsewhere, only what they can do counts.
  Across,   ///< For the launches of other units.
  Failures, ///< CUDA calls may fail, to reach the launches of fallback paths. Only configurations count.
};

RunResult runHost(const Program& program, const AnalysisSettings& settings, FunctionRef entry, RunMode mode);

} // namespace warplint::flow

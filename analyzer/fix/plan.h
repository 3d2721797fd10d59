// The hand-over to warplint-verify. docs/verifier.md describes the format.
#pragma once

#include "fix/fixer.h"
#include "model/source_text.h"

#include <string>

namespace warplint::fix {

/// The text to store as `planFile`. Its paths are relative to the project, so it works in any checkout.
std::string formatPlan(const Outcome& outcome, const Sources& original, const std::string& planFile);

} // namespace warplint::fix

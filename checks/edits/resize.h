#pragma once

#include "checks/rule_context.h"

namespace warplint::checks {

/// Nothing if the block is fine, unknown, or has no better size.
std::optional<Resize> proposeResize(LaunchView& launch);

} // namespace warplint::checks

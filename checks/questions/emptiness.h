// Which dimensions of a launch can be 0, for a fix that must not make an empty launch fatal.
#pragma once

#include "checks/rule_context.h"

namespace warplint::checks {

/// Nothing if none can. `anyCaller` if some calls were left out, which may pass other sizes.
std::optional<Emptiness> emptinessOf(LaunchView& launch, bool anyCaller);

} // namespace warplint::checks

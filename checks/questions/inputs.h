// Questions about the values that a launch gets at run time.
#pragma once

#include "checks/rule_context.h"

namespace warplint::checks {

/// Whether the inputs of `value`, none negative or above `largest`, can meet `goal`.
bool someInputGives(LaunchView& launch, TermId value, TermId goal, std::int64_t largest);

/// A dim3 that is unknown as a whole was chosen by the caller, who is the one to bound it.
bool isConfiguredByCaller(const LaunchView& launch);

/// Whether the division can leave a remainder.
bool leavesRemainder(LaunchView& launch, const Quotient& count);

} // namespace warplint::checks

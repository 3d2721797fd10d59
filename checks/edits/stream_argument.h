// Puts a launch on a stream.
#pragma once

#include "checks/launch_record.h"

namespace warplint::checks {

/// It is unsafe.
std::optional<Fix> launchOn(const Launch& launch, const std::string& stream);

} // namespace warplint::checks

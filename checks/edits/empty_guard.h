// The test under which a launch is not empty, in the words of its own grid and block.
#pragma once

#include "checks/edits/file_outline.h"
#include "checks/launch_record.h"

#include <optional>

namespace warplint::checks {

/// Empty if the launch is never empty. Nothing if it can be, and no test can be written or it cannot be skipped.
std::optional<std::string> testAgainstEmpty(const Launch& launch, const FileOutline& file);

} // namespace warplint::checks

// A file of findings that a team has accepted for now.
#pragma once

#include "policy/identity.h"

#include <string>
#include <vector>

namespace warplint::policy {

/// Throws Error if the file is missing or is no baseline.
std::vector<Identity> readBaseline(const std::string& file);

/// Records the report's findings. Entries for files that the report does not speak for stay, and a file that is no
/// baseline is never overwritten. Returns the number of entries.
std::size_t writeBaseline(const std::string& file, const Report& report, const Sources& sources);

} // namespace warplint::policy

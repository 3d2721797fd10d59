// The files that a run wrote are results, and must not be there for the next run.
#pragma once

#include "gpu/project.h"

namespace warplint::verify {

/// Replaces the trace's `wrote` lines by `file` lines, keeps each file's bytes in `store` under its hash, and puts
/// `tree`, the copy of `version`, back as it was.
std::string takeWrittenFiles(std::string_view trace, const Version& version, const fs::path& tree,
                             const fs::path& store);

} // namespace warplint::verify

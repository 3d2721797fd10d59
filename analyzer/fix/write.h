// Puts new contents on disk so that a full disk or a kill leaves the old or the new file, whole.
#pragma once

#include "fix/fixer.h"

#include <string>
#include <string_view>
#include <vector>

namespace warplint::fix {

/// Replaces or creates `file`, keeping its mode, owner and any link that leads to it. Throws Error.
void writeFile(const std::string& file, std::string_view bytes);

/// Returns the files that were left alone: those that changed meanwhile or cannot be written, and those that share a
/// fix with one of them.
std::vector<FileFailure> writeChanges(const std::vector<FileChange>& changes);

} // namespace warplint::fix

// An earlier state of the project, read from git.
#pragma once

#include "model/location.h"
#include "model/source_text.h"

#include <string>

namespace warplint::policy {

/// The earlier text of each file that differs from `revision`; a file that is new since then is empty. If the branch
/// has forked from `revision`, the fork point is meant. Throws Error if git or the revision is missing.
Overlay textsAt(const std::string& revision, const std::string& folder);

} // namespace warplint::policy

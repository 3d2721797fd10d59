#pragma once

#include "model/finding.h"
#include "model/source_text.h"

namespace warplint::policy {

/// Of four or more findings that have one cause and no fix, keeps the first, with a note on the others.
/// The findings are sorted by place.
void foldSharedCauses(std::vector<Finding>& findings, const Sources& sources);

} // namespace warplint::policy

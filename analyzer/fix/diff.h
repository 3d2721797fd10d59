#pragma once

#include "runtime-verifier/plan/line_diff.h"

#include <string>
#include <string_view>

namespace warplint::fix {

/// Cuts after each LF, as git does.
Lines splitLines(std::string_view text);

/// A patch that `git apply` and `patch -p1` take; empty if the bytes are equal.
std::string unifiedDiff(std::string_view path, std::string_view before, std::string_view after);

} // namespace warplint::fix

#pragma once

#include "cli/arguments.h"

namespace warplint::cli {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitTrouble = 2;

/// `warplint` and `warplint launches`. Returns the exit status, or throws Error.
int runLint(const Arguments& arguments);

} // namespace warplint::cli

#pragma once

#include "policy/linter.h"

namespace warplint::lsp {

/// Speaks the Language Server Protocol on standard input and output until the client leaves. Returns the exit status.
int serve(const policy::Request& request);

} // namespace warplint::lsp

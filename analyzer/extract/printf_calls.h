#pragma once

#include "extract/declarations.h"

namespace warplint::extract {

/// Adds the printf calls of `function` that can run on a device to the unit, those of its lambdas included.
void collectPrintfCalls(UnitBuilder& builder, Declarations& declarations, const clang::FunctionDecl& function);

/// Adds the device printf calls that Clang dropped from these tokens. Only their formats are known.
void recoverPrintfCalls(UnitBuilder& builder, const BodyTokens& body, const clang::FunctionDecl* function);

} // namespace warplint::extract

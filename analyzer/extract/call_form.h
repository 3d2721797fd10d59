#pragma once

#include "model/call_form.h"

namespace clang {
class FunctionDecl;
}

namespace warplint::extract {

ir::CallForm callFormOf(const clang::FunctionDecl& declaration);

} // namespace warplint::extract

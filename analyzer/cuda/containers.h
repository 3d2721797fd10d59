// Tensors, their accessors and Thrust's device vectors, as far as they tell where memory ends.
#pragma once

#include "cuda/names.h"

namespace warplint::cuda {

/// The result of a library call that makes or reads such a container; kNoTerm for any other call.
TermId followContainer(Memory& memory, State& state, const ir::Function& callee, const CallSite& call);

} // namespace warplint::cuda

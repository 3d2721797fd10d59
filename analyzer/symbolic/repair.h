// Looks for a witness by starting anywhere and mending one failed condition after another. It suits the long chains of
// branches that lead through a program, where search() backtracks too much. A failure proves nothing.
#pragma once

#include "symbolic/evaluator.h"

#include <span>

namespace warplint::symbolic {

std::optional<Assignment> repair(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions,
                                 Assignment start);

} // namespace warplint::symbolic

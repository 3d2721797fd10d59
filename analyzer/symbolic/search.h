// A quick search for values that meet some conditions. It tries small numbers and the edges of comparisons. That it
// finds nothing proves nothing.
#pragma once

#include "symbolic/evaluator.h"

#include <span>

namespace warplint::symbolic {

/// Extends `start`, whose values stay as they are.
std::optional<Assignment> search(const Terms& terms, Evaluator& evaluator, std::span<const TermId> conditions,
                                 Assignment start = {});

} // namespace warplint::symbolic

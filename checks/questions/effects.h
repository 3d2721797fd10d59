// Whether skipping a launch would skip something that its arguments do.
#pragma once

#include "model/ir.h"

#include <set>

namespace warplint::checks {

/// The sites of the unit whose configuration or arguments may change something when they are evaluated.
std::set<std::uint32_t> sitesWithActingArguments(const ir::Unit& unit);

} // namespace warplint::checks

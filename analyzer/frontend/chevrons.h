#pragma once

#include <string>

namespace warplint::frontend {

/// Turns the `<< <` and `>> >` of launches, which nvcc accepts and Clang does not, into `<<<` and `>>>`.
/// Only blanks move, so every other token keeps its offset, as do the outer ends of the chevrons.
void joinChevrons(std::string& text);

} // namespace warplint::frontend

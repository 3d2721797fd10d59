#pragma once

#include <string_view>

namespace warplint::harness {

/// The text of support.cuh, which stands before the launcher's file in every harness.
std::string_view supportCode();

} // namespace warplint::harness

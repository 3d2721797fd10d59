#pragma once

#include <cstddef>
#include <functional>

namespace warplint::link {

/// Runs task(0) to task(count - 1) on threads with deep stacks, since the interpreter recurses as the source nests.
/// The first exception is thrown again here.
void runInParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task);

} // namespace warplint::link

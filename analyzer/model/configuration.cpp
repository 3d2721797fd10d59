#include "model/configuration.h"

#include "model/gpu_limits.h"

#include <limits>

namespace warplint {

std::int64_t Extent::knownProduct() const {
  std::int64_t result = 1;
  for (const auto& axis : axes)
    if (__builtin_mul_overflow(result, axis.value_or(1), &result)) result = std::numeric_limits<std::int64_t>::max();
  return result;
}

std::string Extent::text() const {
  std::size_t shown = axes.size();
  while (shown > 1 && axes[shown - 1] == 1) --shown;
  std::string result;
  for (std::size_t i = 0; i < shown; ++i) {
    const auto& axis = axes[i];
    result += (i == 0 ? "" : ", ") + (axis ? std::to_string(*axis) : "?");
  }
  return shown == 1 ? result : "(" + result + ")";
}

bool Configuration::blockTooLarge() const {
  return block.knownProduct() > gpu::kMaxThreads || block.axes[2].value_or(1) > gpu::kMaxBlock[2];
}

std::optional<std::size_t> Configuration::oversizeGridAxis() const {
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis)
    if (grid.axes[axis].value_or(1) > gpu::kMaxGrid[axis]) return axis;
  return std::nullopt;
}

bool Configuration::hasPartialWarp() const { return block.known() && block.knownProduct() % gpu::kWarpSize != 0; }

} // namespace warplint

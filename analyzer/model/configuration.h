// A launch's configuration as numbers, where they are known.
#pragma once

#include "model/location.h"

#include <array>
#include <optional>
#include <string>

namespace warplint {

struct Extent {
  std::array<std::optional<std::int64_t>, 3> axes;

  [[nodiscard]] bool known() const { return axes[0] && axes[1] && axes[2]; }
  /// The product of the known axes, which saturates.
  [[nodiscard]] std::int64_t knownProduct() const;
  [[nodiscard]] std::optional<std::int64_t> product() const {
    return known() ? std::optional(knownProduct()) : std::nullopt;
  }
  /// "256", "(16, 16)" or "(?, 4)".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Extent&) const = default;
  auto fields() { return std::tie(axes); }
};

struct Configuration {
  Extent grid;
  Extent block;
  std::optional<std::int64_t> sharedBytes;
  std::string kernel;
  std::int64_t maxThreads = 0; ///< From __launch_bounds__.
  Location bounds;

  [[nodiscard]] bool blockTooLarge() const;
  [[nodiscard]] bool exceedsBounds() const { return maxThreads != 0 && block.knownProduct() > maxThreads; }
  [[nodiscard]] std::optional<std::size_t> oversizeGridAxis() const;
  [[nodiscard]] bool empty() const { return grid.knownProduct() == 0 || block.knownProduct() == 0; }
  [[nodiscard]] bool refused() const { return blockTooLarge() || exceedsBounds() || oversizeGridAxis() || empty(); }
  [[nodiscard]] bool hasPartialWarp() const;
};

} // namespace warplint

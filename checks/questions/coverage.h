// How the blocks along one axis of a grid line up with the data.
#pragma once

#include "checks/questions/guards.h"

namespace warplint::checks {

/// An axis of the grid that is an extent divided by a unit of work, in an example of the launch.
struct CountedAxis {
  LaunchView& launch; ///< The example.
  std::size_t axis = 0;
  Quotient count;
  std::int64_t extent = 0;
  std::int64_t unit = 0;
  std::int64_t blocks = 0;

  /// The items that the blocks were counted for, less those that there are.
  [[nodiscard]] std::int64_t spare() const { return (blocks * unit) - extent; }
  /// The inputs of the example that this axis depends on.
  [[nodiscard]] Assignment inputs(LaunchView& general) const {
    return launch.exampleFor(general, {count.extent, general.grid[axis].value, general.block[axis].value});
  }
  /// How many positions a test lets through, from that of the first thread on; nothing if it is not of this axis.
  [[nodiscard]] std::optional<std::int64_t> positionsWithin(const Bound& bound) const;
  /// By how much an index differs between the first two blocks.
  [[nodiscard]] std::optional<std::int64_t> stepOfBlock(TermId index) const;
  /// How many threads make a unit, if the index goes on from one block to the next as it does from thread to thread.
  [[nodiscard]] std::optional<std::int64_t> threadsOfUnit(TermId index) const;
};

std::optional<CountedAxis> countedAxis(LaunchView& launch, std::size_t axis, const std::vector<std::int64_t>& sizes);
/// The same with just over two blocks' worth, which reads better in a message.
std::optional<CountedAxis> smaller(LaunchView& launch, const CountedAxis& counted);

/// The term for one place along an axis. It may lie outside the launch.
TermId atPosition(LaunchView& launch, TermId term, BuiltinKind kind, std::size_t axis, TermId position);

} // namespace warplint::checks

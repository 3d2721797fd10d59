// How large each buffer must be, and what it may hold, by the accesses of the kernels.
#pragma once

#include "harness/launcher.h"

namespace warplint::harness {

/// So many bytes, times the slots that are listed; one that is listed twice is squared.
struct Extent {
  std::int64_t bytes = 0;
  std::vector<std::size_t> factors;

  /// Saturates.
  [[nodiscard]] std::int64_t at(const Row& row) const;
  bool operator==(const Extent&) const = default;
};

struct Buffer {
  /// As support.cuh names them. A later one is safe where an earlier one is.
  enum class Content : std::uint8_t { Numbers, Indices, Places, Counts };

  std::optional<Extent> extent; ///< Without one, the buffer is made generous, and its end says nothing.
  Content content = Content::Numbers;
  bool read = false;
  bool written = false;
  bool reachesKernel = false;
};

/// By argument.
std::map<std::size_t, Buffer> describeBuffers(Launcher& launcher);

} // namespace warplint::harness

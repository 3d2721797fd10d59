#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <tuple>

namespace warplint {

/// A byte range of SourceText::text(). Lines and columns are derived from it only when a report is written.
struct Location {
  std::string file; ///< Absolute, with symbolic links resolved. Empty when there is no place to show.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] bool valid() const { return !file.empty(); }
  auto operator<=>(const Location&) const = default;
  auto fields() { return std::tie(file, begin, end); }
};

} // namespace warplint

// Shared by the writer and the reader of plans.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace warplint {

/// Lines [oldBegin, oldEnd) became [newBegin, newEnd), counted from 0.
struct LineChange {
  std::size_t oldBegin = 0;
  std::size_t oldEnd = 0;
  std::size_t newBegin = 0;
  std::size_t newEnd = 0;
};

using Lines = std::vector<std::string_view>;

/// The shortest list of changes, in order. Texts that differ in thousands of lines get one change for all of them.
std::vector<LineChange> compareLines(const Lines& before, const Lines& after);

} // namespace warplint

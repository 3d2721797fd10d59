#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::fix {

/// Lines [oldBegin, oldEnd) became [newBegin, newEnd), counted from 0.
struct LineChange {
  std::size_t oldBegin = 0;
  std::size_t oldEnd = 0;
  std::size_t newBegin = 0;
  std::size_t newEnd = 0;
};

using Lines = std::vector<std::string_view>;

/// Cuts after each LF, as git does.
Lines splitLines(std::string_view text);

/// The shortest list of changes, in order. Texts that differ in thousands of lines get one change for all of them.
std::vector<LineChange> compareLines(const Lines& before, const Lines& after);

/// A patch that `git apply` and `patch -p1` take; empty if the bytes are equal.
std::string unifiedDiff(std::string_view path, std::string_view before, std::string_view after);

} // namespace warplint::fix

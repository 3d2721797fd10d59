// What the errors of a parse say about the way to a better one.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace warplint::frontend {

struct ErrorClues {
  bool clashesWithPrelude = false; ///< A name of the project's collides with one that it cannot really see.
  bool wantsToolkit = false;       ///< A stand-in for the toolkit lacks something.
  bool mayWantToolkit = false;     ///< Other headers use such names too.
  bool wantsTorch = false;
  bool wantsNewerStandard = false; ///< The code has names that may be of C++20.
  bool needsNewerStandard = false; ///< It has keywords of C++20.
  bool sidesDisagree = false;      ///< Clang tells apart functions that differ in __device__ alone, and nvcc does not.
  /// Headers that declare names which were unknown. A missing header, or the file's includer, would have led to them.
  std::set<std::string> impliedHeaders;

  /// `name` was used but not declared.
  void noteUnknownName(std::string_view name);
  /// The message of an error about types, members or overloads.
  void noteMismatch(std::string_view message);
  /// An error, or one of its notes, lies in this built-in file.
  void noteBuiltinFile(std::string_view path);
};

} // namespace warplint::frontend

// Whether a run's results are those of some reference runs, given how much these vary among themselves.
#pragma once

#include "trace/run.h"

#include <string>
#include <vector>

namespace warplint::verify {

struct Comparison {
  enum class Result : std::uint8_t {
    Same,
    Varies,  ///< It differs only where the references differ among themselves, but by more or without a measure.
    Unclear, ///< It differs in a way that may be harmless, or could not be read.
    Different,
  };
  Result result = Result::Same;
  std::string detail; ///< For Same, what was allowed for; empty if the results are identical.

  [[nodiscard]] bool same() const { return result == Result::Same; }
  [[nodiscard]] bool different() const { return result == Result::Different; }
  /// Keeps the worse of the two.
  void add(const Comparison& other) {
    if (other.result > result || (other.result == result && detail.empty())) *this = other;
  }
};

/// What changes with the fix itself: numbers that a program may print, and memory that follows the grid.
struct Echoes {
  std::set<std::pair<std::uint64_t, std::uint64_t>> sizes; ///< Of grids and blocks: the old and the new.
  Changes lines;                                           ///< For __LINE__.
  bool sameLaunches = true;                                ///< Else only the end of the runs can be compared.
  struct Grid {
    std::uint64_t oldBlocks = 0;
    std::uint64_t newBlocks = 0;
    std::uint64_t threads = 0; ///< Of the smaller block.
  };
  std::vector<Grid> regrouped; ///< Allocations with a share for each block of these are passed over.
};

/// Lines may come in any order. Timings and addresses are passed over.
Comparison compareOutput(const std::vector<std::string>& references, const std::string& output, const Echoes& echoes);

/// All have one size.
Comparison compareBytes(const std::vector<std::string>& references, const std::string& bytes);

Comparison compareMemory(const std::vector<const Run*>& references, const Run& run, const Echoes& echoes, Lab& lab);

Comparison compareFiles(const std::vector<const Run*>& references, const Run& run, const Echoes& echoes, Lab& lab);

/// Judges a floating-point result that lies `distance` outside references which span `spread`, at a size of `scale`.
Comparison::Result judgeDeviation(double distance, double spread, double scale);

} // namespace warplint::verify

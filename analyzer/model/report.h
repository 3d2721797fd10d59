// What one run found, before it is filtered and formatted.
#pragma once

#include "model/finding.h"
#include "model/gap.h"
#include "model/harness.h"

#include <cstdint>
#include <string>
#include <vector>

namespace warplint {

enum class FollowUp : std::uint8_t {
  Yes,
  No,
  ByCaller, ///< Left to callers that are out of sight, as library code leaves its waits.
  Unknown,
};

/// One distinct launch site in active code.
struct LaunchSummary {
  Location location;
  std::string kernel;
  std::string grid;                        ///< For people: "(16, 16)", "(n + 255) / 256", "128 or 256".
  std::string block;                       ///< Likewise.
  std::vector<std::uint64_t> blockThreads; ///< Every known block size, ascending.
  std::vector<std::uint64_t> totalThreads; ///< Every known product of grid and block, ascending.
  FollowUp checked = FollowUp::Unknown;
  FollowUp waited = FollowUp::Unknown;
  std::string notAnalyzed; ///< The reason; empty when the rules could judge the launch.
  bool kernelRead = false; ///< Whole, in every instantiation that is launched.
  std::vector<Gap> gaps;
  std::optional<Harness> harness; ///< Kept with the first launch of a launcher.

  auto fields() {
    return std::tie(location, kernel, grid, block, blockThreads, totalThreads, checked, waited, notAnalyzed, kernelRead,
                    gaps, harness);
  }
};

/// A translation unit that was parsed, and how the project builds it.
struct UnitSummary {
  std::string file;
  std::uint32_t parseErrors = 0;
  std::vector<std::string> flags; ///< Include folders, macros and the standard, as nvcc and Clang both accept them.

  auto fields() { return std::tie(file, parseErrors, flags); }
};

/// A file that could not be read or parsed at all.
struct FileFailure {
  std::string file;
  std::string reason;

  auto fields() { return std::tie(file, reason); }
};

/// The findings that policy took out of a report.
struct HiddenFindings {
  std::vector<Finding> suppressed; ///< Kept whole, so that a fix which parts one from its comment is noticed.
  std::uint32_t baselined = 0;
  std::uint32_t untouched = 0; ///< By the change that --changed-since names.

  auto fields() { return std::tie(suppressed, baselined, untouched); }
};

struct Report {
  std::string root;               ///< The project's top folder.
  std::vector<std::string> files; ///< The files that this run speaks for.
  std::vector<Finding> findings;  ///< Sorted by place, then rule. Suppressions are not yet applied.
  std::vector<LaunchSummary> launches;
  std::uint32_t inactiveLaunches = 0; ///< Launches in #if branches that the flags leave out.
  std::vector<Location> inactiveCode; ///< The #if branches of `files` that every parse left out.
  std::vector<UnitSummary> units;
  std::vector<FileFailure> failures;
  std::vector<std::string> notices; ///< Said once each, such as which header is missing and how to supply it.
  HiddenFindings hidden;

  auto fields() {
    return std::tie(root, files, findings, launches, inactiveLaunches, inactiveCode, units, failures, notices, hidden);
  }
};

} // namespace warplint

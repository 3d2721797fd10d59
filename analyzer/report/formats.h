// A report as people and programs read it. Each format is a pure function of a View.
#pragma once

#include "model/report.h"
#include "model/rule.h"
#include "model/source_text.h"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace warplint::report {

struct View {
  const Report& report;
  const Sources& sources;
  std::string workingFolder;
  std::span<const Rule* const> rules;
  std::size_t fixed = 0;
  std::size_t fixedFiles = 0;
  bool colour = false;
  bool unicode = false;     ///< Whether the terminal can draw block characters.
  bool quiet = false;       ///< No summary, but for what was fixed.
  bool unfolded = false;    ///< The text has every finding, however often its rule fires.
  bool triedSafe = false;   ///< The safe fixes that remain were tried and failed, so they are not offered again.
  bool triedUnsafe = false; ///< Likewise.

  /// Relative to the working folder where the file lies below it.
  [[nodiscard]] std::string path(const std::string& file) const;
  /// Relative to the repository, as CI services want it.
  [[nodiscard]] std::string repositoryPath(const std::string& file) const;
  [[nodiscard]] Position begin(const Location& location) const;
  [[nodiscard]] Position end(const Location& location) const;
  /// "file:line:column", printable.
  [[nodiscard]] std::string place(const Location& location) const;
};

struct LaunchCounts {
  std::size_t seen = 0;
  std::size_t analyzed = 0;
  std::size_t kernelsRead = 0;
  std::size_t blockSizeKnown = 0;
};

LaunchCounts countLaunches(const Report& report);
/// Whether every file was parsed and every launch analyzed.
bool complete(const Report& report);

std::string_view version();
std::string_view name(Severity severity);
std::string_view name(Applicability applicability);
std::string_view name(FollowUp followUp);
std::string_view name(GapKind kind);
/// `file` relative to `folder` if it lies below it, else as it is.
std::string below(const std::string& folder, const std::string& file);
/// The message and its notes as plain lines, for formats that have one field for both.
std::string messageWithNotes(const View& view, const Finding& finding);

/// The gravest findings come last, where they stay on the screen.
std::string formatText(const View& view);
std::string formatStatistics(const View& view);
/// One line a finding.
std::string formatConcise(const View& view);
std::string formatJson(const View& view);
std::string formatSarif(const View& view);
std::string formatGithub(const View& view);
std::string formatGitlab(const View& view);

/// The launches and files that were not analyzed, a line each.
std::string formatGaps(const View& view);
std::string formatSummary(const View& view);

std::string formatLaunchesText(const View& view);
std::string formatLaunchesJson(const View& view);

} // namespace warplint::report

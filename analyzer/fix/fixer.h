// Applies the fixes that findings carry, in memory, and keeps only those that a second lint bears out.
#pragma once

#include "model/report.h"
#include "model/source_text.h"

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace warplint::fix {

struct FileChange {
  std::string file;
  std::string oldText; ///< As SourceText::text() gives it. The offsets of the original findings refer to this.
  std::string newText;
  std::string oldBytes; ///< As the file stands on disk, in its own encoding.
  std::string newBytes;
  std::set<std::string> tiedTo; ///< Other files that one of this file's fixes edits too.
};

struct DroppedFix {
  Finding finding; ///< One of Outcome::remaining.
  std::string reason;
};

struct Outcome {
  Report original;                 ///< Before any fix. Suppressed and baselined findings are not in it.
  std::vector<bool> fixed;         ///< For each of original.findings: whether it is gone from the new text.
  std::vector<FileChange> changes; ///< Sorted by file.
  Report remaining;                ///< What the new text gives. Its offsets refer to `overlay`.
  Overlay overlay;                 ///< The overlay that the run began with, and the new texts.
  std::vector<DroppedFix> dropped;
};

struct Request {
  /// Lints the given texts, and returns only findings that may be fixed or shown.
  std::function<Report(const Sources&)> lint;
  /// Likewise for some files only, which is quicker. It may be empty.
  std::function<Report(const Sources&, const std::vector<std::string>& files)> lintSome;
  /// Whether a file below the report's root may be edited; empty to allow all.
  std::function<bool(const std::string& file)> mayEdit;
  bool includeUnsafe = false;
};

/// Repeats until no fix is left that works, so that a second run changes nothing. Writes no file.
Outcome applyFixes(const Request& request, const Sources& sources);

} // namespace warplint::fix

// What makes a finding the same one after lines moved and the code was reformatted.
// Baselines and code scanning services store these hashes: the way they are computed must never change.
#pragma once

#include "model/report.h"
#include "model/source_text.h"
#include "policy/code_text.h"

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

namespace warplint::policy {

struct Identity {
  std::string file; ///< Relative to the report's root.
  std::string rule;
  std::string function;
  std::string code; ///< A hash of the launch's bare code, and of its block size where that is the fault.

  // These tell identical launches in one function apart.
  std::string before;           ///< A hash of the code in front.
  std::string after;            ///< A hash of the code behind.
  std::uint32_t occurrence = 0; ///< Which of the file's copies of this code it is.
  std::uint32_t copies = 0;
};

/// One for each finding of the report.
std::vector<Identity> identify(const Report& report, const Sources& sources);

/// Gives each finding a fingerprint that no other in the report has.
void setFingerprints(Report& report, const std::vector<Identity>& identities);

/// For each of `present`, whether it is among `known`. Each known one answers for a single finding.
std::vector<bool> recognize(const std::vector<Identity>& present, const std::vector<Identity>& known);

/// The hashes of the code that stands before and behind the places in some ranges of a file.
class Surroundings {
public:
  explicit Surroundings(const SourceText& source) : code_(source.text()) {}

  void add(const Location& range);
  /// Whether the finding may lie in one of the ranges.
  [[nodiscard]] bool fit(const Identity& identity) const {
    return before_.contains(identity.before) || after_.contains(identity.after);
  }

private:
  BareCode code_;
  std::unordered_set<std::string> before_;
  std::unordered_set<std::string> after_;
};

} // namespace warplint::policy

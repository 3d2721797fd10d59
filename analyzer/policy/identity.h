// What makes a finding the same one after lines moved and the code was reformatted.
// Baselines and code scanning services store these hashes: the way they are computed must never change.
#pragma once

#include "model/report.h"
#include "model/source_text.h"

#include <cstdint>
#include <string>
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

} // namespace warplint::policy

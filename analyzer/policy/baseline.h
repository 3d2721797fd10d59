// A file of findings that a team has accepted for now.
#pragma once

#include "policy/identity.h"

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace warplint::policy {

/// Throws Error if the file is missing or is no baseline.
std::vector<Identity> readBaseline(const std::string& file);

/// For each of the findings of a run from `root`, whether one of these files lists it, also under a name that its
/// source no longer has.
std::vector<bool> listedIn(const std::set<std::string>& files, const std::string& root,
                           const std::vector<Identity>& findings);

/// What a run has looked for.
struct Scrutiny {
  enum class Inputs : std::uint8_t { None, Ordinary, All };

  std::function<Inputs(const std::string& source, const std::string& rule)> inputsJudged;
  std::vector<std::string> folders; ///< Those that it was given.
};

/// Records the report's findings. An entry goes only if the run shows that its finding is gone, and a file that is no
/// baseline is never overwritten. Returns the number of entries.
std::size_t writeBaseline(const std::string& file, const Report& report, const Sources& sources,
                          const Scrutiny& scrutiny);

} // namespace warplint::policy

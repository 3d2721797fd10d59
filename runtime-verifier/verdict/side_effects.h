#pragma once

#include "verdict/evidence.h"

namespace warplint::verify {

struct Allowance {
  Effect effect = Effect::Nothing;
  bool newChecks = false; ///< The program may now report a launch that failed all along.
  bool newFormats = false;
  bool sameKernels = true; ///< The fixes are known to leave each launch and kernel as it is.
};

/// Refuted if the fixed program fails where the original did not, or if a result changes beyond the allowance.
/// Inconclusive if the results cannot be compared. Otherwise confirmed.
Evidence sideEffects(Trial& trial, const Allowance& allowance);

/// A launch that the device refused or whose kernel faulted.
struct Failure {
  Site site;
  std::string configuration;
  std::string status;
  std::string cause;
  unsigned registers = 0;
  unsigned largestBlock = 0;
  std::size_t count = 0;
};

/// Those of the fixed program, at the lines of the original.
std::vector<Failure> failures(Trial& trial);

} // namespace warplint::verify

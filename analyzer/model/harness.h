// A generated `main` for a launcher that has none. docs/harness.md describes it.
#pragma once

#include "model/location.h"

#include <string>
#include <vector>

namespace warplint {

struct HarnessInput {
  std::string label; ///< "n = 65".
  std::string rule;  ///< Set if it is the witness of a finding.

  auto fields() { return std::tie(label, rule); }
};

struct Harness {
  std::string launcher;
  std::string obstacle;           ///< Why there is no code.
  std::vector<Location> places;   ///< The launcher, and then its kernels.
  std::vector<std::string> units; ///< The one that the code follows, and then those to link with it.
  std::string code;               ///< Follows the support code and the unit.
  std::vector<HarnessInput> inputs;
  bool takesTensors = false;

  auto fields() { return std::tie(launcher, obstacle, places, units, code, inputs, takesTensors); }
};

} // namespace warplint

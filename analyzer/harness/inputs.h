// Chooses the numbers that a launcher is called with.
#pragma once

#include "harness/harness.h"
#include "harness/launcher.h"

namespace warplint::harness {

struct Sample {
  Row row;
  std::string rule; ///< Set for the witness of a finding.
};

/// Whole blocks, for a launch that is not refused.
std::optional<Row> roundRow(Launcher& launcher, LaunchView& launch);
/// Whether the launcher can get to the launch with these numbers.
bool reaches(Launcher& launcher, LaunchView& launch, const Row& row);

/// The witnesses, and then round sizes, the edges of a block, a seeded few and large ones.
std::vector<Sample> chooseInputs(Launcher& launcher, const Aims& aims);

} // namespace warplint::harness

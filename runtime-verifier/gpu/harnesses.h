// Chooses the launchers that need a harness, and makes programs of them.
#pragma once

#include "gpu/project.h"

namespace warplint::verify {

/// Takes over those of a plan that was made for the project's original, wherever the plan has its top folder.
void adoptHarnesses(const Plan& plan, Project& project);

/// One for each launcher with a finding that none of `programs` holds; for a pair, for each that the change may touch.
std::vector<Program> harnessPrograms(const Project& project, const std::vector<Program>& programs);
bool holds(const Harness& harness, const Subject& subject);

/// Returns the files that it wrote. Throws Error rather than replace a file that it did not write.
std::vector<fs::path> keepHarnesses(const Project& project, const std::vector<Program>& programs,
                                    const fs::path& folder);

} // namespace warplint::verify

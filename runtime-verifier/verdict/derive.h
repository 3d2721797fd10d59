#pragma once

#include "verdict/trial.h"

namespace warplint::verify {

/// What a change made by other means sets out to mend, judging by how the two programs behave. Never empty.
std::vector<Subject> deriveSubjects(Trial& trial);

} // namespace warplint::verify

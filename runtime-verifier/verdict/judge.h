// Gives each subject its verdict. It sees the GPU only through a Lab, so recorded runs serve as well.
#pragma once

#include "verdict/side_effects.h"

namespace warplint::verify {

struct Verdict {
  Subject subject;
  Evidence evidence;
};

struct Judgement {
  std::string program;
  std::vector<Verdict> verdicts;
  std::vector<Failure> failures;
  std::size_t launches = 0; ///< In the fixed program's run, like `ending`.
  Ending ending;
};

/// Throws Error if the original cannot be built.
Judgement judge(const Case& judged, Lab& lab);

/// 0 all confirmed; 1 any refuted, or a launch still fails; 4 none refuted, some inconclusive.
int exitStatus(const std::vector<Judgement>& judgements);

/// A finding in a header is judged in each program. Keeps the one verdict that says the most.
void mergeRepeated(std::vector<Judgement>& judgements);

} // namespace warplint::verify

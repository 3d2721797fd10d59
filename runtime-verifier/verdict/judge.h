// Gives each subject its verdict. It sees the GPU only through a Lab, so recorded runs serve as well.
#pragma once

#include "verdict/side_effects.h"

namespace warplint::verify {

struct Verdict {
  Subject subject;
  Evidence evidence;
  std::optional<bool> reproduced; ///< Set for a finding with no fix.
};

struct Judgement {
  std::string program;
  std::vector<Verdict> verdicts;
  std::vector<Failure> failures;
  std::size_t launches = 0; ///< In the fixed program's run, like `ending`.
  Ending ending;
  std::string launcher; ///< Set if the program is a harness.
};

/// Throws Error if the original cannot be built.
Judgement judge(const Case& judged, Lab& lab);

/// The fixes of a case, on the input that `runs` are for.
Judgement judgeFixes(const Case& judged, Runs& runs, const Baseline& baseline);
/// Looks for a finding's defect in the original.
Verdict reproduce(const Subject& subject, Runs& runs);
/// Tries each input of a harness, and judges those that can tell the most.
Judgement judgeHarness(const Case& judged, Lab& lab);
/// The same evidence for every subject of a harness that cannot be run.
Judgement withoutHarness(const Case& judged, const Evidence& evidence);
Changes changesOf(const Case& judged, const std::string& version);

/// 0 all confirmed; 1 any refuted, or a launch still fails; 4 none refuted, some inconclusive.
int exitStatus(const std::vector<Judgement>& judgements);

/// A finding in a header is judged in each program. Keeps the one verdict that says the most.
void mergeRepeated(std::vector<Judgement>& judgements);

} // namespace warplint::verify

// Each line of cases.txt, twice: on a GPU where there is one, and everywhere from what a GPU recorded for it.
#include "cli/report.h"
#include "gpu/build.h"
#include "support.h"
#include "trace/recording.h"

#include <algorithm>

namespace warplint::verify {
namespace {

const fs::path testFolder = VERIFIER_TESTS;
const fs::path inputs = testFolder / "../../test-inputs";

struct Expectation {
  std::string name;
  std::string arguments;
  std::vector<std::string> outcomes; ///< Any one will do: "STATUS RULE=VERDICT...".
  std::string evidence;              ///< Part of the report.
};

std::string trimmed(std::string_view field) {
  field.remove_prefix(std::min(field.size(), field.find_first_not_of(' ')));
  return std::string(field.substr(0, field.find_last_not_of(' ') + 1));
}

std::vector<Expectation> expectations() {
  std::vector<Expectation> all;
  const std::string table = readFile(testFolder / "cases.txt");
  for (const std::string_view line : split(table, '\n')) {
    if (line.empty() || line[0] == '#') continue;
    const std::vector<std::string_view> fields = split(line, '|');
    all.push_back({trimmed(fields.at(0)), trimmed(fields.at(1)), {}, trimmed(fields.at(3))});
    for (const std::string_view outcome : split(fields[2], '/')) all.back().outcomes.push_back(trimmed(outcome));
  }
  return all;
}

class VerifierCase : public testing::TestWithParam<Expectation> {
protected:
  static Json recording() { return Json::parse(readFile(testFolder / "recordings" / (GetParam().name + ".json"))); }

  static void check(int status, const std::string& report) {
    const Json json = Json::parse(report);
    std::vector<std::string> verdicts;
    for (const Json& finding : json["findings"])
      verdicts.push_back(finding["rule"].get<std::string>() + "=" +
                         (finding.value("reproduced", false) ? "reproduced" : finding["verdict"].get<std::string>()));
    std::ranges::sort(verdicts);
    verdicts.insert(verdicts.begin(), std::to_string(status));
    EXPECT_EQ(std::ranges::count(GetParam().outcomes, join(verdicts, " ")), 1) << join(verdicts, " ") << "\n" << report;
    EXPECT_HOLDS(report, GetParam().evidence);
  }
};

TEST_P(VerifierCase, Recorded) {
  RecordedLab lab(recording());
  const Report report{"", {judge(lab.judged, lab)}, {}, {}};
  check(exitStatus(report.judgements), formatJson(report));
}

/// Every version behaves as the original was recorded to.
class UnchangedLab : public RecordedLab {
public:
  using RecordedLab::RecordedLab;

  Observation observe(const Experiment& experiment) override {
    Experiment original = experiment;
    original.version = "before";
    original.repetition = 0;
    return runs.contains(original.key()) ? runs.at(original.key()) : Observation{"it was not recorded", {}, {}};
  }
};

TEST_P(VerifierCase, NothingIsConfirmedByAFixThatDoesNothing) {
  UnchangedLab lab(recording());
  lab.judged.changes.clear();
  const Judgement judgement = judge(lab.judged, lab);
  EXPECT_NE(exitStatus({judgement}), 0);
  for (const Verdict& verdict : judgement.verdicts)
    EXPECT_NE(verdict.evidence.outcome, Outcome::Confirmed) << verdict.evidence.reason;
}

/// With WARPLINT_RECORD set to a folder, this writes the recordings there.
TEST_P(VerifierCase, OnGpu) {
  if (const Gpu gpu = findGpu(); !gpu.unusable.empty()) GTEST_SKIP() << "no usable GPU: " << gpu.unusable;
  if (!fs::exists(inputs)) GTEST_SKIP() << "test-inputs/ is not beside runtime-verifier/";
  if (BuildRequest request; GetParam().name.starts_with("torch") && !addTorch(request))
    GTEST_SKIP() << "PyTorch is not installed";
  if (findProgram("warplint", fs::path(VERIFIER_PROGRAM).parent_path()).empty())
    GTEST_SKIP() << "warplint is not installed";
  const Folder recorded;
  const Ending ending = execute({{"/bin/sh", "-c", "\"$0\" --format json --record \"$1\" " + GetParam().arguments,
                                  VERIFIER_PROGRAM, recorded.path()},
                                 inputs,
                                 {}});
  if (const fs::path folder = environmentVariable("WARPLINT_RECORD"); !folder.empty())
    for (const auto& file : fs::directory_iterator(recorded.path()))
      writeFile(folder / (GetParam().name + ".json"), readFile(file));
  check(ending.status, ending.out);
}

TEST(VerifierReaction, ACheckNeedNotNameTheErrorNorStop) {
  const auto outcomeIfItPrints = [](const std::string& line) {
    RecordedLab lab(Json::parse(readFile(testFolder / "recordings/discarded.json")));
    for (auto& [experiment, run] : lab.runs)
      if (experiment.starts_with("after refuse")) run.ending.out = line;
    return judge(lab.judged, lab).verdicts.at(0).evidence.outcome;
  };
  EXPECT_EQ(outcomeIfItPrints("CUDA error 1\n"), Outcome::Confirmed);
  EXPECT_EQ(outcomeIfItPrints("sum 0\n"), Outcome::Refuted);
}

INSTANTIATE_TEST_SUITE_P(Cases, VerifierCase, testing::ValuesIn(expectations()),
                         [](const auto& each) { return replaceAll(each.param.name, "-", "_"); });

} // namespace
} // namespace warplint::verify

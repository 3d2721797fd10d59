#include "hand_made.h"
#include "policy/baseline.h"
#include "support/temp_project.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const policy::Scrutiny kThorough{[](const auto&, const auto&) { return policy::Scrutiny::Inputs::All; }};
const std::string kFiller = "; a_statement_that_is_longer_than_the_surroundings(); ";

std::vector<policy::Identity> identities(const std::string& text, const std::function<void(Finding&)>& adjust = {}) {
  Report report = launchesIn(text);
  if (adjust) std::ranges::for_each(report.findings, adjust);
  return policy::identify(report, Sources(Overlay{{kFile, text}}));
}

std::vector<bool> known(const std::string& before, const std::string& after) {
  return policy::recognize(identities(after), identities(before));
}

TEST(Baseline, SurvivesMovesAndReformatting) {
  EXPECT_THAT(known("a(); k<<<1,2>>>(x, \"a b\"); b();",
                    "\r\n\r\nc();\r\nk<< < 1, /* why */ 2 >> > (\r\n  x, \"a \"\r\n  \"b\");\r\nd();"),
              ElementsAre(true));
  EXPECT_THAT(known("k<<<1,1>>>(); k<<<2,2>>>();", "k<<<2,2>>>(); k<<<1,1>>>();"), ElementsAre(true, true));
}

TEST(Baseline, ShowsTheNewOneOfTwoIdenticalLaunches) {
  const std::string old = "first()" + kFiller + "x(); k<<<1,1>>>(); y()" + kFiller;
  EXPECT_THAT(known(old, "p(); k<<<1,1>>>(); q()" + kFiller + old), ElementsAre(false, true));
  EXPECT_THAT(known(old, old + "p(); k<<<1,1>>>(); q()"), ElementsAre(true, false));
}

TEST(Baseline, DoesNotTradeAMendedLaunchForItsBrokenTwin) {
  EXPECT_THAT(known("a(); k<<<1,1>>>(); b()" + kFiller + "c(); k<<<1,1>>>(); ok; d()",
                    "a(); k<<<1,1>>>(); ok; b()" + kFiller + "c(); k<<<1,1>>>(); d()"),
              ElementsAre(false));
}

TEST(Baseline, ShowsAnotherFaultInTheSameText) {
  const std::string text = "k<<<1,n>>>();";
  for (const auto& adjust : std::vector<std::function<void(Finding&)>>{[](Finding& f) { f.rule = "missing-sync"; },
                                                                       [](Finding& f) { f.function = "other"; },
                                                                       [](Finding& f) { f.blockThreads = 37; }})
    EXPECT_THAT(policy::recognize(identities(text, adjust), identities(text)), ElementsAre(false));
  EXPECT_THAT(known(text, "k<<<1,m>>>();"), ElementsAre(false));
}

TEST(Fingerprint, IsUniqueAndNeverChanges) {
  const std::string text = "k<<<1,1>>>(); k<<<1,1>>>();";
  Report report = launchesIn(text);
  policy::setFingerprints(report, identities(text));
  EXPECT_EQ(report.findings[0].fingerprint, "bed42decdb5468c2");
  EXPECT_NE(report.findings[1].fingerprint, report.findings[0].fingerprint);
}

TEST(BaselineFile, OfVersionOneKeepsWorking) {
  const TempProject project{{"b.json", "\xef\xbb\xbf"
                                       R"({"version": 1, "baseline": [{"file": "a.cu", "rule": "unchecked-launch",
    "function": "", "code": "5e7eb15c28186c49", "before": "", "after": "", "occurrence": 1, "copies": 1}]})"}};
  EXPECT_THAT(policy::recognize(identities("k<<<1,1>>>();"), policy::readBaseline(project.path("b.json"))),
              ElementsAre(true));
}

TEST(BaselineFile, KeepsTheEntriesOfFilesThatWereNotLinted) {
  const TempProject project{{"a.cu", "k<<<1,1>>>();"}, {"b.cu", "k<<<1,1>>>();"}};
  const auto record = [&](const std::string& name, bool faulty) {
    Report report{.root = project.root(), .files = {project.path(name)}};
    if (faulty) report.findings.push_back({"missing-sync", Severity::Warning, {project.path(name), 0, 12}});
    return policy::writeBaseline(project.path("b.json"), report, Sources(), kThorough);
  };
  EXPECT_EQ(record("a.cu", true), 1U);
  EXPECT_EQ(record("b.cu", true), 2U);
  EXPECT_EQ(record("a.cu", false), 1U);
  EXPECT_EQ(policy::readBaseline(project.path("b.json")).at(0).file, "b.cu");
}

TEST(BaselineFile, ThatIsNoneIsNamedAndNotOverwritten) {
  const TempProject project{
      {"a.cu", "int x;"}, {"new.json", R"({"version": 2})"}, {"cut.json", "{\n\"version\": 1,\n<<<<<<<"}};
  const auto reading = [&](const char* name) { return errorOf([&] { policy::readBaseline(project.path(name)); }); };
  EXPECT_THAT(reading("none.json"), HasSubstr("none.json; --write-baseline makes one"));
  EXPECT_THAT(reading("new.json"), HasSubstr("version 1, not 2"));
  EXPECT_THAT(reading("cut.json"), HasSubstr("line 3"));
  EXPECT_THAT(errorOf([&] { policy::writeBaseline(project.path("a.cu"), {}, Sources(), kThorough); }),
              HasSubstr("is no warplint baseline"));
  EXPECT_EQ(project.read("a.cu"), "int x;");
}

} // namespace
} // namespace warplint::test

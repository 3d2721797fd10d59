#include "hand_made.h"
#include "policy/suppression.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// @ stands for the keyword, which clang-tidy would read even inside these strings.
std::string spelled(std::string text) {
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@'))
    text.replace(at, 1, std::string("NO") + "LINT");
  return text;
}

Report suppressed(const std::string& pattern, bool reportUnused = false,
                  const std::function<void(Report&)>& prepare = {}) {
  const std::string text = spelled(pattern);
  Report report = launchesIn(text);
  if (prepare) prepare(report);
  policy::applySuppressions(report, Sources(Overlay{{kFile, text}}), {"unchecked-launch", "missing-sync"},
                            reportUnused);
  return report;
}

std::vector<std::string> unused(const std::string& pattern, const std::function<void(Report&)>& prepare = {}) {
  std::vector<std::string> messages;
  for (const Finding& finding : suppressed(pattern, true, prepare).findings)
    if (finding.rule == policy::kUnusedSuppression) messages.push_back(finding.message);
  return messages;
}

TEST(Suppression, WorksInEveryForm) {
  for (const char* text : {
           "k<<<1,1>>>(); // @",
           "k<<<1,1>>>(); // @: on purpose",
           "k<<<1,1>>>(); // @ (on purpose)",
           "k<<<1,1>>>(); //@(unchecked-launch)",
           "k<<<1,1>>>(); // @(bugprone-foo, unchecked-launch)",
           "k<<<1,1>>>(); // @(warplint-unchecked-launch)",
           "k<<<1,1>>>(); // @(unchecked-*)",
           "k<<<1,1>>>(); // @(*)",
           "k<<<1,1>>>(); // @(missing-sync) @(unchecked-launch)",
           "/* @ */ k<<<1,1>>>();",
           "k<<<1, // @\n 1>>>(\n);",
           "k<<<1,\r\n 1>>>(\r\n); // @(unchecked-launch)\r\n",
           "// @NEXTLINE\nk<<<1,\n1>>>();",
           "/* @NEXTLINE(unchecked-launch)\n   the reason */\nk<<<1,1>>>();",
           "// @BEGIN\n\nk<<<1,1>>>();\n// @END",
           "// @BEGIN(y,unchecked-launch)\n// @BEGIN(x)\n// @END(x)\nk<<<1,1>>>();\n// @END(unchecked-launch, y)",
           "n = 1'000; c = '\"'; k<<<1,1>>>(); // @",
       }) {
    const Report report = suppressed(text);
    EXPECT_THAT(report.findings, IsEmpty()) << text;
    EXPECT_EQ(report.hidden.suppressed.size(), 1U) << text;
  }
}

TEST(Suppression, ReachesNoFurther) {
  for (const char* text : {
           "k<<<1,1>>>(); // @(missing-sync)",
           "k<<<1,1>>>(); // @ (missing-sync)",
           "k<<<1,1>>>(); // @(bugprone-*)",
           "k<<<1,1>>>(); // @()",
           "k<<<1,1>>>(); // @ING, X@",
           "k<<<1,1>>>(); // @NEXTLINE",
           "k<<<1,1>>>(); puts(\"// @\");",
           "s = R\"x(\n// @NEXTLINE)x\";\nk<<<1,1>>>();",
           "// @\nk<<<1,1>>>();\n// @",
           "// @NEXTLINE\n\nk<<<1,1>>>();",
           "// @BEGIN\n// @END\nk<<<1,1>>>();",
       })
    EXPECT_EQ(suppressed(text).findings.size(), 1U) << text;
}

TEST(Suppression, AnUnclosedRegionHidesNothingAndIsNamed) {
  const Report report = suppressed("\n// @BEGIN(unchecked-launch)\nk<<<1,1>>>();\n// @END(missing-sync)");
  EXPECT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.notices, ElementsAre(HasSubstr(spelled("a.cu:2: @BEGIN has no @END"))));
}

TEST(Suppression, CountsInTheBodyOfTheMacro) {
  const auto fromMacro = [](Report& report) { report.findings[0].inMacro = {kFile, 10, 13}; };
  EXPECT_THAT(suppressed("#define L RUN /* @ */\nk<<<1,1>>>();", false, fromMacro).findings, IsEmpty());
}

TEST(UnusedSuppression, NamesEachRuleThatHidNothing) {
  EXPECT_THAT(unused("k<<<1,1>>>(); // @(unchecked-launch, missing-sync)"),
              ElementsAre("the suppression of 'missing-sync' is not needed"));
  EXPECT_THAT(unused("k<<<1,1>>>(); // @(unchecked-lanch)"),
              ElementsAre(HasSubstr("did you mean 'unchecked-launch'?")));
}

TEST(UnusedSuppression, SparesWhatMayBeNeededElsewhere) {
  EXPECT_THAT(unused("x; // @\ny; // @(*)\nz; // @(bugprone-foo, empty-launch)"), IsEmpty());
  const std::string text = "x; // @(missing-sync)";
  ASSERT_EQ(unused(text).size(), 1U);
  EXPECT_THAT(unused(text, [](Report& report) { report.inactiveCode = {{kFile, 0, 2}}; }), IsEmpty());
  EXPECT_THAT(unused(text, [](Report& report) { report.failures = {{kFile, "crash"}}; }), IsEmpty());
  EXPECT_THAT(unused(text, [](Report& report) { report.launches = {{.location = {kFile, 0, 1}, .notAnalyzed = "?"}}; }),
              IsEmpty());
}

TEST(SuppressHere, WritesACommentThatWorks) {
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"{\r\n\tk<<<1,1>>>();\r\n", "{\r\n\t// @NEXTLINE(unchecked-launch)\r\n\tk<<<1,1>>>();\r\n"},
           {"// @NEXTLINE(x)\nk<<<1,1>>>();", "// @NEXTLINE(unchecked-launch, x)\nk<<<1,1>>>();"},
           {"#define L \\\n k<<<1,1>>>();", "#define L \\\n /* @(unchecked-launch) */ k<<<1,1>>>();"}}) {
    std::string text = spelled(before);
    const Edit edit = policy::suppressionEdit(launchesIn(text).findings[0], SourceText::decode(text));
    EXPECT_EQ(text.insert(edit.range.begin, edit.text), spelled(after));
    EXPECT_THAT(suppressed(after).findings, IsEmpty());
  }
}

} // namespace
} // namespace warplint::test

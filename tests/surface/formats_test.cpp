#include "hand_made.h"
#include "report/formats.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace warplint::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

struct Sample {
  Sample(const std::string& text, const std::string& file = kFile)
      : sources(Overlay{{file, text}}), report(launchesIn(text)), view{report, sources, kRoot} {
    for (Finding& finding : report.findings) {
      finding.location.file = file;
      report.launches.push_back({.location = finding.location, .kernel = "k", .kernelRead = true});
    }
  }

  Sources sources;
  Report report;
  report::View view;
};

TEST(Text, ShowsSourceCaretLanesNotesAndFix) {
  const std::string text = "int n = 37;\n\tk<<<2, n>>>();\n";
  Sample sample(text);
  Finding& finding = sample.report.findings[0];
  finding.blockThreads = 37;
  finding.notes = {{{}, "advice"}, {placeOf(text, "37"), "set here"}};
  finding.fix = Fix{"use 64", Applicability::Safe};
  EXPECT_EQ(report::formatText(sample.view), R"(a.cu:2:2: warning: message [unchecked-launch]
    2 |     k<<<2, n>>>();
      |     ^~~~~~~~~~~~~
      | warp 0      ################################ full
      | warp 1      #####........................... 5 used, 27 idle
a.cu:1:9: note: set here
    1 | int n = 37;
      |         ^~
      = note: advice
      = fix: use 64

Found 1 warning. Analyzed 1 launch in 1 file.
Fixable: 1 with --fix. Use --diff to see the edits first.
)");
}

TEST(Text, PutsTheCaretUnderTheLaunchAfterWideAndStrayCharacters) {
  const Sample sample("/*日本\xe9*/k<<<1,1>>>()");
  EXPECT_THAT(report::formatText(sample.view), HasSubstr("a.cu:1:8: "));
  EXPECT_THAT(report::formatText(sample.view), HasSubstr("| /*日本\\xe9*/k<<<1,1>>>()\n      |             ^~~"));
}

TEST(Text, CutsAnEndlessLineAroundTheLaunch) {
  const Sample sample(std::string(100000, 'x') + ";k<<<1,1>>>();" + std::string(100000, 'y'));
  const std::string text = report::formatText(sample.view);
  EXPECT_LT(text.size(), 600U);
  EXPECT_THAT(text, HasSubstr("x;k<<<1,1>>>();y"));
}

TEST(Text, NeverCallsUnanalyzedCodeClean) {
  Sample sample("k<<<1,1>>>()");
  sample.report.findings.clear();
  EXPECT_EQ(report::formatText(sample.view), "No findings. Analyzed 1 launch in 1 file.\n");
  sample.report.launches[0].notAnalyzed = "a header is missing";
  sample.report.failures = {{"/project/b.cu", "it crashed"}};
  const std::string gaps = "a.cu:1:1: not analyzed: a header is missing\nb.cu: not analyzed: it crashed\n\n";
  EXPECT_EQ(report::formatText(sample.view),
            gaps + "No findings in the part that was analyzed. Analyzed 0 of 1 launch in 1 "
                   "file; 1 file could not be analyzed.\n");
  sample.view.quiet = true;
  EXPECT_EQ(report::formatText(sample.view), gaps);
  for (const auto format : {report::formatJson, report::formatSarif, report::formatGithub, report::formatLaunchesText,
                            report::formatLaunchesJson}) {
    EXPECT_THAT(format(sample.view), HasSubstr("a header is missing"));
    EXPECT_THAT(format(sample.view), HasSubstr("it crashed"));
  }
}

TEST(Formats, LetNoEscapeOrStrayByteThrough) {
  const std::string hostile = "\x1b[2J\x07\xc2\x9b\x9b\xff\x7f";
  Sample sample("k<<<1,1>>>(" + hostile + ")", "/project/" + hostile + ".cu");
  Finding& finding = sample.report.findings[0];
  finding.message = finding.kernel = finding.function = hostile;
  finding.notes = {{finding.location, hostile}, {{}, hostile}};
  finding.fix = Fix{hostile, Applicability::Safe, {{finding.location, hostile}}};
  sample.report.launches = {{finding.location, hostile, hostile, hostile, {}, {}, {}, {}, hostile}};
  sample.report.failures = {{finding.location.file, hostile}};
  sample.report.notices = {hostile};
  for (const auto format :
       {report::formatText, report::formatConcise, report::formatGithub, report::formatLaunchesText})
    EXPECT_EQ(format(sample.view).find_first_of("\x1b\x07\xc2\x9b\xff\x7f"), std::string::npos);
  for (const auto format :
       {report::formatJson, report::formatSarif, report::formatGitlab, report::formatLaunchesJson}) {
    EXPECT_TRUE(json::accept(format(sample.view)));
    EXPECT_EQ(format(sample.view).find_first_of("\x1b\x07\xc2\x9b\xff\x7f"), std::string::npos);
  }
}

TEST(Json, HasTheKeysThatOthersRelyOn) {
  Sample sample("é;\n  k<<<1,1>>>();\nk<<<2,2>>>();");
  sample.report.findings[0].fix = Fix{"title", Applicability::Unsafe, {{{kFile, 2, 3}, "new"}}};
  sample.report.launches[0].blockThreads = {1};
  sample.report.launches[1].notAnalyzed = "why";
  sample.report.launches[1].kernelRead = false;
  const json document = json::parse(report::formatJson(sample.view));
  EXPECT_EQ(document["version"], 1);
  EXPECT_EQ(document["findings"][0], json::parse(R"({
    "rule": "unchecked-launch", "severity": "warning", "file": "a.cu", "line": 2, "column": 3, "end_line": 2,
    "end_column": 15, "message": "message", "function": null, "kernel": null, "fingerprint": "", "notes": [],
    "fixes": [{"applicability": "unsafe", "title": "title", "edits": [
      {"text": "new", "file": "a.cu", "line": 1, "column": 2, "end_line": 1, "end_column": 3}]}]})"));
  EXPECT_EQ(document["summary"], json::parse(R"({
    "files": 1, "launches_seen": 2, "launches_analyzed": 1, "kernels_read": 1, "block_size_known": 1, "launches_inactive": 0,
    "complete": false, "suppressed": 0, "baselined": 0, "untouched": 0, "fixed": 0})"));
}

TEST(Github, KeepsNamesAndMessagesFromBecomingCommands) {
  Sample sample("k<<<1,1>>>()", "/project/src/a,b::100%\n.cu");
  sample.view.workingFolder = "/project/src";
  sample.report.findings[0].message = "%zu";
  sample.report.findings[0].notes = {{{}, "::error::second line"}};
  EXPECT_EQ(report::formatGithub(sample.view),
            "::warning file=src/a%2Cb%3A%3A100%25%0A.cu,line=1,endLine=1,col=1,endColumn=13,"
            "title=warplint (unchecked-launch)::%25zu%0A::error::second line\n");
}

TEST(Sarif, EncodesPathsAndKeepsMessagesFromBecomingLinks) {
  Sample sample("k<<<1,1>>>()", "/project/my src/ä#1.cu");
  sample.report.findings[0].message = "table[i](x)";
  const json result = json::parse(report::formatSarif(sample.view))["runs"][0]["results"][0];
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20src/%C3%A4%231.cu");
  EXPECT_EQ(result["message"]["text"], "table\\[i\\](x)");
}

TEST(Launches, FormATable) {
  Sample sample("k<<<1,1>>>()");
  sample.report.launches[0] = {{kFile}, "scale",       "(n + 255) / 256",  "256", {256},
                               {},      FollowUp::Yes, FollowUp::ByCaller, "",    true};
  EXPECT_EQ(report::formatLaunchesText(sample.view), R"(LAUNCH    KERNEL  GRID             BLOCK  CHECKED  WAITED
a.cu:1:1  scale   (n + 255) / 256  256    yes      caller

1 launch in 1 file: 1 analyzed, kernel read for 1, block size known for 1.
)");
  EXPECT_THAT(report::formatLaunchesJson(sample.view), Not(HasSubstr("\"findings\"")));
}

} // namespace
} // namespace warplint::test

#include "model/source_text.h"
#include "programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

TEST(CommandLine, ExitStatusTellsErrorsAndWarningsFromNotes) {
  const TempProject project{{"clean.cu", kClean},
                            {"error.cu", kTooLarge},
                            {"warning.cu", kUnchecked},
                            {"note.cu", kKernel + "int run() { k<<<1, 1>>>(); return cudaGetLastError(); }"}};
  EXPECT_EQ(lint(project, {"clean.cu"}).out, "No findings. Analyzed 1 launch in 1 file.\n");
  EXPECT_EQ(lint(project, {"clean.cu", "-q"}).out, "");
  EXPECT_THAT(lint(project, {"note.cu"}).out, HasSubstr("Found 1 note."));
  EXPECT_EQ(lint(project, {"clean.cu", "note.cu"}).status, 0);
  EXPECT_EQ(lint(project, {"error.cu"}).status, 1);
  EXPECT_EQ(lint(project, {"warning.cu"}).status, 1);
  EXPECT_EQ(lint(project, {"--exit-zero"}).status, 0);
  EXPECT_EQ(lint(project, {"launches"}).status, 0);
}

TEST(CommandLine, BadInputGetsStatusTwoAndItsCause) {
  const TempProject project{{"a.cu", kClean}, {"bad.yaml", "\nselct: all\n"}};
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--selct", "all"}, "unknown option '--selct'; did you mean '--select'?"},
           {{"-Iinclude"}, "compiler flags go after '--'"},
           {{"--select", "empty-launch,missing-snyc"}, "unknown rule 'missing-snyc'; did you mean 'missing-sync'?"},
           {{"explain", "nothing"}, "unknown rule 'nothing'"},
           {{"--format", "xml"}, "not 'xml'"},
           {{"--baseline"}, "--baseline"},
           {{"--plan", "--fix"}, "--plan lacks its FILE"},
           {{"--baseline", "none.json"}, "none.json"},
           {{"--shard", "3/2"}, "not '3/2'"},
           {{"-j", "many"}, "not 'many'"},
           {{"missing\x1b.cu"}, "missing\\x1b.cu"},
           {{"--config", "bad.yaml"}, "bad.yaml:2: unknown setting 'selct'"},
           {{"--changed-since", "HEAD"}, "not a git repository"},
           {{"--plan", "a.cu"}, "a.cu is a source file"},
           {{"-o", "a.cu"}, "a.cu is a source file"},
           {{"lsp", "a.cu"}, "unexpected 'a.cu'"}}) {
    const RunResult result = lint(project, arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_EQ(project.read("a.cu"), kClean);
}

TEST(CommandLine, ResultsThatCannotBeWrittenAreAnError) {
  const TempProject project{{"a.cu", kClean}};
  const RunResult result = run({"sh", "-c", "exec \"$0\" >/dev/full", warplintPath()}, {.folder = project.root()});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("No space left"));
}

TEST(CommandLine, PassesOnCompilerFlagsAndChoosesRules) {
  const TempProject project{{"a.cu", launcher("SIZE", "return 0;")}};
  EXPECT_THAT(found(project, {"--ignore", "unchecked-launch", "a.cu", "--", "-DSIZE=37"}),
              ElementsAre("a.cu:3 block-not-warp-multiple"));
  EXPECT_THAT(found(project, {"--select=unchecked-launch", "--", "-DSIZE=37"}), ElementsAre("a.cu:3 unchecked-launch"));
}

TEST(CommandLine, SaysSoWhenNoRuleIsLeft) {
  const TempProject project{{"a.cu", kTooLarge}};
  EXPECT_THAT(lint(project, {"--ignore", "all"}).err, HasSubstr("no rule is selected"));
}

TEST(CommandLine, RequireCompleteFailsOnALaunchThatWasNotAnalyzed) {
  const TempProject project{{"a.cu", kKernel + "}} ) class [ k<<<1, 32>>>(); ("}, {"b.cu", kClean}};
  EXPECT_THAT(lint(project).out, HasSubstr("a.cu:2:14: not analyzed: "));
  EXPECT_EQ(lint(project).status, 0);
  EXPECT_EQ(lint(project, {"--require-complete"}).status, 2);
  EXPECT_EQ(lint(project, {"--require-complete", "b.cu"}).status, 0);
}

TEST(CommandLine, ColoursOnlyOnRequestWhenPiped) {
  const TempProject project{{"a.cu", kTooLarge}};
  const RunOptions plain{.folder = project.root(), .environment = {{"FORCE_COLOR", ""}, {"CLICOLOR_FORCE", ""}}};
  EXPECT_THAT(runWarplint({}, plain).out, StartsWith("a.cu:3:3: error: "));
  EXPECT_THAT(runWarplint({"--color", "always"}, plain).out, HasSubstr("\x1b[1;31merror"));
}

TEST(CommandLine, ListsLaunches) {
  const TempProject project{{"a.cu", kClean}};
  const nlohmann::json launch =
      nlohmann::json::parse(lint(project, {"launches", "--format", "json"}).out)["launches"][0];
  EXPECT_EQ(launch["kernel"], "k");
  EXPECT_EQ(launch["block_threads"].dump() + launch["total_threads"].dump(), "[64][128]");
  EXPECT_EQ(launch["checked"], "yes");
}

TEST(CommandLine, ExplainsItself) {
  EXPECT_THAT(runWarplint({"--version"}).out, ::testing::MatchesRegex("warplint [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(runWarplint({"explain"}).out, HasSubstr("maybe-empty-launch"));
  EXPECT_THAT(runWarplint({"explain", "block-too-large"}).out, StartsWith("block-too-large (error)\n"));
}

TEST(Docs, TheRuleReferenceIsCurrent) {
  EXPECT_TRUE(readBytes(WARPLINT_SOURCE_DIR "/docs/rules.md") == runWarplint({"explain", "--format", "markdown"}).out)
      << "run: warplint explain --format markdown > docs/rules.md";
}

TEST(Docs, NameEveryOption) {
  const std::string page = readBytes(WARPLINT_SOURCE_DIR "/docs/usage.md").value_or("");
  const std::string help = runWarplint({"--help"}).out;
  ASSERT_THAT(help, HasSubstr("--changed-since REV"));
  for (std::size_t at = help.find(" --"); at != std::string::npos; at = help.find(" --", at + 1))
    EXPECT_THAT(page, HasSubstr(help.substr(at + 1, help.find(' ', at + 1) - at - 1)));
}

TEST(Fix, RepairsOnceAndKeepsTheFilesForm) {
  const std::string windows = "\xef\xbb\xbf// \xe9\r\n__global__ void k() {}\r\nvoid run() {\r\n\tk<<<2, 64>>>();\r\n}";
  const TempProject project{{"src/a.cu", windows}};
  std::filesystem::create_symlink("src/a.cu", project.path("link.cu"));
  const RunResult result = lint(project, {"--fix", "link.cu"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, StartsWith("Fixed 1 finding in 1 file.\nNo findings."));
  const std::string fixed = project.read("src/a.cu");
  EXPECT_THAT(fixed, StartsWith("\xef\xbb\xbf"));
  EXPECT_THAT(fixed, HasSubstr("// \xe9\r\n"));
  EXPECT_THAT(fixed, HasSubstr("cudaGetLastError"));
  EXPECT_EQ(std::ranges::count(fixed, '\n'), std::ranges::count(fixed, '\r'));
  EXPECT_TRUE(std::filesystem::is_symlink(project.path("link.cu")));
  EXPECT_THAT(lint(project, {"--fix"}).out, StartsWith("No findings."));
  EXPECT_EQ(project.read("src/a.cu"), fixed);
}

TEST(Fix, DiffAndPlanWriteNoSourceAndThePatchGivesTheSameText) {
  const TempProject patched{{"my src/a.cu", kUnchecked}};
  const TempProject fixed{{"my src/a.cu", kUnchecked}};
  const RunResult diff = lint(patched, {"--diff"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_EQ(lint(patched, {"--plan", "plan.json", "--fix"}).status, 1);
  EXPECT_THAT(patched.read("plan.json"), HasSubstr("unchecked-launch"));
  EXPECT_EQ(patched.read("my src/a.cu"), kUnchecked);
  git(patched, {"apply"}, diff.out);
  lint(fixed, {"--fix"});
  EXPECT_NE(fixed.read("my src/a.cu"), kUnchecked);
  EXPECT_EQ(patched.read("my src/a.cu"), fixed.read("my src/a.cu"));
}

TEST(Fix, SparesSuppressedBaselinedAndExcludedCode) {
  const std::string suppressed = launcher("64 /* NO"
                                          "LINT */",
                                          "return 0;");
  const TempProject project{{"old.cu", kUnchecked},
                            {"quiet.cu", suppressed},
                            {"vendor/v.cu", kUnchecked},
                            {".warplint.yaml", "exclude: vendor"}};
  EXPECT_EQ(lint(project, {"--write-baseline", "known.json"}).status, 0);
  project.write("new.cu", kUnchecked);
  EXPECT_THAT(found(project, {"--fix", "--baseline", "known.json"}), IsEmpty());
  EXPECT_NE(project.read("new.cu"), kUnchecked);
  EXPECT_EQ(project.read("old.cu") + project.read("vendor/v.cu") + project.read("quiet.cu"),
            kUnchecked + kUnchecked + suppressed);
}

TEST(Fix, KeepsASuppressionWithItsLaunch) {
  const TempProject project{{"a.cu", kKernel + "void run(bool b) {\n  if (b) k<<<2, 37>>>(); // NO"
                                               "LINT(block-not-warp-multiple)\n}\n"}};
  EXPECT_THAT(found(project, {"--fix", "--unsafe-fixes"}), IsEmpty());
  EXPECT_THAT(project.read("a.cu"), HasSubstr("k<<<2, 37>>>"));
  EXPECT_THAT(lint(project).out, Not(HasSubstr("warning")));
}

} // namespace
} // namespace warplint::test

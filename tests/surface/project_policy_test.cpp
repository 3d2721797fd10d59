// Settings, baselines and --changed-since on whole projects.
#include "programs.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Settings, TheCommandLineWins) {
  const TempProject project{{"a.cu", launcher("SIZE", "return 0;")},
                            {".warplint.yaml", "ignore: [unchecked-launch]\nflags: -DSIZE=37"}};
  EXPECT_THAT(found(project), ElementsAre("a.cu:3 block-not-warp-multiple"));
  EXPECT_THAT(found(project, {"--select", "unchecked-launch"}), ElementsAre("a.cu:3 unchecked-launch"));
  EXPECT_THAT(found(project, {"--", "-USIZE", "-DSIZE=2048"}), ElementsAre("a.cu:3 block-too-large"));
  EXPECT_THAT(found(project, {"--isolated", "--", "-DSIZE=64"}), ElementsAre("a.cu:3 unchecked-launch"));
}

TEST(Settings, PathsAreRelativeToTheSettingsFile) {
  const TempProject project{{"src/a.cu", "#include <size.h>\n" + launcher("SIZE", "return 0;")},
                            {"big/size.h", "#define SIZE 2048"},
                            {"src/small/size.h", "#define SIZE 64"},
                            {".warplint.yaml", "flags: [-Ibig]\nper-file-ignores: {src/*.cu: unchecked-launch}"}};
  EXPECT_THAT(found(project, {}, "src"), ElementsAre("a.cu:4 block-too-large"));
}

TEST(Settings, TheNearestFileGovernsHoweverTheSourceIsNamed) {
  const TempProject project{{".warplint.yaml", "exclude: [vendor/]"},
                            {"a.cu", launcher("500")},
                            {"lib/.warplint.yaml", "min-idle-percent: 10"},
                            {"lib/b.cu", launcher("500")},
                            {"lib/c.cu", launcher("37")},
                            {"vendor/.warplint.yaml", ""},
                            {"vendor/d.cu", kTooLarge}};
  commitAll(project);
  const Words expected = {"a.cu:3 block-not-warp-multiple", "lib/c.cu:3 block-not-warp-multiple"};
  EXPECT_EQ(found(project), expected);
  EXPECT_EQ(found(project, {".", "lib"}), expected);
  EXPECT_EQ(found(project, {"vendor/d.cu", "lib/c.cu", "lib/b.cu", "a.cu"}), expected);
  EXPECT_THAT(found(project, {"vendor/d.cu"}), IsEmpty());
  EXPECT_THAT(found(project, {"--exclude", "c.cu"}), ElementsAre(expected[0]));
}

TEST(Settings, ReachTheAnalysis) {
  const TempProject project{{"a.cu", "void verify();\n" + launcher("64", "verify(); return 0;")}};
  EXPECT_THAT(found(project), ElementsAre("a.cu:4 unchecked-launch"));
  project.write(".warplint.yaml", "check-wrappers: [verify]");
  EXPECT_THAT(found(project), IsEmpty());
}

TEST(Headers, BringInTheirIncludersOnRequest) {
  const TempProject project{{"size.h", "#define SIZE 2048\n"}, {"a.cu", "#include \"size.h\"\n" + launcher("SIZE")}};
  EXPECT_THAT(found(project, {"size.h"}), IsEmpty());
  EXPECT_THAT(found(project, {"size.h", "--with-includers"}), ElementsAre("a.cu:4 block-too-large"));
}

TEST(Suppressions, ThatAreNoLongerNeededAreReportedOnRequest) {
  const std::string comment = "/* NO"
                              "LINT(block-too-large) */";
  const TempProject project{
      {"a.cu", launcher("64 " + comment)},
      {"b.cu", launcher("2048 " + comment)},
      {"c.cu", kClean + "#ifdef OTHER_BUILD\nvoid f() { k<<<1, 2048>>>(); } " + comment + "\n#endif\n"}};
  EXPECT_THAT(found(project), IsEmpty());
  EXPECT_THAT(found(project, {"--report-unused-suppressions"}), ElementsAre("a.cu:3 unused-suppression"));
}

TEST(Baselines, WorkInAnotherCheckoutAndFolder) {
  const TempProject first{{"src/a.cu", kUnchecked}};
  commitAll(first);
  ASSERT_EQ(lint(first, {"--write-baseline", "known.json"}).status, 0);
  const TempProject second{{"src/a.cu", "// moved\n\n" + launcher("\n      64", "return 0;")},
                           {"known.json", first.read("known.json")},
                           {".warplint.yaml", "baseline: known.json"}};
  commitAll(second);
  EXPECT_THAT(lint(second, {}, "src").out, HasSubstr("Not shown: 1 in the baseline."));
  EXPECT_THAT(found(second, {"--no-baseline"}), ElementsAre("src/a.cu:5 unchecked-launch"));
  second.write("src/b.cu", kUnchecked);
  EXPECT_THAT(found(second), ElementsAre("src/b.cu:3 unchecked-launch"));
}

TEST(ChangedSince, CatchesChangesAwayFromTheLaunch) {
  const TempProject project{{"old.cu", kTooLarge},
                            {"size.h", "#define SIZE 2048\n"},
                            {"sized.cu", "#include \"size.h\"\n" + launcher("SIZE")},
                            {"checked.cu", kClean}};
  commitAll(project);
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), IsEmpty());
  project.write("old.cu", "// only moved\n" + kTooLarge);
  project.write("size.h", "#define SIZE 4096\n");
  project.write("checked.cu", kUnchecked);
  project.write("untracked.cu", kTooLarge);
  const Words expected = {"checked.cu:3 unchecked-launch", "sized.cu:4 block-too-large",
                          "untracked.cu:3 block-too-large"};
  EXPECT_EQ(found(project, {"--changed-since", "HEAD"}), expected);
  commitAll(project);
  EXPECT_EQ(found(project, {"--changed-since", "HEAD~"}), expected);

  Words sharded;
  for (const char* shard : {"1/2", "2/2"})
    for (const std::string& finding : found(project, {"--changed-since", "HEAD~", "--shard", shard}))
      sharded.push_back(finding);
  EXPECT_THAT(sharded, ::testing::UnorderedElementsAreArray(expected));
}

TEST(ChangedSince, CatchesADeletedCheckInAnotherFile) {
  const TempProject project{{"run.h", "int run();\n"},
                            {"a.cu", "#include \"run.h\"\n" + kUnchecked},
                            {"b.cu", "#include \"run.h\"\nint step() { run(); return cudaGetLastError(); }\n"}};
  commitAll(project);
  ASSERT_THAT(found(project), IsEmpty());
  git(project, {"rm", "-q", "b.cu"});
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), ElementsAre("a.cu:4 unchecked-launch"));
}

TEST(ChangedSince, ShowsAnOldFaultOnAChangedLineButNotInARenamedFile) {
  const TempProject project{{"a.cu", kTooLarge}, {"b.cu", "// another\n// file\n" + kUnchecked}};
  commitAll(project);
  project.write("a.cu", launcher("2048 /* touched */"));
  git(project, {"mv", "b.cu", "renamed.cu"});
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), ElementsAre("a.cu:3 block-too-large"));
}

TEST(ChangedSince, MeansTheForkPointOfABranch) {
  const TempProject project{{"a.cu", kTooLarge}};
  commitAll(project);
  git(project, {"branch", "topic"});
  project.write("a.cu", kClean);
  commitAll(project);
  git(project, {"switch", "-q", "topic"});
  EXPECT_THAT(found(project, {"--changed-since", "main"}), IsEmpty());
}

TEST(Fixes, LeaveANestedRepositoryAloneUnlessItIsNamed) {
  const TempProject project{{"a.cu", kUnchecked}, {"lib/b.cu", kUnchecked}};
  git(project, {"init", "-q"});
  git(project, {"init", "-q", "lib"});
  lint(project, {"--fix", ".", "lib/b.cu"});
  EXPECT_NE(project.read("a.cu"), kUnchecked);
  EXPECT_EQ(project.read("lib/b.cu"), kUnchecked);
  lint(project, {"--fix", "lib"});
  EXPECT_NE(project.read("lib/b.cu"), kUnchecked);
}

TEST(StrictRules, JudgeEveryInputOnlyWhenTheyAreNamed) {
  const TempProject project{
      {"a.cu", kKernel + "int run(int n) {\n  k<<<n, 32>>>();\n  return cudaGetLastError();\n}\n"}};
  EXPECT_THAT(found(project), IsEmpty());
  EXPECT_THAT(found(project, {"--select", "default"}), IsEmpty());
  const auto report = nlohmann::json::parse(lint(project, {"--select", "all", "--format", "json"}).out);
  EXPECT_EQ(report.at("findings").at(0).at("witness"), nlohmann::json({{"n", 0}}));
  project.write(".warplint.yaml", "version: 1\nextend-select: [maybe-empty-launch]\n");
  EXPECT_THAT(found(project), ElementsAre("a.cu:3 maybe-empty-launch"));
}

TEST(Resources, NeedAToolkit) {
  const RunResult result = lint(TempProject{{"a.cu", kClean}}, {"--resources", "--cuda-path", "none"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--resources needs a CUDA toolkit with nvcc"));
}

TEST(ChangedSince, LooksIntoSubmodules) {
  const TempProject library{{"old.cu", kTooLarge}, {"new.cu", kClean}};
  commitAll(library);
  const TempProject project{{"a.cu", kClean}};
  commitAll(project);
  git(project, {"-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root(), "lib"});
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), ElementsAre("lib/old.cu:3 block-too-large"));
  commitAll(project);
  project.write("lib/new.cu", kTooLarge);
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), ElementsAre("lib/new.cu:3 block-too-large"));
}

TEST(ChangedSince, TellsAShallowCloneWhatToFetch) {
  const TempProject origin{{"a.cu", kClean}};
  commitAll(origin);
  origin.write("a.cu", kTooLarge);
  commitAll(origin);
  const TempProject clone;
  git(clone, {"clone", "-q", "--depth=1", "file://" + origin.root(), "."});
  const RunResult result = lint(clone, {"--changed-since", "HEAD~"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("'HEAD~'. This clone is shallow"));
}

} // namespace
} // namespace warplint::test

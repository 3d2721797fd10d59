// Steps that a team takes one after another, in which nothing may be lost or hidden.
#include "programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const Words kRecord{"--write-baseline", "base.json"};
const Words kHide{"--baseline", "base.json"};
const std::string kByHeader = "#include \"config.h\"\n" + launcher("BLOCK");

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST(ReleaseFlags, AnAssertionStillSaysWhichSizesAreMeant) {
  const auto asserting = [](const std::string& test) {
    return "#include <cassert>\nstatic __global__ void k(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }\n"
           "int run(int* a, int n) {\n  assert(" +
           test + ");\n  k<<<(n + 127) / 128, 128>>>(a);\n  return cudaGetLastError();\n}\n";
  };
  const TempProject project{{"round.cu", asserting("n % 128 == 0")}, {"any.cu", asserting("n > 0 && a")}};
  for (const Words& flags : {Words{}, Words{"--", "-DNDEBUG"}})
    EXPECT_THAT(found(project, flags), ElementsAre("any.cu:5 missing-bounds-guard"));
}

TEST(SharedCause, IsOneFindingThatEachLaunchCanStillRaise) {
  const auto dispatch = [](int cases, const std::string& afterFirst = "") {
    std::string code = "template <int N> __global__ void k() {}\nint run(int rows, int kind) {\ndim3 grid(1, rows);\n";
    for (int i = 0; i < cases; ++i)
      code += "if (kind == " + std::to_string(i) + ") k<" + std::to_string(i) + "><<<grid, 32>>>();" +
              (i == 0 ? afterFirst : "") + "\n";
    return code + "return cudaGetLastError();\n}\n";
  };
  const TempProject project{{"a.cu", dispatch(5)}};
  EXPECT_THAT(found(project, {}), ElementsAre("a.cu:4 unbounded-launch-size"));
  EXPECT_THAT(lint(project, {}).out, HasSubstr("4 more launches have the same cause, from here to line 8"));
  EXPECT_THAT(found(project, {"--show-all"}), testing::SizeIs(5));
  lint(project, kRecord);
  EXPECT_THAT(found(project, kHide), IsEmpty());
  project.write("a.cu", dispatch(6));
  EXPECT_THAT(found(project, kHide), ElementsAre("a.cu:9 unbounded-launch-size"));
  project.write("a.cu", dispatch(5, " // NOLINT(unbounded-launch-size)"));
  EXPECT_THAT(found(project, {}), ElementsAre("a.cu:5 unbounded-launch-size"));
  project.write("a.cu", dispatch(3));
  EXPECT_THAT(found(project, {}), testing::SizeIs(3));
}

TEST(RewrittenBaseline, KeepsWhatRulesThatDidNotRunFound) {
  const TempProject project{{"a.cu", kTooLarge},
                            {"b.cu", kUnchecked},
                            {"c.cu", kKernel + "int f(int n) {\nk<<<n, 32>>>();\nreturn cudaGetLastError(); }"}};
  lint(project, kRecord + Words{"--select", "all"});
  const std::string whole = project.read("base.json");
  ASSERT_THAT(whole, HasSubstr("maybe-empty-launch"));
  for (const Words& rules : {Words{"--select", "block-too-large"}, Words{"--ignore", "unchecked-launch"}, Words{}}) {
    lint(project, kRecord + rules);
    EXPECT_EQ(project.read("base.json"), whole);
  }
}

TEST(RewrittenBaseline, KeepsWhatCouldNotBeJudgedAndDropsWhatWasMended) {
  const TempProject project{{"a.cu", kByHeader},
                            {"config.h", "#define BLOCK 2048\n"},
                            {"b.cu", "#ifdef WIDE\n" + kTooLarge + "#endif\nint other;\n"},
                            {"mended.cu", kTooLarge},
                            {"deleted.cu", kTooLarge}};
  lint(project, kRecord + Words{"--", "-DWIDE"});
  for (const char* name : {"config.h", "deleted.cu"}) std::filesystem::remove(project.path(name));
  project.write("mended.cu", kClean);
  lint(project, kRecord);
  EXPECT_THAT(project.read("base.json"), testing::AllOf(HasSubstr("a.cu"), HasSubstr("b.cu"),
                                                        Not(HasSubstr("mended.cu")), Not(HasSubstr("deleted.cu"))));
}

TEST(RewrittenBaseline, ServesEveryFolderWithoutGit) {
  const TempProject project{{"x/a.cu", kTooLarge}, {"y/a.cu", kUnchecked}};
  for (const char* folder : {"x", "y"}) lint(project, {"--write-baseline", "../base.json"}, folder);
  EXPECT_THAT(found(project, kHide), IsEmpty());
  EXPECT_THAT(found(project, {"--baseline", "../base.json"}, "x"), IsEmpty());
}

TEST(Baseline, HidesAFindingInANestedCloneThatIsNamed) {
  const TempProject project{{"a.cu", kClean}};
  commitAll(project);
  project.write("deps/lib/b.cu", kTooLarge);
  git(project, {"init", "-q", "deps/lib"});
  lint(project, kRecord + Words{".", "deps/lib"});
  EXPECT_THAT(found(project, kHide + Words{"deps/lib/b.cu"}), IsEmpty());
}

TEST(Baseline, FollowsARenamedFileButNoCopy) {
  const TempProject project{{"a.cu", kTooLarge}};
  lint(project, kRecord);
  project.write("sub/b.cu", kTooLarge);
  EXPECT_THAT(found(project, kHide), ElementsAre("sub/b.cu:3 block-too-large"));
  std::filesystem::remove(project.path("a.cu"));
  EXPECT_THAT(found(project, kHide), IsEmpty());
  project.write("sub/c.cu", kTooLarge);
  EXPECT_THAT(found(project, kHide), ElementsAre("sub/c.cu:3 block-too-large"));
}

TEST(CachedRun, SeesAHeaderThatTheBuildHasGenerated) {
  const TempProject project{{".gitignore", "build\n"},
                            {"a.cu", "#include \"build/launch.h\"\n" + kKernel + "int f() {\n  LAUNCH(k);\n}\n"},
                            {"b.cu", "#include \"build\\size.h\"\n" + launcher("BLOCK")}};
  const Words oversize{"--select", "block-too-large"};
  EXPECT_THAT(found(project, oversize), IsEmpty());
  project.write("build/launch.h", "#define LAUNCH(kernel) kernel<<<1, 2048>>>()\n");
  EXPECT_THAT(found(project, oversize), ElementsAre("a.cu:4 block-too-large"));
  project.write("build/size.h", "#define BLOCK 2048\n");
  EXPECT_THAT(found(project, oversize), ElementsAre("a.cu:4 block-too-large", "b.cu:4 block-too-large"));
}

TEST(ChangedSince, SeesAnIncludedFileOfAnyEnding) {
  const TempProject project{{"a.cu", "#include \"t/sizes.tbl\"\n" + launcher("BLOCK")},
                            {"t/sizes.tbl", "#define BLOCK 64\n"}};
  commitAll(project);
  project.write("t/sizes.tbl", "#define BLOCK 2048\n");
  EXPECT_THAT(found(project, {"--changed-since", "HEAD"}), ElementsAre("a.cu:4 block-too-large"));
}

TEST(Hook, FollowsAConstantThroughACaller) {
  const TempProject project{
      {"lib/run.h", "int run(int n);\n"},
      {"lib/run.cu",
       "#include \"run.h\"\n" + kKernel + "int run(int n) {\nk<<<1, n>>>();\nreturn cudaGetLastError(); }"},
      {"app/main.cpp", "#include \"../lib/run.h\"\n#include \"size.h\"\nint main() { return run(SIZE); }\n"},
      {"app/size.h", "#define SIZE 2048\n"},
      {"app/other.h", "#define OTHER 1\n"}};
  EXPECT_THAT(found(project, {"--with-includers", "app/size.h"}), testing::Contains("lib/run.cu:4 block-too-large"));
  EXPECT_THAT(found(project, {"--with-includers", "app/other.h"}), IsEmpty());
}

TEST(Hook, FollowsAKernelToItsLaunchInAnotherFile) {
  const TempProject project{
      {"kernel.cu", "__global__ void k(int* p) {\n__shared__ int cells[32];\ncells[threadIdx.x] = *p;\n}\n"},
      {"run.cu", "__global__ void k(int* p);\nint run(int* p) {\nk<<<1, 64>>>(p);\nreturn 0; }"}};
  EXPECT_THAT(found(project, {"--with-includers", "kernel.cu"}), ElementsAre("run.cu:3 shared-array-overrun"));
}

TEST(Hook, TakesANameThatStartsWithADash) {
  const TempProject project{{"-old.cu", kTooLarge}};
  EXPECT_THAT(found(project, {"-old.cu"}), ElementsAre("-old.cu:3 block-too-large"));
}

TEST(BlockSize, ThatOnlyTheBuildDefinesIsNamed) {
  const TempProject project{{"a.cu", launcher("BLOCK_SIZE")}};
  EXPECT_THAT(lint(project, {"--quiet"}).err, HasSubstr("in a.cu is not judged: the value of 'BLOCK_SIZE'"));
  EXPECT_EQ(lint(project, {"--quiet", "--", "-DBLOCK_SIZE=64"}).err, "");
}

TEST(IgnoredFiles, AreLintedIfGitTracksThem) {
  const TempProject project{{"debug/a.cu", kTooLarge}, {"debug-b.cu", kTooLarge}};
  commitAll(project);
  project.write(".gitignore", "debug*\n");
  project.write("debug/loose.cu", kTooLarge);
  EXPECT_THAT(found(project), ElementsAre("debug-b.cu:3 block-too-large", "debug/a.cu:3 block-too-large"));
  git(project, {"rm", "-q", "--cached", "debug/a.cu"});
  EXPECT_THAT(found(project), ElementsAre("debug-b.cu:3 block-too-large"));
}

TEST(Database, FromWindowsIsUsed) {
  for (const char* command :
       {R"(nvcc -DWIDE -IC:\\app\\one -c C:\\app\\a.cu)", R"(cl /DWIDE /I\"C:\\app\\one\" /c ..\\a.cu)"}) {
    const TempProject project{
        {"a.cu", "#include <size.h>\n" + launcher("BLOCK")},
        {"one/size.h", "#ifdef WIDE\n#define BLOCK 2048\n#endif\n"},
        {"build/compile_commands.json",
         R"([{"directory": "C:\\app\\build", "file": "C:\\app\\a.cu", "command": ")" + std::string(command) + "\"}]"}};
    EXPECT_THAT(found(project, {"-p", "build"}), ElementsAre("a.cu:4 block-too-large")) << command;
  }
}

TEST(Database, OfAnotherProjectIsNamed) {
  const TempProject project{{"a.cu", kClean},
                            {"b.json", R"([{"directory": "/other", "file": "z.cu", "command": "nvcc z.cu"}])"}};
  EXPECT_THAT(lint(project, {"-p", "b.json"}).err, HasSubstr("b.json lists no file of this project"));
}

TEST(Settings, ThatAnotherFileHidesAreNamed) {
  const TempProject project{{"a.cu", kClean}, {".warplint.yml", "version: 1\n"}, {".warplint.yaml", "version: 1\n"}};
  EXPECT_THAT(lint(project).err, HasSubstr(".warplint.yml is not read"));
}

TEST(Text, EndsWithTheErrorsAndFoldsARuleThatFiresOften) {
  const TempProject project{{"a.cu", kTooLarge}};
  for (int i = 0; i < 10; ++i) project.write("w" + std::to_string(i) + ".cu", kUnchecked);
  EXPECT_THAT(lint(project).out, testing::AllOf(HasSubstr("w9.cu"), Not(HasSubstr("--show-all"))));
  project.write("z.cu", kUnchecked);
  const std::string text = lint(project).out;
  EXPECT_THAT(text, testing::AllOf(HasSubstr("8 more warnings in 8 files; --show-all"), Not(HasSubstr("z.cu"))));
  EXPECT_GT(text.find("[block-too-large]"), text.rfind("[unchecked-launch]"));
  for (const Words& whole : {Words{"--show-all"}, Words{"--format", "concise"}})
    EXPECT_THAT(lint(project, whole).out, HasSubstr("z.cu"));
  const RunResult counts = lint(project, {"--statistics"});
  EXPECT_THAT(counts.out, testing::StartsWith("   11  warning unchecked-launch\n    1  error   block-too-large\n"));
  EXPECT_EQ(counts.status, 1);
}

} // namespace
} // namespace warplint::test

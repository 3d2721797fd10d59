// warplint-verify as a user runs it, where no kernel has to run.
#include "gpu/machine.h"
#include "plan/plan.h"
#include "support.h"

namespace warplint::verify {
namespace {

TEST(VerifierCommand, BadInputGetsStatus2AndItsCause) {
  const Folder folder{{"a.cu", ""}, {"sub/b.cu", ""}, {"broken.json", "{\n  \"format\" 1"}};
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "nothing to verify"},
      {{"--fix", "a.cu"}, "unknown option --fix"},
      {{"missing.cu"}, "missing.cu does not exist"},
      {{"--plan"}, "--plan needs a value"},
      {{"--plan=none.json"}, "cannot read none.json"},
      {{"--plan", "broken.json"}, "broken.json: parse error at line 2, column 12"},
      {{"--plan", "broken.json", "--unsafe-fixes"}, "give it when the plan is written"},
      {{"--before", "a.cu"}, "go together"},
      {{"--before", "a.cu", "--after", "sub"}, "two files or two folders"},
      {{"a.cu", "--plan", "p"}, "exclude each other"},
      {{"a.cu", "--timeout", "soon"}, "--timeout takes a number"},
      {{"a.cu", "--format", "xml"}, "text or json"},
      {{"a.cu", "--build", "make"}, "--build needs --run"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ending ending = runVerifier(arguments, folder.path());
    EXPECT_EQ(ending.status, 2) << message;
    EXPECT_HOLDS(ending.err, message);
  }
}

TEST(VerifierCommand, ConfirmsNothingWithoutAGpu) {
  const Folder folder{{"a.cu", "int main() {}"}};
  const Ending ending = runVerifier({"--before", "a.cu", "--after", "a.cu", "--format=json"}, folder.path(),
                                    {{"CUDA_VISIBLE_DEVICES", ""}});
  EXPECT_EQ(ending.status, 3);
  EXPECT_HOLDS(ending.err, "no usable GPU");
  EXPECT_TRUE(Json::parse(ending.out)["findings"].empty());
}

TEST(VerifierCommand, StopsAHungProgramWithItsChildren) {
  const Ending ending = execute({{"/bin/sh", "-c", "sleep 600 & echo $!; wait"}, {}, {}, 1});
  EXPECT_TRUE(ending.timedOut);
  const Ending gone =
      execute({{"/bin/sh", "-c",
                text("while grep -qs 'State:.[RS]' /proc/{}/status; do sleep 0.1; done", toNumber(ending.out))},
               {},
               {},
               60});
  EXPECT_TRUE(gone.succeeded());
}

TEST(VerifierCommand, OutputCannotSteerTheTerminal) {
  EXPECT_EQ(printable("é\x1b[2J\xc2\x9b\n"), "é\\x1b[2J\\xc2\\x9b\n");
}

TEST(VerifierCommand, PlanGivesTheTextOfFixInAnotherCheckout) {
  const fs::path warplint = findProgram("warplint", fs::path(VERIFIER_PROGRAM).parent_path());
  if (warplint.empty()) GTEST_SKIP() << "warplint is not installed";
  const std::string source =
      "\xef\xbb\xbf#include \"k.cuh\"\r\nint main() {\r\n  k<<<4,\r\n      37>>>(nullptr, 9); // caf\xe9\r\n}";
  const std::string header =
      "__global__ void k(int* v, int n) {\n"
      "  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] = 0;\n}\n";
  const Folder made{{".git/HEAD", ""}, {"src/a.cu", source}, {"include/k.cuh", header}};
  const Folder other{{"src/a.cu", source}, {"include/k.cuh", header}};
  const auto lint = [&](const std::string& option) {
    return execute(
        {{warplint, "src/a.cu", "--no-cache", "--cuda-path=none", option, "--", "-Iinclude"}, made.path(), {}});
  };
  ASSERT_EQ(lint("--plan=" + (other.path() / "plan.json").string()).status, 1);
  EXPECT_EQ(readFile(made.path() / "src/a.cu"), source);
  ASSERT_EQ(lint("--fix").status, 0);

  const Plan plan = readPlan(other.path() / "plan.json");
  ASSERT_EQ(locateRoot(plan, other.path(), {}), other.path());
  EXPECT_EQ(applyEdits(plan.versions.at("after"), other.path()).at("src/a.cu"), readFile(made.path() / "src/a.cu"));
  EXPECT_HOLDS(join(plan.units.at(0).flags, " "), "${root}/include");
  ASSERT_EQ(plan.subjects.size(), 3U);
  for (const Subject& subject : plan.subjects)
    EXPECT_EQ(text("{} {}-{} {}", subject.kernel, subject.firstLine, subject.lastLine, subject.notFixed), "k 3-4 ")
        << subject.rule;
}

/// Builds and runs for real, with a driver that only claims to have a GPU.
class VerifierWithToolkit : public testing::Test {
protected:
  void SetUp() override {
    if (const std::string missing = errorOf(findToolkit); !missing.empty()) GTEST_SKIP() << missing;
  }

  Ending verify(const Folder& folder, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"--before", "old", "--after", "new"});
    return runVerifier(arguments, folder.path(),
                       {{"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}, {"TMPDIR", temporary.path()}});
  }

  Folder temporary;
};

TEST_F(VerifierWithToolkit, JudgesEachProgramOfATreeAndShowsWhatWentWrong) {
  const std::string fine = "int main() { return 0; }";
  const std::string broken = "int main() { return misspelt; }";
  const std::string hang = "#include <unistd.h>\nint main() { sleep(600); }";
  const std::string crash =
      "#include <stdio.h>\n#include <stdlib.h>\nint main() { fputs(\"last words\", stderr); abort(); }";
  const Folder folder{{"old/breaks.c", fine},
                      {"new/breaks.c", broken},
                      {"old/crashes.c", fine},
                      {"new/crashes.c", crash},
                      {"old/hangs.c", fine},
                      {"new/hangs.c", hang},
                      {"old/unbuilt.c", "int main() { return neverbuilt; }"},
                      {"new/unbuilt.c", fine}};
  const Ending ending = verify(folder, {"--timeout", "3"});
  EXPECT_EQ(ending.status, 2);
  for (const char* part : {"old/breaks.c: refuted: the fix breaks the build", "misspelt", "old/crashes.c: refuted",
                           "crash (Aborted)", "last words", "old/hangs.c: refuted: the fixed program hangs"})
    EXPECT_HOLDS(ending.out, part);
  EXPECT_HOLDS(ending.err, "unbuilt.c does not build even before the fix");
  EXPECT_HOLDS(ending.err, "neverbuilt");
}

TEST_F(VerifierWithToolkit, RunsAProjectsCommandsInACopyAndLeavesNothingBehind) {
  const Folder folder{{"old/test.sh", "echo ran > \"$1\"; echo \"sum 1 in $PWD\""},
                      {"new/test.sh", "echo \"sum 2 in $PWD\""}};
  const Ending ending =
      verify(folder, {"--build", "cp test.sh built.sh", "--run", "sh built.sh", "--", folder.path() / "old/result"});
  EXPECT_EQ(ending.status, 1);
  EXPECT_HOLDS(ending.out, "\"sum 1 in .\" became \"sum 2 in .\"");
  EXPECT_EQ(listTree(folder.path(), true).entries.size(), 4U);
  EXPECT_TRUE(fs::is_empty(temporary.path()));
}

TEST_F(VerifierWithToolkit, ADriverTooOldForTheToolkitIsNoUsableGpu) {
  const Folder folder{{"a.cu", "int main() {}"}};
  const Ending ending = runVerifier({"--before", "a.cu", "--after", "a.cu"}, folder.path(),
                                    {{"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}, {"FAKE_DRIVER_IS_OLD", "1"}});
  EXPECT_EQ(ending.status, 3);
  EXPECT_HOLDS(ending.err, "the driver runs CUDA 11 at most");
}

TEST_F(VerifierWithToolkit, KeepsAHarnessThatNvccBuildsAloneAndReplacesNoOtherFile) {
  if (findProgram("warplint", fs::path(VERIFIER_PROGRAM).parent_path()).empty())
    GTEST_SKIP() << "warplint is not installed";
  const Folder folder{
      {".git/HEAD", ""},
      {"include/cells.h",
       "#pragma once\nstruct Cells { const float* __restrict__ in; int2* out; void* spare; int n; bool on; };\n"},
      {"src/k.cuh", "#include \"cells.h\"\n__global__ void k(Cells c) {\n"
                    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < c.n) c.out[i].x = c.in[i];\n}\n"},
      {"src/a.cu",
       "\xef\xbb\xbf#include \"cells.h\"\r\n#include \"k.cuh\"\r\n#define N 100\r\n"
       "static void run(const Cells* c, float by, cudaStream_t s) { k<<<(c->n + N - 1) / N, N, 0, s>>>(*c); }\r\n"},
      {"taken/run.harness.cu", "mine"}};
  const auto keepIn = [&](const std::string& where) {
    return runVerifier({"src/a.cu", "--keep-harness", where}, folder.path(),
                       {{"CUDA_VISIBLE_DEVICES", ""}, {"XDG_CACHE_HOME", temporary.path()}});
  };
  for (int time = 0; time < 2; ++time) EXPECT_HOLDS(keepIn("kept").err, "wrote kept/run.harness.cu");
  const Folder elsewhere{{"report.cu", readFile(folder.path() / "kept/run.harness.cu")}};
  const Ending built = execute({{findToolkit().nvcc, "report.cu"}, elsewhere.path(), {}});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_HOLDS(execute({{elsewhere.path() / "a.out", "0"}, {}, {}}).err, "c->n = 101");

  EXPECT_EQ(keepIn("taken").status, 2);
  EXPECT_EQ(readFile(folder.path() / "taken/run.harness.cu"), "mine");
}

TEST_F(VerifierWithToolkit, ThePreloadedTracerLeavesOtherInterposersWorking) {
  const Folder folder{
      {"next.c", "#define _GNU_SOURCE\n#include <dlfcn.h>\nint getpid(void) {\n"
                 "  void* next = dlsym(RTLD_NEXT, \"getpid\");\n  return next != (void*)getpid && next ? 7 : 1;\n}\n"},
      {"main.c", "int getpid(void);\nint main(void) { return getpid(); }\n"}};
  const std::string tracer = buildTracer(findToolkit(), folder.path() / "tracer");
  const Ending ending = execute(
      {{"/bin/sh", "-c",
        "gcc -shared -fPIC next.c -o next.so -ldl && gcc main.c && LD_PRELOAD=\"$0 ./next.so\" ./a.out", tracer},
       folder.path(),
       {}});
  EXPECT_EQ(ending.status, 7) << ending.err;
}

TEST_F(VerifierWithToolkit, PrintfProbeTakesEveryKindOfArgument) {
  const Folder folder{{"a.cu", R"(#include <cstdio>
    enum class Colour : char { Red };
    struct Bits { int low : 3; };
    __host__ __device__ void both(float f) { std::printf("%f\n", f); }
    __global__ void k(const int* p, char* s, volatile short* v, Bits b) {
      ::printf("none");
      printf("%p %s %s %d %d %d %zu %d %p\n", p, s, "text", *v, b.low, true, sizeof b, Colour::Red, nullptr);
      both(1);
    }
    int main() { printf("host\n"); })"}};
  const Ending built = execute(
      {{findToolkit().nvcc, "-ptx", "-include", fs::path(VERIFIER_TESTS) / "../tracer/printf_probe.cuh", "a.cu"},
       folder.path(),
       {}});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_HOLDS(readFile(folder.path() / "a.ptx"), "warplint_probe");
}

} // namespace
} // namespace warplint::verify

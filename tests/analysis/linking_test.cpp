#include "analysis/lint.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kLauncher = "#include \"op.h\"\n__global__ void k() {}\nvoid op(int t) { k<<<1, t>>>(); }\n";
constexpr const char* kHeader = "#include <cuda_runtime.h>\nvoid op(int t);\n";

TEST(Linking, FollowsChecksAndSizesIntoACallersFile) {
  const TempProject project{
      {"lib/op.cu", kLauncher},
      {"lib/op.h", kHeader},
      {"app/use.cpp", "#include \"../lib/op.h\"\nint use() { op(37); return cudaGetLastError(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("lib/op.cu:3 block-not-warp-multiple"));
  EXPECT_EQ(lint(project, rules(), {"lib/op.cu"}).findings, lint(project).findings);
}

TEST(Linking, JudgesEachOfManyLaunchersUnderOneCaller) {
  TempProject project{{"op.h", kHeader}};
  std::string declarations;
  std::string calls;
  for (int index = 0; index < 40; ++index) {
    const std::string name = "op" + std::to_string(index);
    project.write(
        name + ".cu",
        "static __global__ void k(int* p) { for (int i = 0; i < 9; ++i) p[i * blockIdx.x + threadIdx.x] += i; }\n"
        "void " +
            name + "(int* p, int t) { k<<<2, t>>>(p); }\n");
    declarations += "void " + name + "(int*, int);";
    calls += "case " + std::to_string(index) + ": " + name + (index == 38 ? "(p, 37); break;" : "(p, 64); ") +
             (index == 39 ? "return 0;" : "break;");
  }
  project.write("use.cu", declarations + "int use(int* p, int which) { switch (which) {" + calls +
                              "} return cudaGetLastError(); }\n");
  EXPECT_THAT(lint(project).findings, ElementsAre("op38.cu:2 block-not-warp-multiple", "op39.cu:2 unchecked-launch"));
  EXPECT_THAT(lint(project, rules(), {"op39.cu"}).findings, ElementsAre("op39.cu:2 unchecked-launch"));
}

TEST(Linking, DoesNotTakeRegisteredFunctionsToCallEachOther) {
  const TempProject project{
      {"op.cu", kLauncher},
      {"op.h", kHeader},
      {"ext.cpp", "#include <torch/extension.h>\n#include \"op.h\"\nint last() { return cudaGetLastError(); }\n"
                  "PYBIND11_MODULE(ext, m) { m.def(\"op\", &op); m.def(\"last\", &last); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("op.cu:3 unbounded-launch-size", "op.cu:3 unchecked-launch"));
}

TEST(Linking, DoubtsAVirtualCallOnlyFromAFileThatChecks) {
  TempProject project{{"base.h", "struct Base { virtual void run() = 0; };\nvoid finish();\n"},
                      {"op.cu",
                       "#include \"base.h\"\n__global__ void k() {}\nstruct Op : Base { void run() override; };\n"
                       "void Op::run() { k<<<1, 32>>>(); }\n"},
                      {"finish.cu", "#include \"base.h\"\nvoid finish() { if (cudaGetLastError()) abort(); }\n"},
                      {"use.cpp", "#include \"base.h\"\nvoid use(Base& each) { each.run(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("op.cu:4 unchecked-launch"));
  project.write("use.cpp", "#include \"base.h\"\nvoid use(Base& each) { each.run(); finish(); }\n");
  const Linted checked = lint(project);
  EXPECT_THAT(checked.findings, IsEmpty());
  EXPECT_THAT(checked.report.launches.at(0).notAnalyzed, testing::HasSubstr("virtual"));
}

TEST(Linking, FindsACallerInATemplateThatLostItsInstantiations) {
  const auto caller = [](const std::string& after) {
    return "#include <gone.h>\n#include \"op.h\"\ntemplate <class T> int use(Gone<T> x) { op(32); return " + after +
           "; }\ntemplate int use(Gone<float>);\n";
  };
  TempProject project{{"op.cu", kLauncher}, {"op.h", kHeader}, {"use.cpp", caller("cudaGetLastError()")}};
  EXPECT_THAT(lint(project).findings, IsEmpty());
  project.write("use.cpp", caller("cudaDeviceSynchronize()"));
  EXPECT_THAT(lint(project).findings, ElementsAre("op.cu:3 unchecked-launch"));
}

TEST(Linking, SeesALaunchFromTheMacroOfAnIgnoredHeader) {
  const TempProject project{{".gitignore", "generated/\n"},
                            {"generated/go.h", "#define GO(kernel, threads) kernel<<<1, threads>>>()\n"},
                            {"a.cu", "#include \"generated/go.h\"\n__global__ void k() {}\n"
                                     "int f() { GO(k, 2048); return cudaGetLastError(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("a.cu:3 block-too-large"));
}

TEST(Linking, GoesThroughAFileThatKnowsNoCuda) {
  const TempProject project{{"op.cu", kLauncher},
                            {"op.h", kHeader},
                            {"middle.cpp", "#include \"op.h\"\nvoid middle() { op(32); }\n"},
                            {"main.cu", "void middle();\nint main() { middle(); return cudaGetLastError(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("op.cu:3 missing-sync"));
}

TEST(Linking, KeepsProgramsWithTheSameNamesApart) {
  const TempProject project{
      {"a/op.cu", kLauncher},
      {"a/op.h", kHeader},
      {"b/op.cu", kLauncher},
      {"b/op.h", kHeader},
      {"a/main.cu", "#include \"op.h\"\nint main() { op(32); cudaDeviceSynchronize(); }\n"},
      {"b/main.cu",
       "#include \"op.h\"\nint main() { op(2048); return cudaGetLastError() || cudaDeviceSynchronize(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("a/op.cu:3 unchecked-launch", "b/op.cu:3 block-too-large"));
}

TEST(Linking, FindsACheckWrapperInAnotherFile) {
  const TempProject project{
      {"a.cu", "void finish();\n__global__ void k() {}\nvoid f() { k<<<1, 32>>>(); finish(); }\n"},
      {"b.cu", "void finish() { if (cudaGetLastError()) abort(); }\n"}};
  EXPECT_THAT(lint(project).findings, IsEmpty());
}

TEST(Linking, FollowsALauncherThatIsPassedOrReturned) {
  const TempProject project{
      {"op.h", "using Op = void (*)(int);\nvoid op(int t);\nOp pick();\n"},
      {"op.cu", std::string(kLauncher) + "static void hidden(int) { k<<<1, 32>>>(); }\nOp pick() { return hidden; }\n"},
      {"use.cu", "#include \"op.h\"\nstatic void call(Op each) { each(32); }\nint use() { call(op); pick()(1); return "
                 "cudaGetLastError(); }\n"}};
  EXPECT_THAT(lint(project).findings, IsEmpty());
}

TEST(Linking, CountsTheCallersOfAHeadersFunctionInEveryIncluder) {
  const TempProject project{{"op.cuh", "static __global__ void k() {}\ninline void first() { k<<<1, 32>>>(); }\ninline "
                                       "void second() { k<<<1, 32>>>(); }\n"},
                            {"a.cu", "#include \"op.cuh\"\nint a() { first(); return cudaGetLastError(); }\n"},
                            {"b.cu", "#include \"op.cuh\"\nvoid b() { second(); }\n"}};
  EXPECT_THAT(lint(project).findings, ElementsAre("op.cuh:3 unchecked-launch"));
}

TEST(Linking, FindsTheCallerOfAFunctionThatAnIncludedFileDefines) {
  const TempProject project{
      {"op.cuh", "__global__ void k() {}\nextern \"C\" void op() { k<<<1, 32>>>(); }\n"},
      {"all.cu", "#include \"op.cuh\"\n"},
      {"use.cpp",
       "#include <cuda_runtime.h>\nextern \"C\" void op();\nint use() { op(); return cudaGetLastError(); }\n"}};
  EXPECT_THAT(lint(project).findings, IsEmpty());
}

TEST(Linking, AnUnseenCheckLeavesTheLaunchNotAnalyzedUntilItIsNamed) {
  const std::string code = "#include <absent.h>\n__global__ void k() {}\nvoid f() { k<<<1, 32>>>(); AFTER_LAUNCH; }\n";
  const Linted unknown = lint(code);
  EXPECT_THAT(unknown.findings, IsEmpty());
  EXPECT_THAT(unknown.report.launches.at(0).notAnalyzed, testing::HasSubstr("AFTER_LAUNCH"));
  AnalysisSettings settings = rules();
  settings.checkWrappers = {"AFTER_LAUNCH"};
  EXPECT_EQ(lint(code, settings).report.launches.at(0).checked, FollowUp::Yes);
}

TEST(Linking, AGraphicsCallOfAMissingHeaderIsNoCheck) {
  EXPECT_THAT(
      lint("#include <absent.h>\n__global__ void k() {}\nvoid f() { k<<<1, 32>>>(); glutReportErrors(); }\n").findings,
      ElementsAre("a.cu:3 unchecked-launch"));
}

} // namespace
} // namespace warplint::test

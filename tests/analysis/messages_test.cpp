// What findings say, and how settings and guards change them.
#include "analysis/lint.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

std::string host(const std::string& body) {
  return "__global__ void k() {}\ncudaError_t run(int batch, int steps) {\n" + body +
         "\nreturn cudaGetLastError();\n}\n";
}

std::vector<std::string> messages(const std::string& body, const AnalysisSettings& settings = rules(true)) {
  std::vector<std::string> all;
  for (const Finding& finding : lint(host(body), settings).report.findings) all.push_back(finding.message);
  return all;
}

TEST(Messages, GiveTheValueAndWhereItCameFrom) {
  const Finding finding =
      lint(host("int base = 30;\nint threads = base + 7;\nk<<<1, threads>>>();")).report.findings.at(0);
  EXPECT_EQ(finding.message, "block of 37 threads occupies 2 warps (64 lanes); 42% stay idle");
  EXPECT_THAT(finding.notes,
              ElementsAre(Field(&Note::message, "'threads' is 37"), Field(&Note::message, "'base' is 30")));
}

TEST(Messages, GiveTheValueOfAWholeMacro) {
  const auto notesWith = [](const std::string& macros) {
    return lint(macros + host("k<<<1, THREADS>>>();")).report.findings.at(0).notes;
  };
  EXPECT_THAT(notesWith("#define LANES 20\n#define THREADS (2 * LANES)\n"),
              ElementsAre(Field(&Note::message, "'THREADS' is 40"), Field(&Note::message, "'LANES' is 20")));
  EXPECT_THAT(notesWith("#define THREADS ((int)40)\n"), ElementsAre(Field(&Note::message, "'THREADS' is 40")));
  EXPECT_THAT(notesWith("#define THREADS 2 * 20\n"), testing::IsEmpty());
}

TEST(Messages, PointToTheWaitWhoseResultIsDiscarded) {
  const std::string code =
      "__global__ void k() {}\nint f(bool quick) {\nk<<<1, 32>>>();\nif (cudaGetLastError()) return 1;\n"
      "if (quick) cudaStreamSynchronize(0);\nelse return cudaDeviceSynchronize();\nreturn 0;\n}\n";
  const Finding finding = lint(code).report.findings.at(0);
  EXPECT_EQ(finding.rule, "unchecked-sync");
  EXPECT_EQ(finding.notes.at(0).location.begin, code.find("cudaStreamSynchronize"));
}

TEST(Messages, PointToACheckThatTheFlagsLeaveOut) {
  const Report report = lint("__global__ void k() {}\nvoid f() {\nk<<<1, 32>>>();\n#ifdef DEBUG\nif "
                             "(cudaGetLastError()) abort();\n#endif\n}\n")
                            .report;
  EXPECT_THAT(report.findings.at(0).notes.back().message, testing::HasSubstr("flags in force"));
}

TEST(StrictRules, NameTheInputThatBreaksTheLaunch) {
  EXPECT_THAT(
      messages("k<<<dim3(1, batch * steps), 32>>>();"),
      ElementsAre(
          "with batch = 1 and steps = 0, grid.y is 0, and the launch is refused",
          "with batch = 1 and steps = 65536, the launch is refused; it fails when batch * steps > 65535 (grid.y)"));
  EXPECT_THAT(
      messages("k<<<1, 32, steps * 4>>>();"),
      ElementsAre(
          "with steps = 12289, the launch is refused; it fails when steps * 4 > 49152 (bytes of shared memory)"));
}

TEST(StrictRules, StateTheLastSizeThatFitsForEachWayOfRounding) {
  for (const auto& [grid, condition] :
       {std::pair("(batch + 3) / 4", "batch = 262141, the launch is refused; it fails when batch > 262140 "),
        std::pair("batch / 2 + 1", "batch = 131070, the launch is refused; it fails when batch > 131069 ")})
    EXPECT_THAT(messages(std::string("k<<<dim3(1, ") + grid + "), 32>>>();", rules()),
                ElementsAre(testing::HasSubstr(condition)));
}

TEST(Messages, NameInputsAsTheSourceDoes) {
  const std::string code = "struct Image { int rows; long size(int) const; };\n__global__ void k() {}\n"
                           "cudaError_t run(const Image* image) {\nk<<<dim3(1, image->rows), 32>>>();\n"
                           "k<<<dim3(1, image->size(2)), 32>>>();\nreturn cudaGetLastError();\n}\n";
  const Report report = lint(code).report;
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_THAT(report.findings[0].witness, ElementsAre(testing::FieldsAre("image->rows", 65536)));
  EXPECT_THAT(report.findings[1].witness, ElementsAre(testing::FieldsAre("image->size(2)", 65536)));
}

TEST(Messages, CallAnInputByOneName) {
  const std::string types = "struct Range { int start, end; };\nstruct Shape { int sizes[2]; };\n";
  for (const auto& [body, message] :
       {std::pair("Shape shape; shape.sizes[1] = steps; k<<<1, steps>>>();",
                  "with steps = 1025, the launch is refused; it fails when steps > 1024 "),
        std::pair("Range r; r.start = batch + 1; r.end = steps + 2; k<<<1, r.end - r.start>>>();",
                  "fails when r.end - r.start > 1024 "),
        std::pair("dim3 grid; grid.z = batch; k<<<grid, 32>>>();",
                  "with batch = 65536, the launch is refused; it fails when batch > 65535 ")})
    EXPECT_THAT(lint(types + host(body)).report.findings,
                testing::Contains(Field(&Finding::message, testing::HasSubstr(message))));
}

TEST(StrictRules, AreSilencedByGuardsClampsAndAssertions) {
  for (const char* body :
       {"if (batch == 0) return cudaSuccess; k<<<(batch + 31) / 32, 32>>>();", "k<<<max(1, batch), 32>>>();",
        "k<<<batch / 32 + 1, 32>>>();", "k<<<dim3(1, ceil(sqrt(batch))), 32>>>();",
        "assert(steps > 0 && steps <= 1024); k<<<1, steps>>>();",
        "if (batch < 1) abort(); k<<<dim3(1, min(batch, 65535)), 32>>>();"})
    EXPECT_THAT(messages(body), IsEmpty()) << body;
}

TEST(StrictRules, TrustAGuardAgainstADeviceLimit) {
  EXPECT_THAT(messages("cudaFuncAttributes a; cudaFuncGetAttributes(&a, k);"
                       "if (steps < 1 || steps > a.maxThreadsPerBlock) abort(); k<<<1, steps>>>();"),
              IsEmpty());
}

TEST(Settings, HideASmallIdleShare) {
  AnalysisSettings settings = rules();
  settings.minIdlePercent = 5;
  EXPECT_THAT(messages("k<<<1, 500>>>();", settings), IsEmpty());
  EXPECT_EQ(messages("k<<<1, 100>>>();", settings).size(), 1U);
}

TEST(Settings, DemandAnImmediateCheckOrAWaitForEveryLaunch) {
  const std::string code =
      host("k<<<1, 32>>>();\nk<<<1, 32>>>();\nif (cudaGetLastError() || cudaDeviceSynchronize()) abort();");
  EXPECT_THAT(lint(code).findings, IsEmpty());
  AnalysisSettings settings = rules();
  settings.check = CheckPolicy::Immediately;
  settings.sync = SyncPolicy::EveryLaunch;
  EXPECT_THAT(lint(code, settings).findings, ElementsAre("a.cu:3 missing-sync", "a.cu:3 unchecked-launch"));
}

TEST(Limits, ThirtyBranchesBeforeALaunchStillGiveItsFault) {
  std::string body = "int t = 32;\n";
  for (int i = 0; i < 30; ++i) body += "if (batch == " + std::to_string(i) + ") t += " + (i == 17 ? "5" : "32") + ";\n";
  EXPECT_THAT(messages(body + "k<<<1, t>>>();", rules()), ElementsAre(testing::HasSubstr("block of 37 threads")));
}

} // namespace
} // namespace warplint::test

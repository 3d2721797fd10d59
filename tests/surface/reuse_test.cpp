// A lint parses and runs only what it must, and finds the same as one that starts from nothing.
#include "programs.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>
#include <regex>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// What a lint says that it did: the files that it "parsed", or the functions that it "ran".
Words work(const TempProject& project, const std::string& verb, Words arguments = {}) {
  arguments.insert(arguments.begin(), {"env", "WARPLINT_DEBUG=1", warplintPath(), "--cache-dir=.cache"});
  const std::string log = run(arguments, {.folder = project.root()}).err;
  const std::regex line(verb + R"~( "(?:[^"]*/)?([^"]*)")~");
  std::set<std::string> names;
  for (std::sregex_iterator each(log.begin(), log.end(), line), end; each != end; ++each) names.insert((*each)[1]);
  return {names.begin(), names.end()};
}

std::string named(const std::string& name, const std::string& block, const std::string& check = "cudaGetLastError()") {
  return "int " + name + "(int n) {\n  k<<<2, " + block + ">>>();\n  return " + check + ";\n}\n";
}

TEST(Reuse, AnEditRunsOnlyWhatItCanAffect) {
  const TempProject project{{"a.cu", kKernel + named("first", "33") + named("second", "35")}};
  EXPECT_THAT(work(project, "ran"), ElementsAre("first", "second"));
  project.write("a.cu",
                "// Moves all.\nint other() { return 1; }\n" + kKernel + named("first", "33") + named("second", "35"));
  EXPECT_THAT(work(project, "ran"), IsEmpty());
  project.write("a.cu", kKernel + named("first", "37") + named("second", "35"));
  EXPECT_THAT(work(project, "ran"), ElementsAre("first"));
  project.write("a.cu", "__global__ void k() { __syncthreads(); }\n" + named("first", "37") + named("second", "35"));
  EXPECT_THAT(work(project, "ran"), ElementsAre("first", "second"));
}

TEST(Reuse, RandomEditsGiveWhatAFreshLintDoes) {
  const std::vector<std::pair<std::regex, std::string>> edits{{std::regex("\n"), "\n\n/* moved */\n"},
                                                              {std::regex(R"(\b(32|64|128|256|1024)\b)"), "$1 + 1"},
                                                              {std::regex(R"(cudaGetLastError\(\))"), "cudaSuccess"},
                                                              {std::regex(R"(__syncthreads\(\);)"), ""},
                                                              {std::regex(" < "), " <= "},
                                                              {std::regex(R"(\bn\b)"), "(n)"}};
  std::vector<std::filesystem::path> samples;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(WARPLINT_SOURCE_DIR "/test-inputs/field"))
    if (entry.path().extension() == ".cu") samples.push_back(entry.path());
  std::ranges::sort(samples);
  ASSERT_GT(samples.size(), 20U);
  const TempProject project;
  const auto nameOf = [](const std::filesystem::path& file) {
    return file.parent_path().filename().string() + '-' + file.filename().string();
  };
  for (const auto& sample : samples) std::filesystem::copy(sample, project.path(nameOf(sample)));
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const Words report{"--format", "json", "--select", "all", "--cache-dir=.cache"};
  lint(project, report);
  for (int round = 0; round < 3; ++round) {
    for (const auto& sample : samples) {
      const std::string text = project.read(nameOf(sample));
      const auto& [pattern, replacement] = edits[random() % 2 == 0 ? 0 : random() % edits.size()];
      const std::size_t from = random() % text.size();
      project.write(nameOf(sample), text.substr(0, from) + std::regex_replace(text.substr(from), pattern, replacement,
                                                                              std::regex_constants::format_first_only));
    }
    EXPECT_EQ(lint(project, report).out, lint(project, {"--format", "json", "--select", "all", "--no-cache"}).out);
  }
}

TEST(Reuse, AnInstalledPyTorchChangesNothing) {
  const TempProject packages{{"torch/include/ATen/ATen.h", "namespace at { constexpr int rare = 2048; }\n"},
                             {"torch/include/torch/extension.h", ""}};
  const TempProject project{{"a.cu", "#include <ATen/ATen.h>\n" + launcher("at::rare")}};
  const RunResult with = runWarplint({}, {.folder = project.root(), .environment = {{"PYTHONPATH", packages.root()}}});
  EXPECT_EQ(with.out, lint(project).out);
  EXPECT_THAT(found(project, {"a.cu"}), IsEmpty());
  EXPECT_THAT(lint(project, {"--", "-I", packages.path("torch/include")}).out, testing::HasSubstr("block-too-large"));
}

/// `dispatch` calls one launcher in each of five files, and `through` leads to the first in a second way.
void writeHub(const TempProject& project, const std::string& dispatch, const std::string& through = "") {
  std::string header = "#include <cuda_runtime.h>\nint through(int n);\n";
  for (const std::string name : {"a", "b", "c", "d", "e"}) {
    header += "int " + name + "(int n);\n";
    project.write(name + ".cu", "#include \"ops.h\"\nstatic " + kKernel +
                                    named(name, "64", name == "e" ? "cudaGetLastError()" : "0"));
  }
  project.write("ops.h", header);
  project.write("through.cu", "#include \"ops.h\"\nstatic " + kKernel + "int through(int n) {\n" + through +
                                  "  k<<<2, 64>>>();\n  return cudaGetLastError();\n}\n");
  project.write("hub.cu", "#include \"ops.h\"\nint dispatch(int op) {\n" + dispatch + "}\n");
}

const std::string kOthers =
    "  if (op == 1) b(op); else if (op == 2) c(op); else if (op == 3) d(op); else if (op == 4) e(op);\n";

TEST(Reuse, LaunchersBesideTheNamedOneAreNotParsed) {
  const TempProject project;
  writeHub(project, kOthers + "  else a(op);\n  return cudaGetLastError();\n");
  EXPECT_THAT(work(project, "parsed", {"a.cu"}), UnorderedElementsAre("a.cu", "hub.cu"));
  EXPECT_THAT(found(project, {"a.cu", "--require-complete"}), IsEmpty());
}

TEST(Reuse, ALauncherThatMayMakeTheCheckIsRead) {
  const TempProject project;
  writeHub(project, kOthers + "  a(op);\n  return e(op);\n");
  EXPECT_THAT(found(project, {"a.cu", "--require-complete"}), IsEmpty());
  writeHub(project, kOthers + "  a(op);\n  return b(op);\n");
  EXPECT_THAT(found(project, {"a.cu", "--require-complete"}), ElementsAre("a.cu:4 unchecked-launch"));
}

TEST(Reuse, ALauncherOnASecondWayToTheLaunchIsRead) {
  const TempProject project;
  writeHub(project,
           "  if (op == 0) { a(op); return cudaGetLastError(); }\n" + kOthers + "  else through(op);\n  return 0;\n",
           "  if (n > 9) return a(n);\n");
  EXPECT_THAT(found(project, {"a.cu"}), ElementsAre("a.cu:4 unchecked-launch"));
}

} // namespace
} // namespace warplint::test

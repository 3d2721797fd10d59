// What the verifier reads: plans, changed lines and the user's tree.
#include "gpu/sources.h"
#include "gpu/written_files.h"
#include "plan/fingerprint.h"
#include "support.h"
#include "trace/run.h"

#include <random>

namespace warplint::verify {
namespace {

const std::string source = "int main() {\n  k<<<1, 37>>>();\n}\n";

std::string planText(const std::string& file = "src/a.cu") {
  const std::string edits =
      R"([{"file": "FILE", "begin": {"line": 2, "byte": 9}, "end": {"line": 2, "byte": 11}, "text": "64"}])";
  const std::string place = R"("file": "FILE", "line": 2, "column": 3, "first_line": 2, "last_line": 2, "kernel": "k")";
  return replaceAll(
      R"({"format": "warplint-plan", "version": 1, "root": "elsewhere", "left_out": [], "a later key": 1.5,
    "files": [{"path": "FILE", "fingerprint": ")" +
          fingerprint(source) + R"("}],
    "units": [{"file": "FILE", "flags": []}], "edits": )" +
          edits + R"(, "findings": [
      {"rule": "block-not-warp-multiple", "severity": "warning", )" +
          place + R"(, "fixed": true,
       "fix": {"title": "use 64", "applicability": "safe", "edits": )" +
          edits + R"(}},
      {"rule": "grid-truncation", "severity": "warning", )" +
          place + R"(, "fixed": false,
       "fix": {"title": "round up", "applicability": "unsafe", "edits": []}},
      {"rule": "unchecked-sync", "severity": "note", )" +
          place + R"(, "fixed": false, "fix": null}]})",
      "FILE", file);
}

Plan planOf(const std::string& json) {
  const Folder folder{{"plan.json", json}};
  return readPlan(folder.path() / "plan.json");
}

TEST(VerifierPlan, KeepsUnfixedFindingsButNotNotes) {
  const Plan plan = planOf(planText());
  ASSERT_EQ(plan.subjects.size(), 2U);
  EXPECT_EQ(plan.subjects[0].notFixed, "");
  EXPECT_EQ(plan.versions.at(plan.subjects[0].alone), plan.versions.at("after"));
  EXPECT_HOLDS(plan.subjects[1].notFixed, "--unsafe-fixes");
}

TEST(VerifierPlan, FitsAnotherCheckoutWithOtherLineEnds) {
  const Folder checkout{{"src/a.cu", "\xef\xbb\xbf" + replaceAll(source, "\n", "\r\n")}};
  const Plan plan = planOf(planText());
  EXPECT_EQ(locateRoot(plan, checkout.path() / "src", {}), checkout.path());
  EXPECT_EQ(locateRoot(plan, "/", checkout.path()), checkout.path());
  EXPECT_EQ(applyEdits(plan.versions.at("after"), checkout.path()).at("src/a.cu"),
            "\xef\xbb\xbfint main() {\r\n  k<<<1, 64>>>();\r\n}\r\n");
}

TEST(VerifierPlan, RefusesWhatDoesNotFit) {
  const Folder checkout{{"src/a.cu", "// new\n" + source}, {"b.cu", "x\n"}};
  const Plan plan = planOf(planText());
  EXPECT_HOLDS(errorOf([&] { locateRoot(plan, checkout.path(), {}); }), "src/a.cu has changed since the plan was made");
  EXPECT_HOLDS(errorOf([&] { locateRoot(plan, checkout.path(), "src"); }), "cannot find src/a.cu");
  EXPECT_HOLDS(errorOf([&] { applyEdits({{"b.cu", {9, 0}, {9, 0}, ""}}, checkout.path()); }), "line 9");
  EXPECT_HOLDS(errorOf([] { planOf(planText("../a.cu")); }), "leaves the project");
  EXPECT_HOLDS(errorOf([] { planOf(replaceAll(planText(), "\"version\": 1", "\"version\": 2")); }), "has version 2");
  EXPECT_HOLDS(errorOf([] { planOf("{\"findings\": []}"); }), "plan.json: this is no plan");
  EXPECT_HOLDS(errorOf([] { planOf(replaceAll(planText(), "\"column\": 3", "\"column\": \"3\"")); }), "column");
  EXPECT_HOLDS(errorOf([] { planOf(std::string("\xff\xfe{\0}\0", 6)); }), "UTF-16");
  for (std::size_t size = 0; size < planText().size(); size += 97)
    EXPECT_NE(errorOf([&] { planOf(planText().substr(0, size)); }), "") << size;
}

TEST(VerifierHunks, FollowEveryUnchangedLine) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must come again.
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> before;
    std::vector<std::string> after;
    std::map<unsigned, unsigned> kept;
    for (unsigned line = 1; line <= 30; ++line) {
      before.push_back(random() % 4 == 0 ? "}" : text("launch {};", line));
      if (random() % 5 == 0) after.emplace_back(random() % 2 == 0 ? "}" : "check();");
      if (random() % 5 == 0) continue;
      after.push_back("  " + before.back());
      if (before.back() != "}") kept[line] = after.size();
    }
    const Hunks hunks = compareTexts(join(before, "\n"), join(after, "\r\n"));
    for (const auto& [from, to] : kept) ASSERT_EQ(follow(hunks, from).after, (LineRange{to, to + 1})) << round;
  }
}

TEST(VerifierTree, CopyNeverLeadsBackIntoTheOriginal) {
  const Folder outside{{"common/c.h", "outside"}};
  const Folder tree{{"src/a.cu", "original"}, {".git/HEAD", ""}, {"build/CMakeCache.txt", ""}};
  fs::create_symlink(tree.path() / "src/a.cu", tree.path() / "link.cu");
  fs::create_directory_symlink(outside.path() / "common", tree.path() / "common");
  fs::create_directory_symlink(tree.path(), outside.path() / "common/back");
  fs::create_symlink("nowhere", tree.path() / "dangling");

  const Folder copy;
  copyTree(listTree(tree.path(), true), copy.path());
  for (const char* file : {"link.cu", "common/c.h", "common/back/src/a.cu"}) placeFile(copy.path(), file, "edited");
  EXPECT_EQ(readFile(copy.path() / "src/a.cu"), "edited");
  EXPECT_EQ(readFile(tree.path() / "src/a.cu"), "original");
  EXPECT_EQ(readFile(outside.path() / "common/c.h"), "outside");
  EXPECT_FALSE(fs::exists(copy.path() / ".git"));
  EXPECT_FALSE(fs::exists(copy.path() / "build"));
}

TEST(VerifierTree, HugeDataIsCopiedOnlyForAProjectsOwnCommands) {
  const Folder tree{{"a.cu", ""}, {"small.bin", "x"}, {"weights.bin", ""}};
  fs::resize_file(tree.path() / "weights.bin", std::uintmax_t{1} << 30U);
  EXPECT_EQ(listTree(tree.path(), false).entries.size(), 2U);
  EXPECT_EQ(listTree(tree.path(), true).entries.size(), 3U);
}

TEST(VerifierTree, EachMainIsAProgramWithTheFilesBesideIt) {
  const Folder tree{{"one/main.cu", "#include \"part.cu\"\nint\nmain () {}"},
                    {"one/part.cu", ""},
                    {"one/kernels.cu", "// int main() is elsewhere\nint domain();"},
                    {"two/main.cpp", "int main(int, char**) {}"}};
  std::vector<std::string> found;
  for (const Program& program : findPrograms(projectFromPair(tree.path(), tree.path(), false)))
    for (const Unit& unit : program.units) found.push_back(program.name + " " + unit.file);
  EXPECT_EQ(join(found, ", "), "one/main.cu one/main.cu, one/main.cu one/kernels.cu, two/main.cpp two/main.cpp");
}

TEST(VerifierSources, WrapsEachReadOfAPositionAndNoAssignment) {
  EXPECT_EQ(withWrappedPositions("i = blockIdx.y*blockDim.y+threadIdx.z; if (gridDim.x==1 || threadIdx.x<=2) f();"),
            "i = warplint_position(4, blockIdx.y)*warplint_position(7, blockDim.y)+warplint_position(2, threadIdx.z); "
            "if (warplint_position(9, gridDim.x)==1 || warplint_position(0, threadIdx.x)<=2) f();");
  const std::string untouched =
      "dim3 gridDim(4); gridDim.x = 2; gridDim.y *= 2; c.blockDim.x; my_threadIdx.x; // blockIdx.x";
  EXPECT_EQ(withWrappedPositions(untouched), untouched);
  EXPECT_EQ(hiddenPositions({{"a.cu", untouched + "\n/* threadIdx */"}}), "");
  EXPECT_NE(hiddenPositions({{"a.cu", "uint3 at = threadIdx;"}}), "");
}

TEST(VerifierTree, FilesThatARunWritesAreKeptAndTakenBack) {
  const Folder original{{"log.txt", "old"}};
  const Folder copy{{"log.txt", "old and new"}, {"out.csv", "1,2"}};
  const Folder store;
  const std::string top = copy.path().string();
  const verify::Run run =
      readRun({"",
               {},
               takeWrittenFiles(text("process\nwrote 1 {0}/log.txt\nwrote 0 {0}/out.csv\nwrote 0 {0}/gone\n", top),
                                {listTree(original.path(), true), {}}, copy.path(), store.path())});
  ASSERT_EQ(run.files.size(), 2U);
  EXPECT_EQ(run.files[1].first, "out.csv");
  EXPECT_EQ(readFile(store.path() / std::to_string(run.files[1].second)), "1,2");
  EXPECT_EQ(readFile(copy.path() / "log.txt"), "old");
  EXPECT_FALSE(fs::exists(copy.path() / "out.csv"));
}

} // namespace
} // namespace warplint::verify

// Patches, and writing files.
#include "fix/diff.h"
#include "fix/write.h"
#include "hand_made.h"
#include "support/process.h"
#include "support/temp_project.h"

#include <gmock/gmock.h>

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <random>

namespace warplint::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::ptrdiff_t entryCount(const TempProject& project) {
  return std::distance(fs::directory_iterator(project.root()), {});
}

fix::FileChange change(const std::string& file, std::string before, std::string after,
                       std::set<std::string> ties = {}) {
  return {.file = file, .oldBytes = std::move(before), .newBytes = std::move(after), .tiedTo = std::move(ties)};
}

void expectGitApplies(const std::vector<fix::FileChange>& changes) {
  const TempProject project;
  std::string patch;
  for (const fix::FileChange& one : changes) {
    project.write(one.file, one.oldBytes);
    patch += fix::unifiedDiff(one.file, one.oldBytes, one.newBytes);
  }
  const RunResult result = run({"git", "apply", "--whitespace=nowarn"}, {.folder = project.root(), .input = patch});
  ASSERT_EQ(result.status, 0) << result.err;
  for (const fix::FileChange& one : changes) EXPECT_EQ(project.read(one.file), one.newBytes) << one.file;
}

TEST(Diff, ShowsThreeLinesOfContext) {
  EXPECT_EQ(fix::unifiedDiff("a.cu", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6"),
            "--- a/a.cu\n+++ b/a.cu\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n\\ No newline at end of file\n");
  EXPECT_EQ(fix::unifiedDiff("a.cu", "same\n", "same\n"), "");
}

TEST(Diff, GitAppliesItToRandomTexts) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const std::vector<std::string> pieces = {"a\n", "b\n", "c\r\n", "\n", "-- x\n", "\xe9\n", "d"};
  std::vector<fix::FileChange> changes;
  for (int i = 0; i < 300; ++i) {
    std::string before = "x";
    std::string after = random() % 4 == 0 ? "y" : "x";
    for (unsigned line = random() % 60; line > 0; --line) {
      const std::string& piece = pieces[random() % pieces.size()];
      if (random() % 12 != 0) before += piece;
      if (random() % 12 != 0) after += piece;
    }
    changes.push_back(change(std::to_string(i) + ".cu", before, after));
  }
  expectGitApplies(changes);
}

TEST(Diff, GitAppliesItToOddNamesAndHugeChanges) {
  using namespace std::string_literals;
  std::vector<fix::FileChange> changes = {change("huge.cu", "", ""),
                                          change("wide.cu", "\xff\xfeq\0\n\0r\0"s, "\xff\xfeq\0\n\0s\0"s)};
  for (int i = 0; i < 4000; ++i) {
    changes[0].oldBytes += "old\n";
    changes[0].newBytes += "new\n";
  }
  for (const char* name : {"my dir/a b.cu", "größe.cu", "q\"\\.cu", "tab\t.cu", "line\n.cu"})
    changes.push_back(change(name, "a\n", "b\n"));
  expectGitApplies(changes);
}

TEST(Write, KeepsModeAndLinks) {
  const TempProject project{{"real.cu", "old"}};
  fs::permissions(project.path("real.cu"), static_cast<fs::perms>(0751));
  fs::create_symlink("real.cu", project.path("link.cu"));
  fix::writeFile(project.path("link.cu"), "new");
  EXPECT_TRUE(fs::is_symlink(project.path("link.cu")));
  EXPECT_EQ(project.read("real.cu"), "new");
  EXPECT_EQ(fs::status(project.path("real.cu")).permissions(), static_cast<fs::perms>(0751));
  EXPECT_EQ(entryCount(project), 2);
}

TEST(Write, NamesTheFileThatCannotBeWritten) {
  const TempProject project;
  EXPECT_THAT(errorOf([&] { fix::writeFile(project.path("no/plan.json"), ""); }),
              HasSubstr("no/plan.json: No such file"));
}

TEST(Write, LeavesAloneAChangedFileAndThoseTiedToIt) {
  const TempProject project{{"a.cu", "old"}, {"b.h", "edited meanwhile"}, {"c.cu", "old"}};
  const std::vector<FileFailure> leftAlone = fix::writeChanges(
      {change(project.path("a.cu"), "old", "new", {project.path("b.h")}),
       change(project.path("b.h"), "old", "new", {project.path("a.cu")}), change(project.path("c.cu"), "old", "new")});
  ASSERT_EQ(leftAlone.size(), 2U);
  EXPECT_THAT(leftAlone[0].reason, HasSubstr("shares a fix"));
  EXPECT_THAT(leftAlone[1].reason, HasSubstr("changed while"));
  EXPECT_EQ(project.read("a.cu") + "," + project.read("b.h") + "," + project.read("c.cu"), "old,edited meanwhile,new");
  EXPECT_EQ(entryCount(project), 3);
}

TEST(Write, AFullDiskLeavesTheOldFile) {
  const TempProject project{{"a.cu", "old"}};
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  const std::vector<FileFailure> leftAlone =
      fix::writeChanges({change(project.path("a.cu"), "old", std::string(200, 'x'))});
  ::setrlimit(RLIMIT_FSIZE, &usual);
  ASSERT_EQ(leftAlone.size(), 1U);
  EXPECT_THAT(leftAlone[0].reason, HasSubstr("cannot be written"));
  EXPECT_EQ(project.read("a.cu"), "old");
  EXPECT_EQ(entryCount(project), 1);
}

} // namespace
} // namespace warplint::test

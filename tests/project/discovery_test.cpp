#include "project/files.h"
#include "project/ignore.h"
#include "project/tree.h"
#include "support/process.h"
#include "support/temp_project.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

namespace warplint::project {
namespace {

namespace fs = std::filesystem;
using test::TempProject;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<std::string> found(const Root& root) {
  std::vector<std::string> names;
  for (const TreeFile& file : walk(root).files) names.emplace_back(relativeTo(file.path, root.folder));
  return names;
}

TEST(Discovery, IgnoresWhatGitIgnores) {
  const TempProject folder{{".gitignore",
                            "\xEF\xBB\xBF# note\r\n/top.cu\r\nbuild*/\r\n*_gen.cu  \r\n!keep_gen.cu\r\na/**/deep.cu\r\n"
                            "lib/**\r\n**/x/y.cu\r\n[mn]?.cu\r\n\\#odd.cu\r\nsub/*.cuh\r\n!build1/back.cu"},
                           {"sub/.gitignore", "!again_gen.cu\nlocal.cu\n"}};
  for (const char* place : {"", "sub/", "sub/x/", "a/", "a/b/c/", "lib/", "build1/", "x/"})
    for (const char* name : {"top.cu", "one_gen.cu", "keep_gen.cu", "again_gen.cu", "deep.cu", "y.cu", "m1.cu",
                             "#odd.cu", "h.cuh", "local.cu", "back.cu", "build.cu"})
      folder.write(std::string(place) + name, "");
  ASSERT_EQ(test::run({"git", "init", "-q"}, {folder.root()}).status, 0);
  std::istringstream listed(test::run({"git", "ls-files", "-o", "--exclude-standard", "*.cu*"}, {folder.root()}).out);
  std::vector<std::string> expected;
  for (std::string line; std::getline(listed, line);) expected.push_back(line);
  ASSERT_GT(expected.size(), 20U);
  EXPECT_EQ(found({folder.root()}), expected);
}

TEST(Discovery, ExcludePatternsCoverWholeFolders) {
  const IgnoreList list("/p", {"third_party", "./gen/", "src/*.cuh"});
  for (const char* file : {"/p/a/third_party/b/c.cu", "/p/gen/a.cu", "/p/src/a.cuh"}) EXPECT_TRUE(list.covers(file));
  for (const char* file : {"/p/a/gen/a.cu", "/p/src/a.cu", "/third_party/a.cu"}) EXPECT_FALSE(list.covers(file));
}

TEST(Discovery, LeavesOutEnvironmentsAndCMakesProbes) {
  const TempProject folder{{"a.cu", ""}, {"env/pyvenv.cfg", ""}, {"env/b.cu", ""}, {"b/CMakeFiles/id.cu", ""}};
  EXPECT_THAT(found({folder.root()}), ElementsAre("a.cu"));
}

TEST(Discovery, LinksCannotLoopOrLeadOutside) {
  const TempProject outside{{"far.cu", ""}};
  const TempProject folder{{"src/a.cu", ""}};
  fs::create_directory_symlink("..", folder.path("src/up"));
  fs::create_directory_symlink("src", folder.path("alias"));
  fs::create_directory_symlink(outside.root(), folder.path("outside"));
  fs::create_symlink("self.cu", folder.path("self.cu"));
  fs::create_symlink("gone.cu", folder.path("dangling.cu"));
  fs::create_symlink(outside.path("far.cu"), folder.path("near.cu"));
  EXPECT_THAT(walk({folder.root()}).files,
              UnorderedElementsAre(TreeFile{folder.path("src/a.cu"), folder.path("src/a.cu")},
                                   TreeFile{folder.path("alias/a.cu"), folder.path("src/a.cu")},
                                   TreeFile{folder.path("near.cu"), outside.path("far.cu")}));
}

TEST(Root, IsTheCheckoutWhateverLiesBetween) {
  const TempProject folder{{"repo/.git/HEAD", ""},
                           {"repo/lib/.git", "gitdir: ../.git/modules/lib"},
                           {"repo/lib/.warplint.yaml", ""},
                           {"repo/lib/a.cu", ""},
                           {"repo/tree/.git", "gitdir: ../.git/worktrees/tree"}};
  EXPECT_EQ(findRoot(folder.path("repo/lib/a.cu"), "/"), Root{folder.path("repo")});
  EXPECT_EQ(findRoot(folder.path("repo/tree"), "/"), Root{folder.path("repo/tree")});
}

TEST(Root, WithoutGitIsTheSettingsOrTheTopmostBuildFile) {
  const TempProject folder{
      {"a/CMakeLists.txt", ""}, {"a/b/CMakeLists.txt", ""}, {"a/b/c/.warplint.yaml", ""}, {"d/e/f.cu", ""}};
  EXPECT_EQ(findRoot(folder.path("a/b/x.cu"), "/").folder, folder.path("a"));
  EXPECT_EQ(findRoot(folder.path("a/b/c/x.cu"), "/").folder, folder.path("a/b/c"));
  EXPECT_EQ(findRoot(folder.path("d/e/f.cu"), "/").folder, folder.path("d/e"));
  EXPECT_EQ(findRoot(folder.path("d/e/f.cu"), folder.path("d")).folder, folder.path("d"));
}

TEST(Root, AStrayFileDoesNotOpenTheFoldersBesideIt) {
  EXPECT_EQ(findRoot("/tmp/stray.cu", "/"), (Root{"/tmp", true}));
  EXPECT_EQ(findRoot("/stray.cu", "/"), (Root{"/", true}));
  const TempProject folder{{"a.cu", ""}, {"other/b.cu", ""}};
  EXPECT_THAT(found({folder.root(), true}), ElementsAre("a.cu"));
}

} // namespace
} // namespace warplint::project

// The state of the cache of precompiled headers costs time, and changes nothing else.
#include "frontend/header_cache.h"
#include "support/temp_project.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <future>

#include <sys/stat.h>

namespace warplint::frontend {
namespace {

class HeaderCache : public testing::Test {
protected:
  /// A thread of its own starts with no header in memory, as a worker does.
  [[nodiscard]] std::future<std::string> start(const std::string& folder) const {
    return std::async(std::launch::async, [this, folder] { return precompiledHeader(prelude, folder)->bytes.str(); });
  }
  [[nodiscard]] std::string bytes() const { return start(cache.root()).get(); }

  [[nodiscard]] std::string onlyEntry() const {
    const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(cache.root()), {});
    EXPECT_EQ(entries.size(), 1);
    return entries.at(0).filename();
  }
  [[nodiscard]] ino_t inode() const {
    struct stat status{};
    EXPECT_EQ(stat(cache.path(onlyEntry()).c_str(), &status), 0);
    return status.st_ino;
  }

  const test::TempProject system{{"library.h", "int firstVersion;"}};
  const test::TempProject cache;
  Prelude prelude{.standard = "gnu++17", .folders = {system.root()}, .text = "#include <library.h>\n"};
};

TEST_F(HeaderCache, IsMadeOnce) {
  const std::string first = bytes();
  const ino_t made = inode();
  EXPECT_NE(first.find("firstVersion"), std::string::npos);
  EXPECT_EQ(bytes(), first);
  EXPECT_EQ(inode(), made);
}

TEST_F(HeaderCache, NoticesAChangedHeaderOrStandard) {
  EXPECT_EQ(bytes().find("secondVersion"), std::string::npos);
  system.write("library.h", "int secondVersion;");
  const std::string second = bytes();
  EXPECT_NE(second.find("secondVersion"), std::string::npos);
  prelude.standard = "gnu++20";
  EXPECT_NE(bytes(), second);
}

TEST_F(HeaderCache, NoticesAMissingHeaderThatAppears) {
  prelude.text += "#include <later.h>\n";
  EXPECT_EQ(bytes().find("installedLater"), std::string::npos);
  system.write("later.h", "int installedLater;");
  EXPECT_NE(bytes().find("installedLater"), std::string::npos);
}

TEST_F(HeaderCache, ReplacesADamagedEntry) {
  const std::string expected = bytes();
  const std::string intact = cache.read(onlyEntry());
  std::string flipped = intact;
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& damaged :
       {std::string(), intact.substr(0, 9), intact.substr(0, intact.size() / 2), flipped}) {
    cache.write(onlyEntry(), damaged);
    EXPECT_EQ(bytes(), expected);
    EXPECT_EQ(cache.read(onlyEntry()), intact);
  }
}

TEST_F(HeaderCache, WorksWithoutAUsableFolder) {
  const std::string expected = bytes();
  EXPECT_EQ(start("").get(), expected);
  EXPECT_EQ(start(system.path("library.h/below-a-file")).get(), expected);
}

TEST_F(HeaderCache, ServesWorkersThatRace) {
  std::vector<std::future<std::string>> workers(4);
  for (auto& worker : workers) worker = start(cache.root());
  const std::string expected = start("").get();
  for (auto& worker : workers) EXPECT_EQ(worker.get(), expected);
  EXPECT_TRUE(onlyEntry().ends_with(".pch"));
}

} // namespace
} // namespace warplint::frontend

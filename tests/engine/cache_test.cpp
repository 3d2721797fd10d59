#include "engine/cache.h"
#include "linting.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace warplint::engine {
namespace {

namespace fs = std::filesystem;
using test::TempProject;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string sized = "#include \"size.h\"\n" + launcher("a", "SIZE");
const std::string tooLarge = "a.cu block-too-large";

std::vector<fs::path> filesIn(const std::string& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file()) files.push_back(entry.path());
  return files;
}

TEST(Cache, OnlyWhatChangedIsParsedAgain) {
  const TempProject folder{{"a.cu", sized}, {"size.h", "#define SIZE 64"}, {"b.cu", launcher("b", "64")}};
  Options options = optionsFor(folder);
  EXPECT_THAT(parsedBy(options), ElementsAre("a.cu", "b.cu"));
  EXPECT_THAT(parsedBy(options), IsEmpty());
  folder.write("b.cu", launcher("b", "64"));
  EXPECT_THAT(parsedBy(options), IsEmpty());
  folder.write("size.h", "#define SIZE 32");
  EXPECT_THAT(parsedBy(options), ElementsAre("a.cu"));
  options.useCache = false;
  EXPECT_THAT(parsedBy(options), ElementsAre("a.cu", "b.cu"));
}

TEST(Cache, TypingParsesTheEditedFileAlone) {
  const TempProject folder{{"a.cu", launcher("a", "64")}, {"b.cu", launcher("b", "64")}};
  Options options = optionsFor(folder);
  options.useCache = false;
  Engine engine;
  parsedBy(options, engine);
  const Overlay typed = {{folder.path("a.cu"), launcher("a", "65")}};
  EXPECT_THAT(parsedBy(options, engine, typed), ElementsAre("a.cu"));
  EXPECT_THAT(parsedBy(options, engine, typed), IsEmpty());
}

TEST(Cache, SeesAHeaderOutsideTheProjectChangeBehindAnOldTime) {
  const TempProject library{{"size.h", "#define SIZE 1024"}};
  const TempProject folder{{"a.cu", sized}};
  Options options = optionsFor(folder);
  options.compilerFlags = {"-I", library.root()};
  std::this_thread::sleep_for(std::chrono::milliseconds(100)); // Until its stamp is trusted.
  EXPECT_THAT(lint(options).findings, IsEmpty());
  const auto time = fs::last_write_time(library.path("size.h"));
  fs::last_write_time(library.write("size.h", "#define SIZE 2048"), time);
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre(tooLarge));
}

TEST(Cache, SeesAHeaderThatNewlyShadowsAnother) {
  const TempProject library{{"first/other.h", ""}, {"second/size.h", "#define SIZE 64"}};
  const TempProject folder{{"a.cu", sized}};
  Options options = optionsFor(folder);
  options.compilerFlags = {"-I" + library.path("absent"), "-I" + library.path("first"), "-I" + library.path("second")};
  EXPECT_THAT(lint(options).findings, IsEmpty());
  library.write("first/size.h", "#define SIZE 2048");
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre(tooLarge));
  library.write("absent/size.h", "#define SIZE 0");
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre("a.cu empty-launch"));
  folder.write("size.h", "#define SIZE 64");
  EXPECT_THAT(lint(options).findings, IsEmpty());
}

TEST(Cache, SeesFlagsSettingsAndResponseFiles) {
  const TempProject folder{
      {"a.cu", launcher("a", "SIZE")},
      {"flags.rsp", "-DSIZE=64"},
      {"compile_commands.json", R"([{"directory": ".", "file": "a.cu", "command": "nvcc -optf flags.rsp a.cu"}])"}};
  Options options = optionsFor(folder);
  Engine engine;
  const auto findings = [&] { return findingsOf(engine.lint(options, Sources())); };
  EXPECT_THAT(findings(), IsEmpty());
  folder.write("flags.rsp", "-DSIZE=2048");
  EXPECT_THAT(findings(), ElementsAre(tooLarge));
  folder.write("compile_commands.json", R"([{"directory": ".", "file": "a.cu", "command": "nvcc -DSIZE=0 a.cu"}])");
  EXPECT_THAT(findings(), ElementsAre("a.cu empty-launch"));
  options.compilerFlags = {"-USIZE", "-DSIZE=4096"};
  EXPECT_THAT(findings(), ElementsAre(tooLarge));
  options.analysis.rules = {"empty-launch"};
  EXPECT_THAT(findings(), IsEmpty());
}

TEST(Cache, SeesANewCaller) {
  const TempProject folder{{"a.h", "void a();"},
                           {"a.cu", "#include \"a.h\"\n__global__ void k() {}\nvoid a() { k<<<2, 64>>>(); }"}};
  const Options options = optionsFor(folder, {"a.cu"});
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre("a.cu unchecked-launch"));
  folder.write("b.cu", "#include \"a.h\"\nbool b() { a(); return cudaGetLastError() == cudaSuccess; }");
  EXPECT_THAT(lint(options).findings, IsEmpty());
}

TEST(Cache, DamageCostsTimeOnly) {
  const TempProject folder{{"a.cu", launcher("a", "2048")}};
  const TempProject cache;
  Options options = optionsFor(folder);
  options.cacheFolder = cache.root();
  lint(options);
  for (const fs::path& file : filesIn(cache.root()))
    std::fstream(file, std::ios::in | std::ios::out).seekp(static_cast<long>(fs::file_size(file) / 2)) << "damage";
  EXPECT_THAT(parsedBy(options), ElementsAre("a.cu"));
  for (const fs::path& file : filesIn(cache.root())) fs::resize_file(file, 3);
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre(tooLarge));
  options.cacheFolder = cache.write("a file, so nothing can be written below it", "");
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre(tooLarge));
}

TEST(Cache, PrunesItsOldestFilesAndNobodyElses) {
  const TempProject folder{{"results/thesis.tex", std::string(9000, 'x')}};
  const Cache cache(folder.root());
  for (const char* key : {"used", "old", "new"}) {
    cache.put(key, std::string(1000, 'x'));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  ASSERT_TRUE(cache.get("used"));
  cache.prune(2900);
  EXPECT_FALSE(cache.get("old"));
  EXPECT_TRUE(cache.get("used"));
  EXPECT_TRUE(cache.get("new"));
  EXPECT_TRUE(fs::exists(folder.path("results/thesis.tex")));
}

} // namespace
} // namespace warplint::engine

#include "model/error.h"
#include "opened_project.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace warplint::project {
namespace {

using test::TempProject;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

BuildFlags flagsOf(std::string_view command) {
  BuildFlags flags;
  readFlags(splitCommand(command), {"/b"}, flags);
  return flags;
}

std::string entry(const std::string& folder, std::string_view file, std::string_view command) {
  return fmt::format(R"({{"directory": "{}", "file": "{}", "command": "{}"}})", folder, file, command);
}

TEST(Flags, ReadsNvccAsCMakeWritesIt) {
  const BuildFlags flags = flagsOf(
      R"(ccache /opt/cuda/bin/nvcc -forward-unknown-to-host-compiler -ccbin g++ -DNAME=\"a,b\" -DA,B=2 -DSHAPE=1,2 )"
      R"(-I"/my inc" -I../x,y -isystem=/s1 -isystem /s2 --pre-include /p.h -std=c++20 -rdc=true -dc -Xptxas -DNO )"
      R"("--generate-code=arch=compute_80,code=[compute_80,sm_86]" -gencode arch=compute_90a,code=sm_90a -arch=native )"
      R"(-Xcompiler=-fPIC,-DHOST --compiler-options "-Wall -UGONE" --default-stream per-thread -maxrregcount 32 )"
      R"(--extended-lambda -Xcudafe --diag_suppress=1 -MD -MF -Ino -x cu -c /k.cu -o lib/CMakeFiles/t.dir/k.cu.o)");
  EXPECT_THAT(flags.macroFlags,
              ElementsAre("-DNAME=\"a,b\"", "-DA", "-DB=2", "-DSHAPE=1,2", "-D__CUDACC_RDC__", "-DHOST", "-UGONE"));
  EXPECT_THAT(flags.includeFolders, ElementsAre("/my inc", "/x", "/b/y"));
  EXPECT_THAT(flags.systemFolders, ElementsAre("/s1", "/s2"));
  EXPECT_THAT(flags.forcedIncludes, ElementsAre("/p.h"));
  EXPECT_THAT(flags.architectures, ElementsAre(80, 86, 90));
  EXPECT_EQ(flags.standard, "c++20");
  EXPECT_EQ(flags.perThreadStream, true);
  EXPECT_EQ(flags.language, Language::Cuda);
  EXPECT_EQ(flags.toolkit, "/opt/cuda");
  EXPECT_EQ(targetOf(flags.output), "/b/lib/CMakeFiles/t");
}

TEST(Flags, ReadsClangAndKeepsNothingThatRunsOrWrites) {
  const BuildFlags flags =
      flagsOf("clang++ -xcuda --cuda-gpu-arch=sm_75 --cuda-path=/cuda -DPAIR=a,b -iquote q "
              "-fplugin=evil.so -Xclang -load -Xclang -Ievil.so -Xclang -include-pch -Xclang a.pch "
              "-Xclang -include -Xclang /a.h -fgpu-default-stream=per-thread -save-temps");
  EXPECT_THAT(flags.macroFlags, ElementsAre("-DPAIR=a,b"));
  EXPECT_THAT(flags.quoteFolders, ElementsAre("/b/q"));
  EXPECT_THAT(flags.includeFolders, IsEmpty());
  EXPECT_THAT(flags.forcedIncludes, ElementsAre("/a.h"));
  EXPECT_THAT(flags.architectures, ElementsAre(75));
  EXPECT_EQ(flags.toolkit, "/cuda");
  EXPECT_EQ(flags.perThreadStream, true);
}

TEST(Database, IsFoundInAnIgnoredBuildFolderWithItsResponseFiles) {
  const TempProject folder{{".gitignore", "build*"},
                           {"a.cu", ""},
                           {"build-x/t.dir/inc.rsp", "-I\"../my inc\" --options-file t.dir/inc.rsp\r\n-DR"}};
  folder.write("build-x/compile_commands.json",
               "[" + entry(folder.path("build-x"), "../a.cu", "nvcc --options-file t.dir/inc.rsp -c ../a.cu") + "]");
  OpenedProject project(folder, {.flags = {"-UR"}});
  EXPECT_THAT(project.request("a.cu").includeFolders, ElementsAre(folder.path("my inc")));
  EXPECT_THAT(project.request("a.cu").macroFlags, ElementsAre("-DR", "-UR"));
}

TEST(Database, AFileWithoutAnEntryTakesItsNeighboursFlags) {
  const TempProject folder{{"x/a.cu", ""}, {"y/b.cu", ""}, {"y/c.c", ""}, {"y/new/h.cuh", ""}};
  folder.write("compile_commands.json",
               fmt::format("[{},{},{},{},{}]", entry(".", "x/a.cu", "nvcc -DX"), entry(".", "y/gone.cu", "nvcc -DGONE"),
                           entry("deleted", "../y/b.cu", "nvcc -DSTALE"), entry(".", "y/b.cu", "nvcc -DY"),
                           entry(".", "y/c.c", "cc -DC")));
  EXPECT_THAT(OpenedProject(folder).request("y/new/h.cuh").macroFlags, ElementsAre("-DY"));
}

TEST(Database, FollowsATreeThatWasMovedOrCopied) {
  const TempProject original{{"src/a.cu", ""}};
  const TempProject folder{
      {"src/a.cu", ""}, {"a.cu", ""}, {"src/b.cu", ""}, {"build/a.rsp", "-I" + original.path("inc")}};
  folder.write("build/compile_commands.json",
               fmt::format("[{},{}]",
                           entry(original.path("build"), original.path("src/a.cu"), "nvcc -optf a.rsp -I/far"),
                           entry(original.path("build"), original.path("src/b.cu"), "nvcc")));
  EXPECT_THAT(OpenedProject(folder).request("src/a.cu").includeFolders, ElementsAre(folder.path("inc"), "/far"));
}

TEST(Database, IsReadAsPeopleSaveIt) {
  const std::string json = "[{\"directory\": \".\",\r\n\"file\": \"a.cu\", \"arguments\": [\"nvcc\", \"-DW=a b\"]}]";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : json) utf16 += {letter, '\0'};
  for (const std::string& bytes : {json, "\xEF\xBB\xBF" + json, utf16}) {
    const TempProject folder{{"a.cu", ""}, {"compile_commands.json", bytes}};
    EXPECT_THAT(OpenedProject(folder).request("a.cu").macroFlags, ElementsAre("-DW=a b"));
  }
  const TempProject latin{{"caf\xE9.cu", ""},
                          {"compile_commands.json", "[" + entry(".", "caf\xE9.cu", "nvcc -I\xE9") + "]"}};
  EXPECT_THAT(OpenedProject(latin).request("caf\xE9.cu").includeFolders, ElementsAre(latin.path("\xE9")));
}

TEST(Database, NamesThePlaceOfAFault) {
  for (const auto& [json, message] :
       {std::pair("[\n {\"file\" 1}]", "compile_commands.json:2:10: "),
        {"", "compile_commands.json:1:1: "},
        {"{}", "must be a JSON array"},
        {R"([{"directory": ".", "file": "a.cu"}])", "entry 1 of the compilation database has neither"},
        {R"([{"directory": ".", "command": ""}])", "has no string \"file\""},
        {R"([{"directory": ".", "file": "a.cu", "arguments": [1]}])", "not an array of strings"}}) {
    const TempProject folder{{"a.cu", ""}, {"compile_commands.json", json}};
    EXPECT_THAT([&] { OpenedProject(folder).request("a.cu"); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  }
  const TempProject empty;
  EXPECT_THAT([&] { OpenedProject(empty, {.database = "out"}); },
              testing::ThrowsMessage<Error>(HasSubstr("out: there is no such compilation database")));
}

} // namespace
} // namespace warplint::project

#include "linting.h"
#include "model/error.h"

#include <gmock/gmock.h>

#include <sys/stat.h>

#include <filesystem>

namespace warplint::engine {
namespace {

using test::TempProject;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(Engine, BadPathsAreNamed) {
  const TempProject folder;
  ASSERT_EQ(::mkfifo(folder.path("pipe.cu").c_str(), 0600), 0);
  std::filesystem::create_symlink("loop.cu", folder.path("loop.cu"));
  for (const auto& [path, message] : {std::pair("gone.cu", "gone.cu: No such file"),
                                      {"pipe.cu", "pipe.cu: neither a regular file nor a folder"},
                                      {"loop.cu", "loop.cu: Too many levels"}})
    EXPECT_THAT([&] { lint(optionsFor(folder, {path})); }, ThrowsMessage<Error>(HasSubstr(message)));
  EXPECT_THAT(lint(optionsFor(folder)).files, IsEmpty());
}

TEST(Engine, FilesThatCannotMatterAreNotParsed) {
  const TempProject folder{{"a.cu", launcher("a", "64")}, {"kernel.cu", "__global__ void k() {}"}, {"b.cpp", "int b;"}};
  EXPECT_THAT(parsedBy(optionsFor(folder)), ElementsAre("a.cu"));
  EXPECT_EQ(lint(optionsFor(folder)).files.size(), 3U);
}

TEST(Engine, AHeaderIsReportedOnceWithTheFilesThatIncludeIt) {
  const TempProject folder{{"include/h.cuh", launcher("run", "THREADS")},
                           {"a.cu", "#define THREADS 2048\n#include \"h.cuh\"\nbool a() { return run(); }"},
                           {"b.cu", "#define THREADS 2048\n#include \"h.cuh\"\nbool b() { return run(); }"},
                           {"c.cu", launcher("c", "2048")}};
  for (const std::vector<std::string>& paths : {std::vector<std::string>{"a.cu"}, {"a.cu", "b.cu"}, {"include"}}) {
    const Report report = lint(optionsFor(folder, paths));
    EXPECT_THAT(findingsOf(report), ElementsAre("h.cuh block-too-large"));
    EXPECT_EQ(report.launches.size(), 1U);
  }
}

TEST(Engine, AHeaderBringsInItsIncludersOnRequest) {
  const TempProject folder{{"size.h", "#define SIZE 2048"},
                           {"a.cu", "#include \"size.h\"\n" + launcher("a", "SIZE")},
                           {"b.cu", launcher("b", "2048")}};
  Options options = optionsFor(folder, {"size.h"});
  EXPECT_THAT(lint(options).findings, IsEmpty());
  options.withIncluders = true;
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre("a.cu block-too-large"));
}

TEST(Engine, FilesThatOnlyInstantiateShareAParse) {
  const TempProject folder{{"tile.cuh",
                            "template <int N> __global__ void k() {}\n"
                            "template <int N> bool tile() { k<N><<<2, N>>>(); return cudaGetLastError(); }\n"
                            "#define TILE(n) template bool tile<n>()\n"},
                           {"a.cu", "#include \"tile.cuh\"\nTILE(32); // no line end"},
                           {"b.cu", "// generated\n#include \"tile.cuh\"\ntemplate bool tile<64>();\n"},
                           {"c.cu", "#include \"tile.cuh\"\nTILE(96);\n"}};
  EXPECT_THAT(parsedBy(optionsFor(folder)), ElementsAre("a.cu"));
  EXPECT_THAT(lint(optionsFor(folder)).launches,
              ElementsAre(Field(&LaunchSummary::blockThreads, ElementsAre(32, 64, 96))));
  folder.write("c.cu", "#include \"tile.cuh\"\nTILE(2048);\n");
  EXPECT_THAT(findingsOf(lint(optionsFor(folder, {"c.cu"}))), ElementsAre("tile.cuh block-too-large"));
}

TEST(Engine, AHeaderThatItsIncluderSkipsIsTriedAlone) {
  const TempProject folder{{"h.cuh", launcher("run", "2048")}, {"a.cu", "#ifdef EXTRA\n#include \"h.cuh\"\n#endif\n"}};
  EXPECT_THAT(findingsOf(lint(optionsFor(folder))), ElementsAre("h.cuh block-too-large"));
}

TEST(Engine, ExcludeHoldsForNamedFilesAndGitignoreDoesNot) {
  const TempProject folder{{".gitignore", "made/"},
                           {"made/a.cu", "#include \"h.cuh\"\n"},
                           {"made/h.cuh", launcher("a", "2048")},
                           {"vendor/b.cu", launcher("b", "2048")}};
  Options options = optionsFor(folder, {".", "vendor/b.cu"});
  options.exclude = {"vendor"};
  EXPECT_THAT(lint(options).files, IsEmpty());
  for (const char* path : {"made", "made/a.cu"})
    EXPECT_THAT(findingsOf(lint(optionsFor(folder, {path}))), ElementsAre("h.cuh block-too-large"));
}

TEST(Engine, EachCheckoutInAFolderIsAProjectOfItsOwn) {
  const TempProject folder{{"one/.git/HEAD", ""},
                           {"one/a.cu", "#include \"size.h\"\n" + launcher("a", "SIZE")},
                           {"one/far/away/size.h", "#define SIZE 2048"},
                           {"size.h", "#define SIZE 64"},
                           {"b.cu", launcher("b", "0")}};
  const Report report = lint(optionsFor(folder));
  EXPECT_THAT(findingsOf(report), ElementsAre("b.cu empty-launch", "a.cu block-too-large"));
  EXPECT_EQ(report.root, folder.root());
}

TEST(Engine, InactiveLaunchesAreCountedApart) {
  const TempProject folder{{"a.cu", launcher("a", "64") + "#ifdef OTHER\n" + launcher("b", "64") + "#endif\n"}};
  const Report report = lint(optionsFor(folder));
  EXPECT_EQ(report.launches.size(), 1U);
  EXPECT_EQ(report.inactiveLaunches, 1U);
  EXPECT_EQ(report.inactiveCode.size(), 1U);
}

TEST(Engine, AFileBeyondALimitCostsOnlyItself) {
  const TempProject folder{{"big.cu", launcher("big", "64") + std::string(2U << 20U, '\n')},
                           {"a.cu", launcher("a", "2048")}};
  Options options = optionsFor(folder);
  options.limits.fileMegabytes = 1;
  const Report report = lint(options);
  EXPECT_THAT(findingsOf(report), ElementsAre("a.cu block-too-large"));
  EXPECT_THAT(report.failures, ElementsAre(Field(&FileFailure::file, folder.path("big.cu"))));
  EXPECT_THAT(report.launches, ElementsAre(Field(&LaunchSummary::notAnalyzed, ""),
                                           Field(&LaunchSummary::notAnalyzed, HasSubstr("limit of 1 MB"))));
}

TEST(Engine, ARunawayParseIsStoppedAndNamed) {
  std::string bomb = "#define M0 x\n";
  for (int level = 1; level < 40; ++level) bomb += fmt::format("#define M{0} M{1} + M{1}\n", level, level - 1);
  const TempProject folder{{"a.cu", launcher("a", "2048")}};
  lint(optionsFor(folder)); // Precompiles the headers, which the limit below has no room for.
  folder.write("bomb.cu", bomb + "#if M39\n#endif\n" + launcher("b", "64"));
  Options options = optionsFor(folder);
  options.limits.seconds = 2;
  const Report report = lint(options);
  EXPECT_THAT(findingsOf(report), ElementsAre("a.cu block-too-large"));
  EXPECT_THAT(report.failures, ElementsAre(Field(&FileFailure::file, folder.path("bomb.cu"))));
  EXPECT_THAT(report.launches.back().notAnalyzed, HasSubstr("limit"));
}

TEST(Engine, AMissingHeaderIsMentionedOnceAndOnlyIfItHurts) {
  const std::string include = "#include <absent/lib.h>\n";
  const TempProject folder{{"clean.cu", include + launcher("a", "64")}};
  EXPECT_THAT(lint(optionsFor(folder)).notices, IsEmpty());
  for (const char* name : {"b", "c"})
    folder.write(fmt::format("{}.cu", name),
                 fmt::format("{}__global__ void k();\nvoid {}(lib::Size n) {{ k<<<1, n.get()>>>(); lib::wait(); }}",
                             include, name));
  EXPECT_THAT(lint(optionsFor(folder)).notices, ElementsAre(HasSubstr("absent/lib.h")));
}

TEST(Engine, NoFixLeavesTheProject) {
  const std::string faulty = "__global__ void k(size_t n) { printf(\"%zu\", n); }\n";
  const TempProject outside{{"far.cu", faulty}};
  const TempProject folder{{"own.cu", faulty}};
  std::filesystem::create_symlink(outside.path("far.cu"), folder.path("link.cu"));
  const Report report = lint(optionsFor(folder));
  ASSERT_EQ(report.findings.size(), 2U);
  for (const Finding& finding : report.findings)
    EXPECT_EQ(finding.fix.has_value(), finding.location.file == folder.path("own.cu"));
}

TEST(Engine, FindingsNeverRestOnOtherTextThanTheCallersSources) {
  const TempProject folder{{"a.cu", launcher("a", "2048")}};
  const Sources sources;
  ASSERT_NE(sources.find(folder.path("a.cu")), nullptr);
  folder.write("a.cu", "// moved\n" + launcher("a", "2048"));
  const Report report = Engine().lint(optionsFor(folder), sources);
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_THAT(report.failures, ElementsAre(Field(&FileFailure::reason, HasSubstr("changed"))));
}

TEST(Engine, UnsavedTextCountsAndLeavesNoTrace) {
  const TempProject folder{{"a.cu", "#include \"size.h\"\n" + launcher("a", "SIZE")}, {"size.h", "#define SIZE 64"}};
  Engine engine;
  const auto findings = [&](const char* file, const Overlay& overlay) {
    return findingsOf(engine.lint(optionsFor(folder, {file}), Sources(overlay)));
  };
  EXPECT_THAT(findings("a.cu", {{folder.path("size.h"), "#define SIZE 2048"}}), ElementsAre("a.cu block-too-large"));
  EXPECT_THAT(findings("a.cu", {}), IsEmpty());
  EXPECT_THAT(findings("new.cu", {{folder.path("new.cu"), launcher("b", "0")}}), ElementsAre("new.cu empty-launch"));
}

TEST(Engine, TheDatabasesCompilerIsNeverRun) {
  const TempProject folder{{"a.cu", launcher("a", "SIZE")}};
  const std::string compiler = folder.write("bin/nvcc", "#!/bin/sh\ntouch " + folder.path("ran"));
  ::chmod(compiler.c_str(), 0755);
  folder.write(
      "compile_commands.json",
      fmt::format(R"([{{"directory": "{}", "file": "a.cu", "command": "{} -DSIZE=2048 -MD -MF ran -o ran a.cu"}}])",
                  folder.root(), compiler));
  Options options = optionsFor(folder);
  options.cudaPath.clear();
  EXPECT_THAT(findingsOf(lint(options)), ElementsAre("a.cu block-too-large"));
  EXPECT_FALSE(project::exists(folder.path("ran")));
}

} // namespace
} // namespace warplint::engine

// However a run is split up or sped up, it finds the same.
#include "linting.h"
#include "model/archive.h"
#include "support/process.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <future>

namespace warplint::engine {
namespace {

using test::TempProject;

/// Launches that depend on other files in each way: by header, by template, by caller and by included source.
void writeLinkedProject(const TempProject& folder) {
  folder.write("include/ops.h", "void scale(int threads);\nvoid forgotten();\n");
  folder.write("include/tile.cuh", "template <int N> __global__ void tileKernel() {}\n"
                                   "template <int N> void tile() { tileKernel<N><<<2, N>>>(); }\n");
  folder.write("src/scale.cu", "#include <ops.h>\n__global__ void k() {}\nvoid scale(int n) { k<<<2, n>>>(); }\n"
                               "void forgotten() { k<<<2, 64>>>(); }\n");
  folder.write("src/wide.cu", "#include <tile.cuh>\nbool wide() { tile<2048>(); return cudaGetLastError(); }\n");
  folder.write("src/narrow.cu", "#include <tile.cuh>\nbool narrow() { tile<64>(); return cudaGetLastError(); }\n");
  folder.write("src/part.cu", launcher("part", "PART"));
  folder.write("src/whole.cu", "#define PART 0\n#include \"part.cu\"\n");
  folder.write("src/main.cpp",
               "#include <cuda_runtime.h>\n#include <ops.h>\nint main() {\n  scale(37);\n"
               "  if (cudaGetLastError() != cudaSuccess) return 1;\n  return cudaDeviceSynchronize();\n}\n");
}

std::string bytesOf(const Report& report) { return archive::write(report.findings) + archive::write(report.launches); }

TEST(Sameness, TheLinkedProjectIsUnderstood) {
  const TempProject folder;
  writeLinkedProject(folder);
  EXPECT_THAT(findingsOf(lint(optionsFor(folder))),
              testing::ElementsAre("tile.cuh block-too-large", "part.cu empty-launch",
                                   "scale.cu block-not-warp-multiple", "scale.cu unchecked-launch"));
}

TEST(Sameness, AFileAloneGetsWhatItGetsWithItsTree) {
  const TempProject folder;
  writeLinkedProject(folder);
  const Report whole = lint(optionsFor(folder));
  ASSERT_EQ(whole.files.size(), 8U);
  for (const std::string& file : whole.files) {
    const auto only = [&](Report report) {
      const auto elsewhere = [&](const auto& item) { return item.location.file != file; };
      std::erase_if(report.findings, elsewhere);
      std::erase_if(report.launches, elsewhere);
      return bytesOf(report);
    };
    EXPECT_EQ(only(lint(optionsFor(folder, {file}))), only(whole)) << file;
  }
}

TEST(Sameness, BatchesAddUpToTheWhole) {
  const TempProject folder;
  writeLinkedProject(folder);
  Options options = optionsFor(folder);
  options.limits.bytesHeld = 1;
  const Report batched = lint(options);
  ASSERT_EQ(batched.findings.size(), 4U);
  EXPECT_EQ(bytesOf(batched), bytesOf(lint(optionsFor(folder))));
}

TEST(Sameness, ShardsAddUpToTheWhole) {
  const TempProject folder;
  writeLinkedProject(folder);
  for (const std::vector<std::string>& paths : {std::vector<std::string>{"."}, {"src/wide.cu", "src/narrow.cu"}}) {
    Options options = optionsFor(folder, paths);
    const Report whole = lint(options);
    ASSERT_FALSE(whole.findings.empty());
    for (const unsigned count : {2U, 3U, 11U}) {
      Report sum;
      options.shardCount = count;
      for (options.shardIndex = 1; options.shardIndex <= count; ++options.shardIndex) {
        const Report part = lint(options);
        sum.files.insert(sum.files.end(), part.files.begin(), part.files.end());
        sum.findings.insert(sum.findings.end(), part.findings.begin(), part.findings.end());
        sum.launches.insert(sum.launches.end(), part.launches.begin(), part.launches.end());
      }
      std::ranges::stable_sort(sum.findings, {}, &Finding::location);
      std::ranges::stable_sort(sum.launches, {}, &LaunchSummary::location);
      EXPECT_THAT(sum.files, testing::UnorderedElementsAreArray(whole.files));
      EXPECT_EQ(bytesOf(sum), bytesOf(whole)) << count;
    }
  }
}

TEST(Sameness, OutputIgnoresTheCacheAndTheNumberOfWorkers) {
  const TempProject folder;
  const TempProject cache;
  writeLinkedProject(folder);
  const auto output = [&](const char* jobs, const std::string& caching) {
    return test::runWarplint({"--format", "json", "-j", jobs, caching}, {folder.root()}).out;
  };
  const std::string expected = output("1", "--no-cache");
  ASSERT_THAT(expected, testing::HasSubstr("block-too-large"));
  const std::string cached = "--cache-dir=" + cache.root();
  auto rival = std::async(std::launch::async, output, "1", cached);
  EXPECT_EQ(output("7", cached), expected) << "cold";
  EXPECT_EQ(rival.get(), expected) << "cold, at the same time";
  EXPECT_EQ(output("2", cached), expected) << "unchanged";
  folder.write("src/wide.cu", folder.read("src/wide.cu") + "// edited\n");
  EXPECT_EQ(output("3", cached), expected) << "edited";
}

} // namespace
} // namespace warplint::engine

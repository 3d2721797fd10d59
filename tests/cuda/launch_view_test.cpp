#include "cuda/test_unit.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {
using namespace cuda;

Answer reachesByte(LaunchView& launch, const Access& access, std::int64_t byte) {
  return launch.findThread({access.guard, launch.terms.less(launch.terms.constant(byte - 1), access.offset)},
                           Threads::Any);
}

TEST(LaunchView, HasEachAccessWithItsSpaceAndBarrierInterval) {
  const TestUnit unit(R"(
    __global__ void k(int* out) {
      __shared__ int cells[64];
      cells[threadIdx.x] = 1;
      __syncthreads();
      if (threadIdx.x < 8) out[threadIdx.x] = cells[0];
    }
    void run() { int* out; cudaMalloc(&out, 32); k<<<1, 64>>>(out); })");
  EXPECT_EQ(unit.forEachLaunch("run",
                               [](LaunchView& launch) {
                                 std::vector<std::tuple<Space, bool, std::uint32_t>> seen;
                                 seen.reserve(launch.trace->accesses.size());
                                 for (const Access& each : launch.trace->accesses)
                                   seen.emplace_back(each.space, each.writes, each.interval);
                                 ASSERT_THAT(seen, testing::ElementsAre(std::tuple(Space::Shared, true, 0),
                                                                        std::tuple(Space::Shared, false, 1),
                                                                        std::tuple(Space::Device, true, 1)));
                                 const Access& last = launch.trace->accesses.back();
                                 EXPECT_EQ(launch.terms.integerOf(launch.objectOf(last).bytes), 32);
                                 EXPECT_TRUE(reachesByte(launch, last, 28).found());
                                 EXPECT_TRUE(reachesByte(launch, last, 29).refuted());
                               }),
            1);
}

TEST(LaunchView, AsksUnderTheHostsPath) {
  const TestUnit unit(R"(
    __global__ void k(char* out, int n) { for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = 0; }
    void run(char* out, int n) { if (n <= 1000) k<<<1, 32>>>(out, n); })");
  EXPECT_EQ(unit.forEachLaunch("run",
                               [](LaunchView& launch) {
                                 ASSERT_EQ(launch.trace->accesses.size(), 1U);
                                 EXPECT_TRUE(reachesByte(launch, launch.trace->accesses[0], 999).found());
                                 EXPECT_TRUE(reachesByte(launch, launch.trace->accesses[0], 1000).refuted());
                               }),
            1);
}

TEST(LaunchView, ALoopWithNoClosedFormGivesUnknown) {
  const TestUnit unit(R"(
    __global__ void k(char* out, int n) { for (int i = 1, j = 0; j < n; ++j) { out[i] = 0; i = i * 3 % 7; } }
    void run(char* out, int n) { k<<<1, 32>>>(out, n); })");
  EXPECT_EQ(unit.forEachLaunch("run",
                               [](LaunchView& launch) {
                                 const Answer answer = reachesByte(launch, launch.trace->accesses.at(0), 7);
                                 ASSERT_NE(answer.gap(), nullptr);
                                 EXPECT_EQ(answer.gap()->kind, GapKind::WidenedLoop);
                               }),
            1);
}

TEST(LaunchView, SplitsCorrelatedChoices) {
  const TestUnit unit(R"(
    __global__ void k() {}
    void run(bool wide) { int x = wide ? 64 : 8, y = wide ? 2 : 4; k<<<1, dim3(x, y)>>>(); })");
  std::vector<std::string> blocks;
  unit.forEachLaunch("run", [&](LaunchView& launch) { blocks.push_back(launch.configuration.block.text()); });
  EXPECT_THAT(blocks, testing::UnorderedElementsAre("(64, 2)", "(8, 4)"));
}

TEST(LaunchView, ReadsKernelsAsTheDeviceAndLaunchesAsTheHost) {
  const TestUnit unit(R"(
    __host__ __device__ int width() {
    #ifdef __CUDA_ARCH__
      return 5;
    #else
      return 64;
    #endif
    }
    __global__ void k(char* out) { out[width()] = 0; }
    void run(char* out) { k<<<1, width()>>>(out); })");
  EXPECT_EQ(unit.forEachLaunch("run",
                               [](LaunchView& launch) {
                                 EXPECT_EQ(launch.configuration.block.product(), 64);
                                 EXPECT_EQ(launch.terms.integerOf(launch.trace->accesses.at(0).offset), 5);
                               }),
            1);
}

TEST(Sides, TheHostGetsAPassOnlyIfItsCodeDiffers) {
  const auto hasTwo = [](const std::string& code) { return !TestUnit(code).unit().deviceSide.empty(); };
  const std::string width =
      "#ifdef __CUDA_ARCH__\n#define WIDTH 1\n#else\n#define WIDTH 2\n#endif\nconstexpr int kWidth = WIDTH;\n";
  EXPECT_FALSE(hasTwo(width + "__global__ void k(int* p) { *p = kWidth; }\nvoid f() { k<<<1, 32>>>(0); }"));
  EXPECT_TRUE(hasTwo(width + "__global__ void k() {}\nvoid f() { k<<<1, kWidth>>>(); }"));
  EXPECT_TRUE(hasTwo("__global__ void k() {}\n#ifndef __CUDA_ARCH__\nvoid f() { k<<<1, 1>>>(); }\n#endif\n"));
  EXPECT_FALSE(hasTwo("void f() {\n#ifdef HIP\n#ifdef __CUDA_ARCH__\nint a;\n#endif\n#endif\n}"));
}

TEST(LaunchView, UnseenDeviceCodeIsAGap) {
  const TestUnit unit(R"(
    __device__ void elsewhere(int*);
    __global__ void k(int* out) { elsewhere(out); }
    void run(int* out) { k<<<1, 32>>>(out); })");
  EXPECT_EQ(unit.forEachLaunch("run",
                               [](LaunchView& launch) {
                                 EXPECT_THAT(launch.trace->gaps,
                                             testing::ElementsAre(testing::Field(&Gap::kind, GapKind::UnseenCode)));
                               }),
            1);
}

} // namespace
} // namespace warplint::test

// A parse that starts from a stored preamble gives the unit that a whole parse does.
#include "extract/extract.h"
#include "frontend/parse.h"
#include "model/archive.h"
#include "parsed.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace warplint::frontend {
namespace {

constexpr const char* kHead = "// A file.\n#include <vector>\n#include <shapes.cuh>\n#define THREADS 37\n"
                              "#ifdef NEVER\n#define THREADS 1\n#endif\n";
constexpr const char* kBody =
    "int run(float* data) {\n  fill<float><<<blocksFor(100), THREADS>>>(data);\n"
    "  Square().draw();\n  launch<3>();\n  CHECK(cudaGetLastError());\n  return helper7(1);\n}\n";

/// It has each thing that a parse puts aside or records, and is long enough to be worth keeping.
std::string header(int block) {
  std::string text = fmt::format("#pragma once\n#include <cstdio>\nconstexpr int kBlock = {};\n", block) + R"(
#define CHECK(call) do { if ((call) != cudaSuccess) { puts("failed: " #call); return 1; } } while (0)
inline int blocksFor(int n) { return (n + kBlock - 1) / kBlock; }
template <typename T> __global__ void fill(T* data) {
#pragma unroll
  for (int i = 0; i < 2; ++i) data[threadIdx.x] = 1.5f;
  printf("%zu\n", sizeof(T));
}
template <int N> void launch() { fill<int><<<N, {kBlock, 1}>>>(nullptr); }
struct Shape { virtual void draw() = 0; };
struct Square : Shape { void draw() override { launch<2>(); } };
#if 0
left out
#endif
)";
  for (int i = 0; i < 600; ++i) text += fmt::format("inline int helper{0}(int n) {{ return n * {0} + 'a'; }}\n", i);
  return text;
}

class Preambles : public testing::Test {
protected:
  Preambles() { EXPECT_FALSE(startsFromPreamble()); }

  /// Fails the test if the unit differs from that of a parse which knows no preambles.
  bool startsFromPreamble(const Overlay& overlay = {}) {
    ParseRequest request = test::requestFor(project);
    request.includeFolders = {project.path("first"), project.path("second")};
    const Ladder ladder(request);
    const auto parsed = [&](bool keeps) {
      return parse({request, overlay, folder, ladder, extract::lowerUnit, keeps}, ladder.builtinRung());
    };
    const Pass pass = parsed(true);
    EXPECT_FALSE(pass.unit.sites.empty());
    EXPECT_TRUE(archive::write(pass.unit) == archive::write(parsed(false).unit));
    return pass.fromPreamble;
  }

  const std::string head = kHead;
  const test::TempProject project{{"a.cu", head + kBody}, {"first/other.h", ""}, {"second/shapes.cuh", header(64)}};
  const std::string folder = test::sharedCache();
};

TEST_F(Preambles, OutlastEditsBelowThem) {
  for (const std::string& rest :
       {std::string(kBody), "int more;\n" + std::string(kBody) + "int last;\n",
        "#include <shapes.cuh>\n#include <other.h>\n" + std::string(kBody), std::string("void f() { launch<1>(); }"),
        "void half(int typed, {\n" + std::string(kBody)}) {
    project.write("a.cu", head + rest);
    EXPECT_TRUE(startsFromPreamble()) << rest;
  }
  EXPECT_TRUE(startsFromPreamble({{project.path("a.cu"), head + "int unsaved;\n" + kBody}}));
}

TEST_F(Preambles, AreMadeAgainWhenWhatTheyReadChanges) {
  for (const auto& [file, text] :
       {std::pair("second/shapes.cuh", header(96)), std::pair("first/shapes.cuh", header(32)),
        std::pair("a.cu", "#define NEVER\n" + head + kBody)}) {
    project.write(file, text);
    EXPECT_FALSE(startsFromPreamble()) << file;
    EXPECT_TRUE(startsFromPreamble()) << file;
  }
  EXPECT_FALSE(startsFromPreamble({{project.path("first/shapes.cuh"), header(16)}}));
}

TEST_F(Preambles, AreNotKeptOfErrorsOrOpenBranches) {
  for (const std::string& text : {"#include <absent.h>\n" + head + kBody, "#if 1\n" + head + kBody + "#endif\n"}) {
    project.write("a.cu", text);
    EXPECT_FALSE(startsFromPreamble()) << text;
    EXPECT_FALSE(startsFromPreamble()) << text;
  }
}

} // namespace
} // namespace warplint::frontend

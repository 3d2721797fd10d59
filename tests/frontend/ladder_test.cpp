// Which passes a file gets.
#include "parsed.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string dispatch = R"(
  template <class T> __global__ void k(T*) {}
  void run(at::Tensor t) {
    AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "k", [&] { k<<<1, 32>>>(t.data_ptr<scalar_t>()); });
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  })";

TEST(Ladder, TorchIsImpliedWhenAMissingHeaderWouldLeadToIt) {
  const Parsed parsed = parseText("#include \"generated.h\"\n" + dispatch);
  EXPECT_EQ(parsed.errors(), 1);
  EXPECT_THAT(parsed.unit.outcome.missingHeaders, ElementsAre("generated.h"));
  EXPECT_EQ(parsed.passes.back().launches.size(), 2);
  EXPECT_THAT(parsed.passes.back().tokens, HasSubstr("cudaGetLastError ( )"));
}

TEST(Ladder, NameThatCollidesWithThePreludeGetsALeanOne) {
  const Parsed parsed =
      parseText("#include <cstdio>\nusing namespace std;\nint mutex, list;\nint f() { return mutex + list; }");
  EXPECT_EQ(parsed.passes.size(), 2);
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_EQ(parseText("struct float3 { double v[3]; };\ndouble f(float3 a) { return a.v[0]; }", "a.cpp").errors(), 0);
}

TEST(Ladder, DeclarationsNeedNotAgreeOnTheirSide) {
  for (const std::string code : {
           "struct S { __host__ __device__ int f(); }; int S::f() { return 1; } __global__ void k(S s) { s.f(); }",
           "struct S { __device__ int f(); }; int S::f() { return 1; } __global__ void k(S s) { s.f(); }",
           "int f(); __host__ __device__ int f() { return 1; } __global__ void k(int) { __shared__ int s[2]; f(); }",
           "__device__ int d(); __host__ __device__ int f() { return d(); } __global__ void k(int) { f(); }",
       }) {
    const Parsed parsed = parseText("#include <unistd.h>\n" + code + "\nvoid run() { k<<<1, 2>>>({}); }");
    EXPECT_EQ(parsed.errors(), 0) << code;
    EXPECT_EQ(parsed.passes.back().launches.size(), 1) << code;
  }
  // Clang's own dialect still overloads on the side.
  EXPECT_EQ(parseText("int f() { return 1; } __device__ int f() { return 2; }").errors(), 0);
}

TEST(Ladder, RealTorchIsReadOnlyWhenTheStandInFallsShort) {
  const TempProject torch{
      {"ATen/ATen.h", "#pragma once\n#ifdef __CUDA_NO_HALF_OPERATORS__\nnamespace at { void rare(); }\n#endif\n"}};
  const TempProject project{{"usual.cu", "#include <ATen/ATen.h>\n" + dispatch},
                            {"rare.cu", "#include <ATen/ATen.h>\nvoid f() { at::rare(); }"}};
  ParseRequest usual = requestFor(project, "usual.cu");
  ParseRequest rare = requestFor(project, "rare.cu");
  EXPECT_THAT(parse(rare).unit.outcome.missingHeaders, ElementsAre("ATen/ATen.h"));

  usual.heavyFolders = rare.heavyFolders = usual.systemFolders = {torch.root()};
  const Parsed fast = parse(usual);
  EXPECT_EQ(fast.passes.size(), 1);
  EXPECT_EQ(fast.errors(), 0);
  const TempProject cache;
  const Parsed slow = parse(rare, {.headerCache = cache.root()});
  EXPECT_EQ(slow.errors(), 0);
  EXPECT_THAT(slow.unit.outcome.missingHeaders, IsEmpty());
  EXPECT_THAT(slow.filesRead(), Contains(torch.path("ATen/ATen.h")));
}

TEST(Ladder, ToolkitIsReadOnlyWhenItCouldHelp) {
  if (installedToolkit().empty()) GTEST_SKIP() << "no CUDA toolkit";
  const TempProject project{
      {"rare.cu", "int f(cudaDeviceProp p) { return p.sparseCudaArraySupported + cudaThreadSynchronize(); }"},
      {"other.cu", "#include <no/such.h>\nvoid f() { other::call(); int half_typed = ; }"}};
  ParseRequest request = requestFor(project, "rare.cu");
  EXPECT_EQ(parse(request).errors(), 1);
  request.toolkit = installedToolkit();
  EXPECT_EQ(parse(request).errors(), 0);
  request.file = project.path("other.cu");
  EXPECT_EQ(parse(request).passes.size(), 1);
}

TEST(Ladder, VersionMacrosAreTheToolkits) {
  const TempProject toolkit{{"include/cuda_runtime.h", "#error unread"},
                            {"include/cuda_runtime_api.h", "#define CUDART_VERSION  12040\n"}};
  const TempProject project{{"a.cu", "static_assert(CUDART_VERSION == 12040 && __CUDACC_VER_MINOR__ == 4);"}};
  ParseRequest request = requestFor(project);
  request.toolkit = toolkit.root();
  request.includeFolders = {toolkit.path("include")};
  const Parsed parsed = parse(request);
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_THAT(parsed.filesRead(), Contains(toolkit.path("include/cuda_runtime_api.h")));
}

int devicePrintfs(const std::string& code) { return static_cast<int>(parseText(code).unit.printfs.size()); }

TEST(Sides, PrintfCallsAreThoseOfTheDevice) {
  const auto body = [](const std::string& lines) { return "__host__ __device__ void f() {\n" + lines + "\n}\n"; };
  EXPECT_EQ(devicePrintfs(body("#if __CUDA_ARCH__ >= 700\nprintf(\"\");\n#endif")), 1);
  EXPECT_EQ(devicePrintfs(body("#ifndef __CUDA_ARCH__\nprintf(\"\");\n#endif")), 0);
  EXPECT_EQ(devicePrintfs(
                body("#if 0\n#elif defined(A) || \\\r\n defined(__CUDA_ARCH__)\n#if 1\nprintf(\"\");\n#endif\n#endif")),
            1);
  EXPECT_EQ(devicePrintfs("#ifdef __CUDA_ARCH__\n#define GPU\n#endif\n" + body("#ifdef GPU\nprintf(\"\");\n#endif")),
            1);
  EXPECT_EQ(devicePrintfs("#define SAY printf(\"\")\n#define LOG SAY\n" + body("#ifdef __CUDA_ARCH__\nLOG;\n#endif")),
            1);
  EXPECT_EQ(
      devicePrintfs("#ifdef __CUDA_ARCH__\n#define LOG printf(\"\")\n#else\n#define LOG\n#endif\n" + body("LOG;")), 1);
}

TEST(Sides, TheDeviceHasTheNewestArchitecture) {
  const TempProject project{{"a.cu", "#if __CUDA_ARCH__ == 860\n__device__ void f() { printf(\"\"); }\n#endif\n"}};
  ParseRequest request = requestFor(project);
  request.architectures = {86, 70};
  EXPECT_EQ(parse(request).unit.printfs.size(), 1);
}

} // namespace
} // namespace warplint::test

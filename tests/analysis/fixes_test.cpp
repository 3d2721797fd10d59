#include "analysis/lint.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {
using testing::HasSubstr;

constexpr const char* kGuarded = "if (i < n) v[i] = 0;";

std::string program(const std::string& kernel, const std::string& host) {
  return "__global__ void k(float* v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; " + kernel +
         " }\ncudaError_t run(float* v, int n) { " + host + " return cudaGetLastError(); }\n";
}

void expectResized(const std::string& kernel, const std::string& before, const std::string& after) {
  EXPECT_EQ(fixed(program(kernel, before)), program(kernel, after));
}

TEST(Resize, EditsTheConstantAndTheGridThatSpellsItOut) {
  expectResized(kGuarded, "k<<<(n + 249) / 250, 250u>>>(v, n);", "k<<<(n + 255) / 256, 256u>>>(v, n);");
  expectResized(kGuarded, "int t = 100; int b = (n + t - 1) / t; k<<<b, t>>>(v, n);",
                "int t = 128; int b = (n + t - 1) / t; k<<<b, t>>>(v, n);");
}

TEST(Resize, EditsASharedConstantOnlyIfEveryLaunchAgrees) {
  const std::string launch = " k<<<(n + t - 1) / t, t>>>(v, n);";
  expectResized(kGuarded, "int t = 100;" + launch + launch, "int t = 128;" + launch + launch);
}

TEST(Resize, LeavesAConstantThatHasAnotherUse) {
  expectResized(kGuarded, "const int t = 100; v += t; k<<<(n + t - 1) / t, t>>>(v, n);",
                "const int t = 100; v += t; k<<<(n + t - 1) / t, 128>>>(v, n);");
}

TEST(Resize, SplitsAnOversizeBlockIntoTheSameThreads) {
  expectResized("v[i] = n;", "k<<<n, 2048>>>(v, n);", "k<<<n * 8, 256>>>(v, n);");
}

TEST(Resize, IsNotSafeWhereTheKernelCouldComputeSomethingElse) {
  const std::string host = "k<<<(n + 99) / 100, 100>>>(v, n);";
  for (const std::string kernel :
       {"v[i] = 0;", "if (i < n) v[blockIdx.x] = i;", "if (i < n) v[i] = blockDim.x;", "if (i < 2 * n) v[i] = 0;",
        "if (i < n) v[i] = 0; atomicAdd(v, 1.0f);", "float x = v[i]; if (i < n) v[i] = x;",
        "if (i < n) v[i] = __shfl_up_sync(~0u, v[i], 1);", "__shared__ float s[1]; if (i < n) v[i] = s[0];",
        "if (threadIdx.x == 0 && i < n) v[i] = 0;", "if (i < n) printf(\"%d\", threadIdx.x);",
        "float s = 0; for (int j = i; j < n; j += blockDim.x * gridDim.x) s += v[j]; atomicAdd(v, s);",
        "for (int j = i; j < n; j += blockDim.x * gridDim.x) v[j] = i;",
        "for (int j = i; j < n; j += blockDim.x * gridDim.x) { if (v[j] < 0) break; v[j] = 0; }",
        "int t = 0; for (int j = 0; j < 99; ++j) t += threadIdx.x; if (i < n) v[i] = t;"})
    expectResized(kernel, host, host);
}

TEST(Resize, IsNotSafeWhereMoreIndicesWouldBeVisited) {
  expectResized(kGuarded, "k<<<4, 100>>>(v, n);", "k<<<4, 100>>>(v, n);");
}

TEST(Check, FollowsTheFilesBracesTabsAndLineEnds) {
  const std::string head = "#define OK(x) if (x) abort()\r\n__global__ void k() {}\r\nvoid f(int n)\r\n{\r\n\tif "
                           "(n)\r\n\t{\r\n\t\tOK(cudaFree(0));\r\n\t}\r\n\tif (n)\r\n";
  EXPECT_EQ(fixed(head + "\t\tk<<<1, 32>>>(); // why\r\n}\r\n"),
            head + "\t{\r\n\t\tk<<<1, 32>>>(); // why\r\n\t\tOK(cudaGetLastError());\r\n\t}\r\n}\r\n");
}

TEST(Check, ReusesWhatFollowsOtherLaunches) {
  EXPECT_THAT(fixed("#define CHECK_LAUNCH() if (cudaGetLastError()) abort()\n__global__ void k() {}\n"
                    "void f() { k<<<1, 32>>>(); CHECK_LAUNCH(); }\nvoid g() { k<<<2, 32>>>(); }\n"),
              HasSubstr("k<<<2, 32>>>(); CHECK_LAUNCH(); }"));
}

TEST(Check, DoesNotBorrowAMacroThatReturns) {
  EXPECT_THAT(fixed("// Licence.\n#define TRY(x) if (x) return 1\n__global__ void k() {}\nint f() { TRY(cudaFree(0)); "
                    "return 0; }\nvoid g() { k<<<2, 32>>>(); }\n"),
              testing::AllOf(testing::StartsWith("// Licence.\n"),
                             HasSubstr("k<<<2, 32>>>(); CUDA_CHECK_OR_WARN(cudaGetLastError()); }")));
}

TEST(Check, PutsItsMacroAfterADefinitionWithBlanksBehindABackslash) {
  const std::string head = "#define TWO \\  \n  2\n";
  EXPECT_THAT(fixed(head + "__global__ void k() {}\nvoid f() { k<<<TWO, 32>>>(); }\n"),
              testing::StartsWith(head + "#include"));
}

TEST(Check, AddsNoBracesAroundAMacro) {
  const std::string code =
      "__global__ void k() {}\n#define GO(n) n = 0; k<<<1, 32>>>()\nvoid f(int n) { if (n) GO(n); }\n";
  EXPECT_EQ(lint(code).findings.size(), 1U);
  EXPECT_EQ(fixed(code), code);
}

TEST(Wait, GoesAfterTheLoop) {
  const std::string head = "#define OK(x) if (x) abort()\n__global__ void k() {}\nint main() {\n  for (int i = 0; i < "
                           "9; ++i) {\n    k<<<1, 32>>>();\n    OK(cudaGetLastError());\n  }\n";
  EXPECT_EQ(fixed(head + "}\n"), head + "  OK(cudaDeviceSynchronize());\n}\n");
}

TEST(Printf, KeepsFlagsAndWidthAndCastsWholeArguments) {
  EXPECT_THAT(fixed("__global__ void k(size_t n) { printf(\"%-8zx %02hhx\", n + 1, n); }"),
              HasSubstr("printf(\"%-8llx %02x\", (unsigned long long)(n + 1), (unsigned char)n)"));
}

TEST(Printf, LeavesAMacrosBodyAndTemplatesThatDisagree) {
  for (const std::string code : {"#define SHOW(x) printf(\"%zu\", x)\n__global__ void k(size_t n) { SHOW(n); }",
                                 "template <class T> __global__ void k(T n) { printf(\"%d\", n); }\n"
                                 "int f() { k<<<1, 32>>>(1); k<<<1, 32>>>(1.0); return cudaGetLastError(); }"}) {
    EXPECT_EQ(lint(code).findings.size(), 1U);
    EXPECT_EQ(fixed(code, Applicability::Unsafe), code);
  }
}

TEST(Fixes, NeverTouchDamagedCode) {
  const std::string code = "#include <absent.h>\n" + program(kGuarded, "Absent x; k<<<(n + 99) / 100, 100>>>(v, n);");
  EXPECT_EQ(lint(code).findings.size(), 1U);
  EXPECT_EQ(fixed(code, Applicability::Unsafe), code);
}

} // namespace
} // namespace warplint::test

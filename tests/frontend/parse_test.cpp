// What one pass accepts, hands to extraction, and says of the files that it read.
#include "parsed.h"

#include <gmock/gmock.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

#include <sys/stat.h>

namespace warplint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kernel = "__global__ void k() {}\n";

void expectLaunches(const std::string& code, std::size_t count) {
  const Parsed parsed = parseText(kernel + code);
  EXPECT_EQ(parsed.errors(), 0) << code;
  ASSERT_EQ(parsed.passes.size(), 1) << code;
  EXPECT_EQ(parsed.passes[0].launches.size(), count) << code;
}

TEST(Dialect, LaunchesInEverySpellingReachTheAst) {
  expectLaunches("void f() { k<<<1, 2>>>(); k << <1, 2 >> > (); }", 2);
  expectLaunches("__global__ void parent() { k<<<1, 2>>>(); } __device__ void g() { k<<<1, 2, 0, 0>>>(); }", 2);
  expectLaunches("void f(int n) { k<<<{n, 2}, {16, 16, 1}>>>(); k<<<n, dim3{2, 2}>>>(); int a[2][1] = {{1}, {2}}; }",
                 2);
  expectLaunches("struct S { void f() { k<<<1, {16, 16}>>>(); } };", 1);
  expectLaunches("#define RUN(n) k<<<n, {16, 16}>>>()\nvoid f() { RUN(1); [] { RUN(2); }(); }", 2);
}

TEST(Dialect, WhatNvccAcceptsIsNoError) {
  for (const char* code : {
           "int f(size_t n) { return min(n, n) + max(1, 2u) + isfinite(1.0f) + rsqrt(2) + strlen(\"\"); }",
           "#include <algorithm>\nusing namespace std;\n__device__ int f(int a) { return min(a, 1) + std::max(a, 2); }",
           "__device__ void f(int* p) { printf(\"\"); assert(p); new (p) int; free(malloc(4)); __stcs(p, __ldg(p)); }",
           "static_assert(__CUDACC_VER_MAJOR__ == 12 && CUDART_VERSION == 12080 && __NVCC__);",
           "texture<float4, 2> t;\n__device__ float f() { return tex2D(t, 0, 0).w; }\nint g() { return "
           "cudaThreadSynchronize(); }",
           "#include <cuda/barrier>\n__device__ void f() { __shared__ cuda::barrier<cuda::thread_scope_block> b; "
           "init(&b, 1); }",
           "struct P { int x = 1; };\n__device__ int f() { __shared__ P a[2], b; return a[0].x + b.x; }",
           "__device__ double atomicAdd(double*, double) { return 0; }\n__device__ void f(double* p) { atomicAdd(p, "
           "1); }",
           "inline __host__ __device__ int max(int a, int) { return a; }\nint f() { return max(1, 2); }",
           "__managed__ int m; __constant__ int c[2];\n__global__ void __cluster_dims__(2) g(const __grid_constant__ "
           "int) {}",
           "__device__ void f(float x) { asm volatile(\"mov.f32 %0, %0;\" : \"+f\"(x)); }",
           "void f(long n) { register int i = 0; dim3 grid{n}; char* text = \"old\"; }",
       })
    expectLaunches(code, 0);
}

TEST(Languages, HostFilesSeeTheRuntimeButNotNvcc) {
  const std::string code = R"(
    #if defined(__CUDACC__) || defined(CUDART_VERSION)
    #error nothing is included yet
    #endif
    #include <cuda.h>
    #include <cuda_runtime.h>
    #include <cublas_v2.h>
    #include <curand.h>
    int run(void* kernel, struct cudaDeviceProp* p) {
      dim3 one = {1, 1, 1};
      cuInit(CUDART_VERSION);
      return cudaLaunchKernel(kernel, one, one, 0, p->sharedMemPerBlock, 0) != cudaSuccess;
    })";
  EXPECT_EQ(parseText(code, "a.cpp").errors(), 0);
  EXPECT_EQ(parseText(code + "int class; int* f(void* p) { return p; }", "a.c").errors(), 0);
}

TEST(Flags, ApplyAfterThePrecompiledHeader) {
  const TempProject project{
      {"a.cu", "#ifdef GONE\n#error\n#endif\nvoid f(int x) { assert(x > 7); N ON TWICE(2) FORCED }"},
      {"forced.h", "#define FORCED ;\n"}};
  ParseRequest request = requestFor(project);
  request.macroFlags = {"-DN=3;", "-DON", "-DTWICE(a)=+a", "-DGONE", "-UGONE", "-DODD=\\", "-DLINES=1\n#error"};
  request.forcedIncludes = {project.path("forced.h")};
  const Parsed debug = parse(request);
  EXPECT_EQ(debug.errors(), 0);
  EXPECT_THAT(debug.passes[0].tokens, HasSubstr("3 ; 1 + 2 ;"));
  EXPECT_THAT(debug.passes[0].tokens, HasSubstr("x > 7"));
  request.macroFlags.emplace_back("-DNDEBUG");
  EXPECT_THAT(parse(request).passes[0].tokens, Not(HasSubstr("x > 7")));
}

TEST(Flags, QuoteFoldersServeOnlyQuotedIncludes) {
  const TempProject project{{"a.cu", "#include <cuda.h>\nCUresult r;\n#include \"cuda.h\"\n"},
                            {"src/cuda.h", "int own;"}};
  ParseRequest request = requestFor(project);
  request.quoteFolders = {project.path("src")};
  EXPECT_THAT(parse(request).passes[0].declarations, ElementsAre("r", "own"));
}

TEST(ParsedUnit, HoldsTheProjectAndNoSystemHeader) {
  const TempProject shared{{"common.h", "inline void common() {}"}};
  const TempProject project{
      {"a.cu", "#include <lib.h>\n#include <common.h>\n#define N 4\nint own() { common(); library(); return N; }"},
      {"system/lib.h", "inline void library() { not even C++; }"}};
  ParseRequest request = requestFor(project);
  request.includeFolders = {shared.root()};
  request.systemFolders = {project.path("system")};
  const Parsed parsed = parse(request);
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_THAT(parsed.passes[0].declarations, ElementsAre("common", "own"));
  EXPECT_THAT(parsed.passes[0].definedFunctions, ElementsAre("common", "own"));
  EXPECT_EQ(parsed.passes[0].tokens,
            "inline void common ( ) { } int own ( ) { common ( ) ; library ( ) ; return 4 ; } ");
}

Parsed parseWithHeader(const std::string& header, const std::string& code) {
  const TempProject project{{"a.h", header}, {"a.cu", "#include \"a.h\"\n" + code}};
  return parse(requestFor(project));
}

TEST(DeferredBodies, AreParsedIfCodeInUseNamesThem) {
  const Parsed parsed = parseWithHeader(R"(
    inline int unused(int);
    inline int inner(int a, int b) { return a + b; }
    inline int viaTemplate() { return 1; }
    inline int viaConstructor() { return 1; }
    template <class T> int generic() { return viaTemplate(); }
    struct S { S() { viaConstructor(); } int method(int a) { return inner(a, field); } int field; };
    inline int unused(int) { return broken(); }
    inline void hostPrints() { printf("%d", broken); }
    inline __device__ void devicePrints() { printf(""); })",
                                        "int f(S s) { return s.method(generic<int>()); }");
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_THAT(parsed.passes[0].definedFunctions,
              ElementsAre("inner", "viaTemplate", "viaConstructor", "devicePrints", "f"));
}

TEST(DeferredBodies, AreParsedIfTheyLeadToALaunch) {
  const Parsed parsed = parseWithHeader(kernel + R"(
    inline void launches() { k<<<1, {2, 2}>>>(); }
    inline void checks() { launches(); }
    template <int N> void generic() { k<<<1, {N, 2}>>>(); })",
                                        "");
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_EQ(parsed.passes[0].launches.size(), 2);
  EXPECT_THAT(parsed.passes[0].definedFunctions, Contains("checks"));
}

TEST(DeferredBodies, AreNotSpoiledByLaterDeclarations) {
  const Parsed parsed =
      parseWithHeader("int width;\ninline int f() { return width; }",
                      "namespace other { int width; }\nusing namespace other;\nint g() { return f(); }");
  EXPECT_EQ(parsed.errors(), 0);
  EXPECT_THAT(parsed.passes.back().definedFunctions, ElementsAre("f", "g"));
}

TEST(DeferredBodies, ShowTheirErrors) {
  EXPECT_EQ(parseWithHeader("inline int f() { return absent; }", "int g() { return f(); }").errors(), 1);
  EXPECT_GT(parseWithHeader("inline void unclosed() { {", "int g() { return 1; }").errors(), 0);
  EXPECT_GT(parseWithHeader("template <class T> void unclosed() { {", "int g() { return 1; }").errors(), 0);
}

TEST(ParsedUnit, LeavesFunctionTemplatesUninstantiated) {
  EXPECT_EQ(parseText("template <class T> void f() { T::absent(); }\nvoid g() { f<int>(); }").errors(), 0);
}

TEST(ParsedUnit, OutlivesMissingHeadersAndKeepsSkippedTokens) {
  const Parsed parsed = parseText("#include <no/such.h>\n#include \"none.h\"\n#include <no/such.h>\n" + kernel +
                                  "template <int N> constexpr int twice() { return 2 * N; }\n"
                                  "void f() { lib::Thing<int> t(lost<<<1, 3>>>()); k<<<1, twice<2>()>>>(); }\n"
                                  "static_assert(twice<2>() == 4);");
  EXPECT_THAT(parsed.unit.outcome.missingHeaders, ElementsAre("no/such.h", "none.h"));
  ASSERT_EQ(parsed.passes.size(), 1);
  EXPECT_THAT(parsed.passes[0].tokens, HasSubstr("lost <<< 1 , 3 >>> ( )"));
  EXPECT_EQ(parsed.passes[0].launches.size(), 1);
}

TEST(ParsedUnit, HasNoLimitOnErrors) {
  std::string code = kernel;
  for (int line = 0; line < 100; ++line) code += "Unknown x" + std::to_string(line) + ";\n";
  const Parsed parsed = parseText(code + "void f() { k<<<1, 2>>>(); }");
  EXPECT_EQ(parsed.errors(), 100);
  EXPECT_EQ(parsed.passes[0].launches.size(), 1);
}

TEST(Files, OffsetsAndHashesAreThoseOfTheDecodedText) {
  const std::string text = "// caf\xC3\xA9\r\n__global__ void k() {}\r\nvoid f() { k<< <1, 2>> >(); k<<<3, 4>>>(); }";
  std::string utf16 = "\xFF\xFE";
  for (const char c : text)
    if (c != '\xC3') utf16 += {c == '\xA9' ? '\xE9' : c, '\0'};
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, utf16}) {
    const TempProject project{{"dossier \xC3\xA9/a.cu", bytes}};
    const ParseRequest request = requestFor(project, "dossier \xC3\xA9/a.cu");
    const Parsed parsed = parse(request);
    ASSERT_EQ(parsed.passes[0].launches.size(), 2);
    EXPECT_EQ(parsed.passes[0].launches[1].begin, text.find("k<<<3"));
    EXPECT_THAT(parsed.unit.outcome.filesRead, Contains(testing::FieldsAre(request.file, llvm::xxh3_64bits(text))));
  }
}

TEST(Files, MayEndLinesWithCarriageReturnsAlone) {
  expectLaunches("// comment\rvoid f() { k<< <1, 2>> >(); }\r", 1);
  EXPECT_EQ(parseText("int a;\r#ifdef __CUDA_ARCH__\rint b = printf(\"\");\r#endif\r").unit.printfs.size(), 1);
}

TEST(Files, OverlayStandsInForFilesPresentAndAbsent) {
  const TempProject project{{"a.cu", "int saved;"}, {"real/b.h", "int savedHeader;"}};
  std::filesystem::create_directory_symlink("real", project.path("link"));
  const Overlay overlay = {{project.path("a.cu"), "#include \"link/b.h\"\n#include \"new/c.h\"\nint edited;"},
                           {project.path("real/b.h"), "int editedHeader;"},
                           {project.path("new/c.h"), "int unsaved;"}};
  EXPECT_THAT(parse(requestFor(project), {.overlay = overlay}).passes[0].declarations,
              ElementsAre("editedHeader", "unsaved", "edited"));
}

TEST(Files, AreKnownByTheirRealPaths) {
  const TempProject project{{"a.cu", "#include \"link.h\"\n#include \"real\\b.h\"\n#include \"real/../real/b.h\"\n"},
                            {"real/b.h", "#pragma once\n" + kernel + "void f() { k<<<1, 2>>>(); }"}};
  std::filesystem::create_symlink("real/b.h", project.path("link.h"));
  const Parsed parsed = parse(requestFor(project));
  EXPECT_EQ(parsed.errors(), 0);
  ASSERT_EQ(parsed.passes[0].launches.size(), 1);
  EXPECT_EQ(parsed.passes[0].launches[0].file, project.path("real/b.h"));
  EXPECT_THAT(parsed.filesRead(), Contains(project.path("link.h")));
}

TEST(Outcome, NamesThePlacesWhereAHeaderWouldShadowAnother) {
  const TempProject project{
      {"src/a.cu", "#include \"b.h\"\n#include <vector>\n"}, {"first/other.h", ""}, {"second/b.h", ""}};
  ParseRequest request = requestFor(project, "src/a.cu");
  request.includeFolders = {project.path("first"), project.path("later"), project.path("second")};
  const Parsed parsed = parse(request);
  EXPECT_THAT(parsed.unit.outcome.filesAbsent,
              testing::IsSupersetOf({project.path("src/b.h"), project.path("first/b.h"), project.path("later"),
                                     project.path("first/vector")}));
  EXPECT_THAT(parsed.filesRead(), Contains(project.path("second/b.h")));
  for (const std::string& file : parsed.filesRead()) EXPECT_TRUE(std::filesystem::exists(file)) << file;
  for (const std::string& file : parsed.unit.outcome.filesAbsent) EXPECT_FALSE(std::filesystem::exists(file)) << file;
}

TEST(Outcome, ListsInactiveBranches) {
  const std::string code = "int a;\n#if 0\nint b;\n#endif\n";
  const Parsed parsed = parseText(code);
  ASSERT_EQ(parsed.unit.outcome.inactive.size(), 1);
  EXPECT_EQ(parsed.unit.outcome.inactive[0].begin, code.find("#if"));
  EXPECT_GT(parsed.unit.outcome.inactive[0].end, code.find("#endif"));
}

TEST(Outcome, NamesWhyThereIsNoResult) {
  EXPECT_THAT(parseText("#include \"a.cu\"\n#include \"a.cu\"\n").unit.outcome.failure, HasSubstr("loop"));
  const TempProject project;
  EXPECT_THAT(parse(requestFor(project)).unit.outcome.failure, HasSubstr("No such file"));
}

TEST(Outcome, NeitherAPipeNorAPragmaStopsTheParser) {
  const TempProject project{{"a.cu", "#include \"pipe.h\"\n#pragma clang __debug crash\nint after;"}};
  ASSERT_EQ(mkfifo(project.path("pipe.h").c_str(), 0600), 0);
  const Parsed parsed = parse(requestFor(project));
  EXPECT_THAT(parsed.unit.outcome.failure, IsEmpty());
  EXPECT_THAT(parsed.passes[0].declarations, ElementsAre("after"));
}

} // namespace
} // namespace warplint::test

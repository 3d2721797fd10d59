#include "project/scan.h"

#include <gmock/gmock.h>

#include <random>

namespace warplint::project {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> launchesIn(const std::string& text) {
  std::vector<std::string> spelled;
  for (const LaunchSite& site : scan(text).launches) spelled.push_back(text.substr(site.begin, site.end - site.begin));
  return spelled;
}

/// Whether a definition called `name` uses `word`.
bool uses(const FileScan& file, std::string_view name, std::string_view word) {
  return std::ranges::any_of(file.definitions, [&](const Definition& definition) {
    return definition.name == hashName(name) && holds(file.usesOf(definition), hashName(word));
  });
}

TEST(Scan, FindsLaunchesInAnySpelling) {
  for (const std::string launch :
       {"k<<<1, 2>>>(a)", "k << <1, 2 >> > (a)", "k< < <g(1), b> > >(f(a))", "k<T, U<V>><<<1,\n2>>>()",
        "k /* why */ <<\\\n<1, 2>>>()", "cudaLaunchKernel(k, g, b, a)", "cuLaunchKernelEx(&c, f, p, 0)"})
    EXPECT_THAT(launchesIn("void f() { " + launch + "; }"), ElementsAre(launch));
}

TEST(Scan, IgnoresWhatOnlyLooksLikeALaunch) {
  for (const std::string text :
       {"// k<<<1,1>>>();", "/* k<<<1,1>>>(); */", "// a \\\r\n k<<<1,1>>>();", R"(auto s = "\"k<<<1,1>>>();";)",
        "auto s = R\"x(\n)\" k<<<1,1>>>();\n)x\";", "friend S& operator<< <T>(S&, T);", "a\n<<<<<<< HEAD\nb",
        "CUresult CUDAAPI cuLaunchKernel(CUfunction f);", "#define RUN k<<<1,1>>>()",
        "void f() { auto p = &cudaLaunchKernel; }"})
    EXPECT_THAT(launchesIn(text), IsEmpty()) << text;
}

TEST(Scan, QuotesDoNotSwallowCode) {
  for (const std::string before :
       {"int n = 1'000;", "char c = '\"';", "\n#if 0\nit's prose\n#endif\n", "\n#include <a//b>\n"})
    EXPECT_EQ(launchesIn("void f() { " + before + " k<<<1,1>>>(); }").size(), 1U) << before;
}

TEST(Scan, NamesDefinitions) {
  const FileScan file = scan(R"(
    namespace a::b { extern "C" {
    template <class T = int, int N = (1 > 2)> __global__ void __launch_bounds__(32) kernel(T t = T()) { inKernel(); }
    DECLARE(x)
    struct Node* make(int) noexcept(true) { inMake(); }
    struct __align__(16) Box final : Base<decltype(x)> {
    public:
      Box() : first(1), second{2} { inConstructor(); }
      auto method() const -> Result<int> { inMethod(); }
      void operator()(int) { inCall(); }
    };
    bool Pair<A, B>::operator==(const Pair&) const { inEquals(); }
    auto lambda = [](int) { inLambda(); };
    Function table[2] = {inTable};
    } }
    #define WRAP(x) inMacro(x)
    int main() { inMain(); })");
  for (const auto& [name, word] : {std::pair("kernel", "inKernel"),
                                   {"make", "inMake"},
                                   {"Box", "inConstructor"},
                                   {"method", "inMethod"},
                                   {"Box", "inCall"},
                                   {"Pair", "inEquals"},
                                   {"lambda", "inLambda"},
                                   {"table", "inTable"},
                                   {"WRAP", "inMacro"},
                                   {"main", "inMain"}})
    EXPECT_TRUE(uses(file, name, word)) << name;
  EXPECT_FALSE(uses(file, "method", "inCall"));
  EXPECT_TRUE(file.definesMain);
  EXPECT_TRUE(file.definesKernel);
}

TEST(Scan, BracesOpenedInEachBranchCountOnce) {
  const FileScan file = scan("void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}\n"
                             "#if 0\nvoid old() {\n#endif\nvoid g() { inG(); }");
  EXPECT_TRUE(uses(file, "g", "inG"));
  EXPECT_FALSE(uses(file, "f", "inG"));
}

TEST(Scan, KnowsWhichMacrosSwitchCudaOn) {
  for (const char* macro : {"GPU", "USE_CUDA", "MMCV_WITH_CUDA", "HAVE_CUDA", "CUDA_ENABLED", "GGML_USE_CUDA"})
    EXPECT_TRUE(switchesCudaOn(macro)) << macro;
  for (const char* macro : {"NO_CUDA", "DISABLE_CUDA", "DO_NOT_USE_CUDA", "USE_HIP", "MULTI_GPU", "__CUDA__",
                            "__CUDA_ARCH__", "USE_CUDA_GRAPH", "UTIL_CUDA_H", "CUDA_DEBUG"})
    EXPECT_FALSE(switchesCudaOn(macro)) << macro;
}

TEST(Scan, StaysWithinAnyText) {
  const std::vector<std::string> pieces = {
      "<<<",        ">>>",           "<",  ">", "(",  ")",  "{",   "}",        ";",
      "\n#if ",     "\n#",           "k",  " ", "\"", "/*", "R\"", "operator", "\n#else",
      "::",         "\n#endif",      "\\", "=", ":",  "[",  "'",   "\n",       "struct ",
      "\n#define ", "cuLaunchKernel"};
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (auto left = random() % 24; left > 0; --left) text += pieces[random() % pieces.size()];
    for (const LaunchSite& site : scan(text).launches)
      ASSERT_TRUE(site.begin <= site.mark && site.mark < site.end && site.end <= text.size()) << text;
  }
}

} // namespace
} // namespace warplint::project

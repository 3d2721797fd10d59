// Random programs compute a block size. Running them on every input gives the true values, and the analyzer may claim
// no other.
#include "analysis/lint.h"
#include "support/process.h"

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <set>
#include <sstream>

namespace warplint::test {
namespace {

constexpr int kFunctions = 150;

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string function(int index) {
    std::string text =
        "int f" + std::to_string(index) + "(int a, int b) {\nif (a < 0 || a > 11 || b < 0 || b > 11) return 0;\n";
    for (const char* name : {"t", "u"}) text += std::string("int ") + name + " = " + number(200) + ";\n";
    for (unsigned count = 2 + below(5); count > 0; --count) text += statement(2);
    return text + "if (" + condition() + ") return 0;\nLAUNCH(" + std::to_string(index) + ", t);\nreturn DONE;\n}\n";
  }

private:
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  std::string number(unsigned limit) { return std::to_string(1 + below(limit)); }
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[below(static_cast<unsigned>(options.size()))];
  }

  /// Each $ is filled in turn, so that the result does not depend on the compiler's order of evaluation.
  std::string expand(const std::string& form, int depth = 0) {
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
      if (form[i] != '$') {
        text += form[i];
        continue;
      }
      switch (form[++i]) {
      case 'v': text += pick({"t", "t", "u"}); break;
      case 'i': text += pick({"a", "b"}); break;
      case 's': text += number(9); break;
      case 'n': text += number(300); break;
      case 'r': text += pick({"<", "<=", ">", ">=", "==", "!="}); break;
      case 'c': text += condition(); break;
      case 'e': text += expression(); break;
      default: text += statement(depth - 1);
      }
    }
    return text;
  }

  std::string condition() {
    return expand(pick({"$i $r $s", "$i $r $s", "a $r b", "$i % 3 == 1", "$v $r $n", "a + b $r $s",
                        "($i $r $s && $i $r $s)", "($i $r $s || $v $r $n)"}));
  }
  std::string expression() {
    return expand(
        pick({"$n", "$v + $s", "$v * 2 % 1999", "$v / $s + 1", "($v + 31) / 32 * 32", "std::min($v, $n)",
              "std::max($v, $n)", "($c ? $n : $v)", "$i * 32 + 1", "std::min($i * 40 + 1, $n)", "twice($v)"}));
  }
  std::string statement(int depth) {
    if (depth == 0) return expand("$v = $e;\n");
    return expand(
        pick({"$v = $e;\n", "if ($c) { $b}\n", "if ($c) { $b} else { $b}\n", "for (int i = 0; i < $s; ++i) { $b}\n",
              "for (int i = 0; i < $i; ++i) { $b}\n", "switch ($i) { case 1: $bbreak; case 2: $bdefault: $b}\n",
              "bump($v, $s);\n", "for (int i = 0; i < 5; ++i) { if ($c) break; $b}\n"}),
        depth);
  }

  std::mt19937 random_;
};

using ValuesProperty = testing::TestWithParam<unsigned>;

TEST_P(ValuesProperty, EveryClaimedBlockSizeOccurs) {
  Generator generator(GetParam());
  std::string functions = "#include <algorithm>\nstatic int twice(int v) { return v > 500 ? v : 2 * v; }\nstatic void "
                          "bump(int& v, int by) { v += by; }\n";
  std::string calls;
  for (int index = 0; index < kFunctions; ++index) {
    functions += generator.function(index);
    calls += "f" + std::to_string(index) + "(a, b);\n";
  }
  const TempProject host{
      {"run.cpp", "#include <cstdio>\n#define LAUNCH(i, t) std::printf(\"%d %d\\n\", i, t)\n#define DONE 0\n" +
                      functions + "int main() { for (int a = 0; a < 12; ++a) for (int b = 0; b < 12; ++b) {\n" + calls +
                      "} }\n"}};
  ASSERT_EQ(run({WARPLINT_HOST_COMPILER, "-w", "run.cpp", "-o", "run"}, {.folder = host.root()}).status, 0);
  std::array<std::set<std::uint64_t>, kFunctions> truth;
  std::istringstream lines(run({host.path("run")}).out);
  for (std::uint64_t index = 0, threads = 0; lines >> index >> threads;) truth.at(index).insert(threads);

  const Report report =
      lint("__global__ void k() {}\n#define LAUNCH(i, t) k<<<1, t>>>()\n#define DONE cudaGetLastError()\n" + functions)
          .report;
  ASSERT_EQ(report.launches.size(), truth.size());
  int known = 0;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    const std::vector<std::uint64_t>& claimed = report.launches[index].blockThreads;
    const std::size_t start = functions.find("int f" + std::to_string(index) + "(");
    EXPECT_THAT(claimed, testing::IsSubsetOf(truth[index]))
        << functions.substr(start, functions.find("DONE", start) - start);
    known += claimed.empty() ? 0 : 1;
  }
  EXPECT_GT(known, kFunctions / 3) << "claiming nothing would pass too easily";
}

INSTANTIATE_TEST_SUITE_P(Seeds, ValuesProperty, testing::Values(1U, 2U, 3U));

} // namespace
} // namespace warplint::test

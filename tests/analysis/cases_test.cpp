// The marked files of test-inputs/, and the examples of the rule reference.
#include "analysis/lint.h"
#include "checks/rules.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace warplint::test {
namespace {
using testing::IsEmpty;

constexpr std::size_t kCoreRules = 10;

std::filesystem::path input(const std::string& name) {
  return std::filesystem::path(WARPLINT_SOURCE_DIR) / "test-inputs" / name;
}

std::vector<std::string> namesIn(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(input(folder)))
    names.push_back(folder + "/" + entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

struct Marked {
  std::string code;
  std::vector<std::string> expected;
};

Marked read(const std::string& name) {
  Marked marked;
  std::ifstream file(input(name));
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    const std::size_t marker = line.find("// expect: ");
    marked.code += line.substr(0, marker) + "\n";
    ++number;
    std::istringstream names(marker == std::string::npos ? "" : line.substr(marker + 11));
    for (std::string rule; std::getline(names >> std::ws, rule, ',');)
      marked.expected.push_back("a.cu:" + std::to_string(number) + " " + rule);
  }
  std::ranges::sort(marked.expected);
  return marked;
}

void expectExactly(const Marked& marked, const AnalysisSettings& settings) {
  const Linted linted = lint(marked.code, settings);
  EXPECT_THAT(linted.findings, testing::UnorderedElementsAreArray(marked.expected));
  for (const LaunchSummary& launch : linted.report.launches) EXPECT_EQ(launch.notAnalyzed, "");
}

std::string testName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

using CoreCase = testing::TestWithParam<std::string>;
TEST_P(CoreCase, GetsItsMarkedFindings) {
  AnalysisSettings core;
  for (const Rule* rule : checks::allRules().first(kCoreRules)) core.rules.emplace(rule->name);
  expectExactly(read(GetParam()), core);
}
INSTANTIATE_TEST_SUITE_P(Inputs, CoreCase, testing::ValuesIn(namesIn("core")), testName);

using RuleCase = testing::TestWithParam<std::string>;
TEST_P(RuleCase, GetsItsMarkedFindings) { expectExactly(read(GetParam()), rules()); }
INSTANTIATE_TEST_SUITE_P(Inputs, RuleCase, testing::ValuesIn(namesIn("rules")), testName);

using FieldCase = testing::TestWithParam<std::string>;
TEST_P(FieldCase, IsFoundAndItsCorrectionIsSilent) {
  const Marked bad = read(GetParam() + "/bad.cu");
  ASSERT_EQ(bad.expected.size(), 1U);
  EXPECT_THAT(lint(bad.code, rules(true)).findings, testing::IsSupersetOf(bad.expected));
  AnalysisSettings settings = rules();
  settings.rules.insert(everyInputOf(bad.expected[0].substr(bad.expected[0].find(' ') + 1)));
  expectExactly(read(GetParam() + "/good.cu"), settings);
}
INSTANTIATE_TEST_SUITE_P(Inputs, FieldCase, testing::ValuesIn(namesIn("field")), testName);

using RuleExample = testing::TestWithParam<std::string>;
TEST_P(RuleExample, FiresAndIsMended) {
  const Rule& rule = *checks::findRule(GetParam());
  AnalysisSettings settings = rules();
  settings.rules.insert(everyInputOf(rule.name));
  if (rule.name == "too-many-registers") GTEST_SKIP() << "test-inputs/bugs has its case, which needs nvcc";
  const Report faulty = lint(std::string(rule.faulty), settings).report;
  EXPECT_THAT(faulty.findings, testing::Contains(testing::Field(&Finding::rule, GetParam())));
  const Report correct = lint(std::string(rule.correct), settings).report;
  EXPECT_THAT(correct.findings, IsEmpty());
  for (const Report* report : {&faulty, &correct}) EXPECT_EQ(report->units.at(0).parseErrors, 0U);
  const std::string mended = fixed(std::string(rule.faulty), Applicability::Unsafe, settings);
  EXPECT_EQ(mended == rule.faulty, rule.fix.starts_with("None")) << mended;
  if (mended == rule.faulty) return;
  const Report after = lint(mended, settings).report;
  EXPECT_THAT(after.findings, testing::Not(testing::Contains(testing::Field(&Finding::rule, GetParam())))) << mended;
  EXPECT_EQ(after.units.at(0).parseErrors, 0U) << mended;
}
INSTANTIATE_TEST_SUITE_P(Rules, RuleExample, testing::ValuesIn(rules().rules), testName);

} // namespace
} // namespace warplint::test

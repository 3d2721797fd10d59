// The cases of test-inputs/faults and bugs. A marker says what must or must not be reported on its line.
#include "support/process.h"
#include "support/temp_project.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

namespace warplint::test {
namespace {
namespace fs = std::filesystem;

fs::path inputs() { return fs::path(WARPLINT_SOURCE_DIR) / "test-inputs"; }

struct Marker {
  std::string file;
  int line = 0;
  std::string kind;
  std::string text;
};

/// Copies the case into the project, and returns its markers.
std::vector<Marker> layOut(const fs::path& source, const TempProject& project) {
  fs::copy(source, project.root(), fs::copy_options::recursive);
  const std::regex marker(R"(// (expect|expect-or-listed|silent|silent-or-listed|options): (.*)$)");
  std::vector<Marker> markers;
  for (const auto& entry : fs::recursive_directory_iterator(project.root())) {
    std::ifstream file(entry.path());
    int number = 1;
    std::smatch match;
    for (std::string line; std::getline(file, line); ++number) {
      std::istringstream items(std::regex_search(line, match, marker) ? match[2].str() : "");
      for (std::string item; std::getline(items >> std::ws, item, ',');)
        markers.push_back({fs::relative(entry.path(), project.root()), number, match[1], item});
    }
  }
  return markers;
}

std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const std::string suite : {"faults", "bugs"})
    for (const auto& entry : fs::directory_iterator(inputs() / suite))
      names.push_back(suite + "/" + entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

using MarkedCase = testing::TestWithParam<std::string>;

TEST_P(MarkedCase, Holds) {
  const TempProject project;
  const std::vector<Marker> markers = layOut(inputs() / GetParam(), project);
  ASSERT_FALSE(markers.empty());
  std::vector<std::string> arguments{"--format", "json", "--cuda-path", "none"};
  for (const Marker& each : markers) {
    std::istringstream words(each.kind == "options" ? each.text : "");
    for (std::string word; words >> word;) arguments.push_back(word);
  }
  if (arguments.back() == "--resources") {
    if (run({"sh", "-c", "command -v nvcc"}).status != 0) GTEST_SKIP() << "no nvcc";
    arguments = {"--format", "json", "--resources"};
  }
  const auto report = nlohmann::json::parse(runWarplint(arguments, {.folder = project.root()}).out);
  for (const Marker& each : markers) {
    if (each.kind == "options") continue;
    const auto isHere = [&](const nlohmann::json& item) {
      return item["file"] == each.file && item["line"] == each.line;
    };
    const bool listed = std::ranges::any_of(report["not_analyzed"], isHere);
    const bool reported = std::ranges::any_of(report["findings"], [&](const nlohmann::json& finding) {
      return isHere(finding) && (each.text == "*" ? finding["severity"] != "note" : finding["rule"] == each.text);
    });
    const bool mayBeListed = each.kind.ends_with("listed");
    const bool holds =
        each.kind.starts_with("expect") ? reported || (listed && mayBeListed) : !reported && (!listed || mayBeListed);
    EXPECT_TRUE(holds) << each.file << ':' << each.line << ' ' << each.kind << ' ' << each.text << '\n'
                       << report.dump(1);
  }
}

INSTANTIATE_TEST_SUITE_P(Inputs, MarkedCase, testing::ValuesIn(caseNames()), [](const auto& each) {
  return std::regex_replace(each.param, std::regex("[^a-zA-Z0-9]"), "_");
});

} // namespace
} // namespace warplint::test

#include "policy/baseline.h"

#include "fix/write.h"
#include "model/error.h"
#include "report/formats.h"
#include "report/json_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace warplint::policy {
namespace {

using report::Json;

constexpr int kBaselineVersion = 1;
constexpr const char* kFindingsKey = "baseline";

Identity parseEntry(const Json& entry) {
  return {entry.at("file"),   entry.at("rule"),  entry.at("function"),   entry.at("code"),
          entry.at("before"), entry.at("after"), entry.at("occurrence"), entry.at("copies")};
}

/// One line an entry, so that version control merges them well.
std::string entryLine(const Identity& identity) {
  const Json entry = {{"file", identity.file},
                      {"rule", identity.rule},
                      {"function", identity.function},
                      {"code", identity.code},
                      {"before", identity.before},
                      {"after", identity.after},
                      {"occurrence", identity.occurrence},
                      {"copies", identity.copies}};
  return entry.dump();
}

/// "[json.exception.parse_error.101] parse error at line 3..." without the library's tag.
std::string_view untagged(std::string_view message) { return message.substr(message.find("] ") + 2); }

std::vector<Identity> entriesToKeep(const std::string& file, const Report& report) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error) || std::filesystem::file_size(file, error) == 0) return {};
  std::vector<Identity> entries;
  try {
    entries = readBaseline(file);
  } catch (const Error& problem) {
    throw Error(fmt::format("{}; delete the file to write a new baseline there", problem.what()));
  }
  std::set<std::string> covered(report.files.begin(), report.files.end());
  for (const Finding& finding : report.findings) covered.insert(finding.location.file);
  for (const FileFailure& failure : report.failures) covered.erase(failure.file);
  std::erase_if(entries, [&](const Identity& entry) {
    const std::filesystem::path source = std::filesystem::path(report.root) / entry.file;
    return covered.contains(source) || !std::filesystem::exists(source, error);
  });
  return entries;
}

} // namespace

std::vector<Identity> readBaseline(const std::string& file) {
  std::optional<std::string> bytes = readBytes(file);
  if (!bytes) throw Error(fmt::format("cannot read the baseline {}; --write-baseline makes one", file));
  std::vector<Identity> entries;
  try {
    const Json document = Json::parse(SourceText::decode(std::move(*bytes)).text());
    if (document.at("version") != kBaselineVersion)
      throw Error(fmt::format("{}: this warplint reads baselines of version {}, not {}", file, kBaselineVersion,
                              document.at("version").dump()));
    for (const Json& entry : document.at(kFindingsKey)) entries.push_back(parseEntry(entry));
  } catch (const Json::exception& problem) {
    throw Error(fmt::format("{} is no warplint baseline: {}", file, untagged(problem.what())));
  }
  return entries;
}

std::size_t writeBaseline(const std::string& file, const Report& report, const Sources& sources) {
  std::vector<Identity> entries = entriesToKeep(file, report);
  for (Identity& identity : identify(report, sources)) entries.push_back(std::move(identity));
  std::vector<std::string> lines(entries.size());
  std::transform(entries.begin(), entries.end(), lines.begin(), entryLine);
  std::sort(lines.begin(), lines.end());

  std::string text = fmt::format("{{\n  \"version\": {},\n  \"{}\": [", kBaselineVersion, kFindingsKey);
  for (const std::string& line : lines) text += (&line == &lines.front() ? "\n    " : ",\n    ") + line;
  fix::writeFile(file, text + (lines.empty() ? "]\n}\n" : "\n  ]\n}\n"));
  return entries.size();
}

} // namespace warplint::policy

#include "fix/plan.h"

#include "fix/diff.h"
#include "harness/support.h"
#include "runtime-verifier/plan/fingerprint.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <map>

namespace warplint::fix {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

const char* severityName(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

/// Debug information may place a call on the first line of its statement, above the call itself.
std::uint32_t statementStart(const std::string& text, std::uint32_t offset) {
  const std::size_t boundary = offset == 0 ? std::string::npos : text.find_last_of(";{}", offset - 1);
  const std::size_t nextLine = boundary == std::string::npos ? 0 : text.find('\n', boundary);
  return nextLine < offset ? static_cast<std::uint32_t>(nextLine + 1) : offset;
}

class PlanWriter {
public:
  PlanWriter(const Report& report, const Sources& sources) : root_(report.root), sources_(sources) {}

  /// Empty for a file outside the project.
  [[nodiscard]] std::string relative(const std::string& file) const {
    const fs::path path = fs::path(file).lexically_relative(root_);
    return path.empty() || *path.begin() == ".." ? std::string() : path.generic_string();
  }

  /// Null if the file cannot take part in a build from the plan. Otherwise the plan now depends on its text.
  const SourceText* use(const std::string& file) {
    const SourceText* source = sources_.find(file);
    const bool utf16 = source != nullptr && source->encode("a").find('\0') != std::string::npos;
    if (source == nullptr || utf16 || relative(file).empty()) return nullptr;
    const auto [entry, isNew] = files_.try_emplace(relative(file));
    if (isNew) entry->second = verify::fingerprint(source->text());
    return source;
  }

  Json finding(const Finding& finding, const SourceText& source, bool fixed) {
    const Position start = source.position(finding.location.begin);
    return {{"rule", finding.rule},
            {"severity", severityName(finding.severity)},
            {"file", relative(finding.location.file)},
            {"line", start.line},
            {"column", start.column},
            {"first_line", source.position(statementStart(source.text(), finding.location.begin)).line},
            {"last_line", source.position(finding.location.end).line},
            {"kernel", finding.kernel},
            {"message", finding.message},
            {"fixed", fixed},
            {"fix", finding.fix ? fix(*finding.fix) : Json()}};
  }

  /// Whole lines, since a later round of fixes may have edited what an earlier one wrote.
  void addEdits(const FileChange& change, Json& edits) {
    const SourceText* source = use(change.file);
    if (source == nullptr) return;
    const Lines before = splitLines(change.oldText);
    const Lines after = splitLines(change.newText);
    const auto start = [](const Lines& lines, std::size_t line, const std::string& text) {
      return static_cast<std::uint32_t>(line < lines.size() ? lines[line].data() - text.data() : std::ssize(text));
    };
    for (const LineChange& lines : compareLines(before, after)) {
      const Location range{change.file, start(before, lines.oldBegin, change.oldText),
                           start(before, lines.oldEnd, change.oldText)};
      const std::uint32_t begin = start(after, lines.newBegin, change.newText);
      const std::uint32_t end = start(after, lines.newEnd, change.newText);
      edits.push_back(edit({range, change.newText.substr(begin, end - begin)}, *source));
    }
  }

  [[nodiscard]] Json unit(const UnitSummary& unit) const {
    Json flags = Json::array();
    for (const std::string& flag : unit.flags) flags.push_back(portable(flag));
    return {{"file", relative(unit.file)}, {"flags", flags}};
  }

  /// Null if a file that it needs cannot take part.
  Json harness(const Harness& harness, const std::vector<UnitSummary>& parsed) {
    Json places = Json::array();
    for (const Location& place : harness.places)
      if (const SourceText* source = use(place.file))
        places.push_back({{"file", relative(place.file)},
                          {"first_line", source->position(place.begin).line},
                          {"last_line", source->position(place.end).line}});
    Json units = Json::array();
    for (const std::string& file : harness.units) {
      if (use(file) == nullptr) return {};
      const auto known = std::ranges::find(parsed, file, &UnitSummary::file);
      units.push_back(unit(known != parsed.end() ? *known : UnitSummary{.file = file}));
      if (known == parsed.end()) units.back()["flags"] = units.front()["flags"];
    }
    Json inputs = Json::array();
    for (const HarnessInput& input : harness.inputs) inputs.push_back({{"label", input.label}, {"rule", input.rule}});
    if (use(harness.places.front().file) == nullptr) return {};
    return {{"launcher", harness.launcher},
            {"obstacle", harness.obstacle},
            {"places", places},
            {"units", units},
            {"tensors", harness.takesTensors},
            {"inputs", inputs},
            {"code", harness.code}};
  }

  [[nodiscard]] Json files() const {
    Json list = Json::array();
    for (const auto& [path, fingerprint] : files_) list.push_back({{"path", path}, {"fingerprint", fingerprint}});
    return list;
  }

private:
  Json fix(const Fix& fix) {
    Json edits = Json::array();
    for (const Edit& change : fix.edits) {
      const SourceText* source = use(change.range.file);
      if (source == nullptr) return {};
      edits.push_back(edit(change, *source));
    }
    return {{"title", fix.title},
            {"applicability", fix.applicability == Applicability::Safe ? "safe" : "unsafe"},
            {"edits", edits}};
  }

  [[nodiscard]] Json edit(const Edit& edit, const SourceText& source) const {
    const auto place = [&](std::uint32_t offset) {
      const std::uint32_t line = source.position(offset).line;
      return Json{{"line", line}, {"byte", offset - source.lineStart(line)}};
    };
    Json json = {
        {"file", relative(edit.range.file)}, {"begin", place(edit.range.begin)}, {"end", place(edit.range.end)}};
    if (std::ranges::all_of(edit.text, [](unsigned char byte) { return byte < 0x80; })) {
      json["text"] = edit.text;
    } else { // JSON cannot hold the bytes of other encodings than UTF-8.
      std::string hex;
      for (const char byte : edit.text) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
      json["hex"] = hex;
    }
    return json;
  }

  [[nodiscard]] std::string portable(std::string flag) const {
    const std::string root = root_.string();
    const std::size_t at = flag.find('/');
    if (at == std::string::npos || flag.compare(at, root.size(), root) != 0) return flag;
    const std::size_t end = at + root.size();
    if (end == flag.size() || flag[end] == '/') flag.replace(at, root.size(), verify::rootVariable);
    return flag;
  }

  fs::path root_;
  const Sources& sources_;
  std::map<std::string, std::string> files_;
};

} // namespace

std::string formatPlan(const Outcome& outcome, const Sources& original, const std::string& planFile) {
  const Report& report = outcome.original;
  PlanWriter writer(report, original);
  Json edits = Json::array();
  for (const FileChange& change : outcome.changes) writer.addEdits(change, edits);
  Json findings = Json::array();
  Json leftOut = Json::array();
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    if (const SourceText* source = writer.use(finding.location.file))
      findings.push_back(writer.finding(finding, *source, outcome.fixed.at(i)));
    else
      leftOut.push_back(fmt::format("{} in {}, which is UTF-16, unreadable or outside the project", finding.rule,
                                    fs::path(finding.location.file).filename().string()));
  }
  Json units = Json::array();
  for (const UnitSummary& unit : report.units)
    if (std::ranges::find(report.files, unit.file) != report.files.end() && writer.use(unit.file) != nullptr)
      units.push_back(writer.unit(unit));
  Json harnesses = Json::array();
  for (const LaunchSummary& launch : report.launches)
    if (Json harness = launch.harness ? writer.harness(*launch.harness, report.units) : Json(); !harness.is_null())
      harnesses.push_back(std::move(harness));

  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(fs::absolute(planFile), ignored).parent_path();
  const Json plan = {{"format", "warplint-plan"},
                     {"version", verify::planVersion},
                     {"root", fs::path(report.root).lexically_relative(folder).generic_string()},
                     {"files", writer.files()},
                     {"units", units},
                     {"findings", findings},
                     {"edits", edits},
                     {"left_out", leftOut},
                     {"harnesses", harnesses},
                     {"harness_support", harnesses.empty() ? "" : harness::supportCode()}};
  return plan.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace warplint::fix

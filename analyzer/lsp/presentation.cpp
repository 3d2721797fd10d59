#include "lsp/presentation.h"

#include "fix/diff.h"
#include "lsp/places.h"
#include "policy/suppression.h"
#include "report/explain.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplint::lsp {
namespace {

constexpr std::uint64_t kWarpSize = 32;
constexpr std::size_t kMaxAlternatives = 6;

int level(Severity severity) {
  if (severity == Severity::Error) return 1;
  return severity == Severity::Warning ? 2 : 3;
}

Json rangeIn(const SourceText* source, std::uint32_t begin, std::uint32_t end) {
  const auto position = [&](std::uint32_t offset) {
    const Point point = source != nullptr ? pointAt(*source, offset) : Point{};
    return Json{{"line", point.line}, {"character", point.character}};
  };
  return {{"start", position(begin)}, {"end", position(end)}};
}

Json rangeOf(const Analysis& analysis, const Location& location) {
  return rangeIn(analysis.sources->find(location.file), location.begin, location.end);
}

Json diagnostic(const Analysis& analysis, const Finding& finding, const UriOf& uriOf) {
  Json related = Json::array();
  for (const Note& note : finding.notes) {
    const Location& place = note.location.valid() ? note.location : finding.location;
    related.push_back(
        {{"location", {{"uri", uriOf(place.file)}, {"range", rangeOf(analysis, place)}}}, {"message", note.message}});
  }
  return {{"range", rangeOf(analysis, finding.location)},
          {"severity", level(finding.severity)},
          {"code", finding.rule},
          {"source", "warplint"},
          {"message", finding.message},
          {"relatedInformation", std::move(related)}};
}

Json workspaceEdit(const Analysis& analysis, const std::vector<Edit>& edits, const UriOf& uriOf) {
  Json changes = Json::object();
  for (const Edit& edit : edits)
    changes[uriOf(edit.range.file)].push_back({{"range", rangeOf(analysis, edit.range)}, {"newText", edit.text}});
  return {{"changes", std::move(changes)}};
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string alternatives(const std::vector<std::uint64_t>& values, std::string (*describe)(std::uint64_t)) {
  if (values.empty()) return "known only at run time";
  if (values.size() > kMaxAlternatives) return describe(values.front()) + " to " + describe(values.back());
  std::string text;
  for (const std::uint64_t value : values) text += (text.empty() ? "" : " or ") + describe(value);
  return text;
}

std::string warps(std::uint64_t threads) {
  const std::uint64_t idle = (kWarpSize - threads % kWarpSize) % kWarpSize;
  const std::string count = grouped((threads + idle) / kWarpSize);
  return idle == 0 ? count : fmt::format("{} ({} of {} lanes idle)", count, idle, threads + idle);
}

std::string_view describe(FollowUp followUp) {
  switch (followUp) {
  case FollowUp::Yes: return "yes";
  case FollowUp::No: return "no";
  case FollowUp::ByCaller: return "left to the caller";
  case FollowUp::Unknown: break;
  }
  return "unknown";
}

std::string code(std::string text) {
  std::replace_if(text.begin(), text.end(), [](char c) { return c == '`' || c == '\n' || c == '\r'; }, ' ');
  return text.empty() ? "unknown" : '`' + text + '`';
}

std::string describe(const LaunchSummary& launch) {
  const std::string title = launch.kernel.empty() ? "**Launch**" : "**Launch of** " + code(launch.kernel);
  if (!launch.notAnalyzed.empty())
    return fmt::format("{}\n\nNot analyzed: {}\n", title, report::markdownEscaped(launch.notAnalyzed));
  return fmt::format("{}\n\n- Grid: {}\n- Block: {}\n- Threads per block: {}\n- Warps per block: {}\n"
                     "- Total threads: {}\n- Checked: {}\n- Waited for: {}\n",
                     title, code(launch.grid), code(launch.block), alternatives(launch.blockThreads, grouped),
                     alternatives(launch.blockThreads, warps), alternatives(launch.totalThreads, grouped),
                     describe(launch.checked), describe(launch.waited));
}

} // namespace

std::uint32_t offsetOf(const SourceText& source, const Json& position) {
  return offsetAt(source, {position.at("line"), position.at("character")});
}

Json diagnostics(const Analysis& analysis, const UriOf& uriOf) {
  Json list = Json::array();
  const auto gap = [&](Severity severity, const Location& location, const std::string& reason) {
    if (location.file == analysis.file)
      list.push_back(diagnostic(analysis, {"not-analyzed", severity, location, "not analyzed: " + reason}, uriOf));
  };
  for (const Finding& finding : analysis.report.findings) list.push_back(diagnostic(analysis, finding, uriOf));
  for (const LaunchSummary& launch : analysis.report.launches)
    if (!launch.notAnalyzed.empty()) gap(Severity::Note, launch.location, launch.notAnalyzed);
  for (const FileFailure& failure : analysis.report.failures) gap(Severity::Warning, {failure.file}, failure.reason);
  return list;
}

Json hover(const Analysis& analysis, const Json& position) {
  const std::uint32_t offset = offsetOf(*analysis.sources->find(analysis.file), position);
  const LaunchSummary* innermost = nullptr;
  for (const LaunchSummary& launch : analysis.report.launches)
    if (launch.location.file == analysis.file && launch.location.begin <= offset && offset <= launch.location.end)
      innermost = &launch;
  if (innermost == nullptr) return nullptr;
  return {{"contents", {{"kind", "markdown"}, {"value", describe(*innermost)}}},
          {"range", rangeOf(analysis, innermost->location)}};
}

Json quickFixes(const Analysis& analysis, const Json& range, const UriOf& uriOf, const MayEdit& mayEdit) {
  const SourceText& source = *analysis.sources->find(analysis.file);
  const std::uint32_t firstLine = range.at("start").at("line");
  const std::uint32_t lastLine = range.at("end").at("line");
  Json fixes = Json::array();
  Json suppressions = Json::array();
  for (const Finding& finding : analysis.report.findings) {
    if (pointAt(source, finding.location.begin).line > lastLine ||
        pointAt(source, finding.location.end).line < firstLine)
      continue;
    const auto action = [&](const std::string& title, const std::vector<Edit>& edits, bool preferred) {
      return Json{{"title", title},
                  {"kind", "quickfix"},
                  {"isPreferred", preferred},
                  {"diagnostics", Json::array({diagnostic(analysis, finding, uriOf)})},
                  {"edit", workspaceEdit(analysis, edits, uriOf)}};
    };
    const auto allowed = [&](const Edit& edit) { return mayEdit(edit.range.file); };
    if (const std::optional<Fix>& fix = finding.fix;
        fix && std::all_of(fix->edits.begin(), fix->edits.end(), allowed)) {
      const bool safe = fix->applicability == Applicability::Safe;
      fixes.push_back(action(fix->title + (safe ? "" : " (unsafe)"), fix->edits, safe));
    }
    if (finding.rule != policy::kUnusedSuppression)
      suppressions.push_back(
          action(fmt::format("Suppress {} here", finding.rule), {policy::suppressionEdit(finding, source)}, false));
  }
  fixes.insert(fixes.end(), suppressions.begin(), suppressions.end());
  return fixes;
}

Json workspaceEdit(const std::vector<fix::FileChange>& changes, const UriOf& uriOf) {
  Json byUri = Json::object();
  for (const fix::FileChange& change : changes) {
    const SourceText source = SourceText::decode(change.oldText);
    const Lines before = fix::splitLines(change.oldText);
    const Lines after = fix::splitLines(change.newText);
    const auto start = [](const std::string& text, const Lines& lines, std::size_t line) -> std::uint32_t {
      return line < lines.size() ? lines[line].data() - text.data() : text.size();
    };
    for (const LineChange& lines : compareLines(before, after)) {
      const std::uint32_t from = start(change.newText, after, lines.newBegin);
      byUri[uriOf(change.file)].push_back(
          {{"range", rangeIn(&source, start(change.oldText, before, lines.oldBegin),
                             start(change.oldText, before, lines.oldEnd))},
           {"newText", change.newText.substr(from, start(change.newText, after, lines.newEnd) - from)}});
    }
  }
  return {{"changes", std::move(byUri)}};
}

} // namespace warplint::lsp

// Workflow commands, which GitHub shows as annotations on the lines of a pull request.
#include "report/formats.h"
#include "report/printable.h"

#include <fmt/core.h>

namespace warplint::report {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : printable(text, "\r\n"))
    result += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return result;
}

std::string annotation(const View& view, std::string_view level, std::string_view title, const Location& location,
                       std::string_view message) {
  constexpr std::string_view kInProperty = "%\r\n:,";
  const Position begin = view.begin(location);
  const Position end = view.end(location);
  // GitHub takes columns only for an annotation on one line.
  const std::string columns =
      begin.line == end.line ? fmt::format(",col={},endColumn={}", begin.column, end.column) : "";
  return fmt::format("::{} file={},line={},endLine={}{},title={}::{}\n", level,
                     escaped(view.repositoryPath(location.file), kInProperty), begin.line, end.line, columns,
                     escaped(fmt::format("warplint ({})", title), kInProperty), escaped(message, "%\r\n"));
}

} // namespace

std::string formatGithub(const View& view) {
  std::string text;
  for (const Finding& finding : view.report.findings)
    text += annotation(view, finding.severity == Severity::Note ? "notice" : name(finding.severity), finding.rule,
                       finding.location, messageWithNotes(view, finding));
  for (const LaunchSummary& launch : view.report.launches)
    if (!launch.notAnalyzed.empty())
      text += annotation(view, "notice", "not analyzed", launch.location, launch.notAnalyzed);
  for (const FileFailure& failure : view.report.failures)
    text += annotation(view, "warning", "not analyzed", {failure.file}, failure.reason);
  return text;
}

} // namespace warplint::report

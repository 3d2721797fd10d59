// The close of a run: what was not analyzed, and the counts.
#include "report/formats.h"
#include "report/printable.h"
#include "report/style.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace warplint::report {
namespace {

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string countsByRule(const View& view) {
  std::map<std::pair<std::string, Severity>, std::size_t> counts;
  for (const Finding& finding : view.report.findings) ++counts[{finding.rule, finding.severity}];
  std::multimap<std::size_t, std::string, std::greater<>> rows;
  for (const auto& [rule, count] : counts)
    rows.emplace(count, paint(view.colour, styleOf(rule.second), fmt::format("{:<8}", name(rule.second))) + rule.first);
  std::string text;
  for (const auto& [count, row] : rows) text += fmt::format("{:>5}  {}\n", count, row);
  return text.empty() ? text : text + '\n';
}

std::string verdict(const View& view) {
  const std::vector<Finding>& findings = view.report.findings;
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count =
        std::count_if(findings.begin(), findings.end(), [&](const Finding& f) { return f.severity == severity; });
    if (count > 0) parts.push_back(paint(view.colour, styleOf(severity), counted(count, name(severity))));
  }
  if (!parts.empty()) return fmt::format("Found {}.", listed(parts));
  const std::string none =
      view.report.hidden.baselined + view.report.hidden.untouched > 0 ? "No new findings" : "No findings";
  if (complete(view.report)) return paint(view.colour, kGreen, none + ".");
  return paint(view.colour, kYellow, none + " in the part that was analyzed.");
}

std::string coverage(const Report& report) {
  const LaunchCounts launches = countLaunches(report);
  std::string text = fmt::format("Analyzed {}{} in {}",
                                 launches.analyzed == launches.seen ? "" : fmt::format("{} of ", launches.analyzed),
                                 counted(launches.seen, "launch", "launches"), counted(report.files.size(), "file"));
  if (launches.kernelsRead < launches.analyzed)
    text += fmt::format("; read the whole kernel of {}", launches.kernelsRead);
  if (!report.failures.empty())
    text += fmt::format("; {} could not be analyzed", counted(report.failures.size(), "file"));
  if (report.inactiveLaunches > 0)
    text += fmt::format("; skipped {} in inactive #if branches", report.inactiveLaunches);
  return text + ".\n";
}

std::string hidden(const HiddenFindings& tally) {
  std::vector<std::string> parts;
  if (!tally.suppressed.empty()) parts.push_back(fmt::format("{} suppressed", tally.suppressed.size()));
  if (tally.baselined > 0) parts.push_back(fmt::format("{} in the baseline", tally.baselined));
  if (tally.untouched > 0) parts.push_back(fmt::format("{} that the change does not touch", tally.untouched));
  return parts.empty() ? "" : fmt::format("Not shown: {}.\n", listed(parts));
}

std::string offer(const View& view) {
  std::size_t safe = 0;
  std::size_t unsafe = 0;
  for (const Finding& finding : view.report.findings)
    if (finding.fix) ++(finding.fix->applicability == Applicability::Safe ? safe : unsafe);
  std::vector<std::string> parts;
  if (safe > 0 && !view.triedSafe) parts.push_back(fmt::format("{} with --fix", safe));
  if (unsafe > 0 && !view.triedUnsafe)
    parts.push_back(fmt::format("{}{} with --fix --unsafe-fixes", unsafe, parts.empty() ? "" : " more"));
  return parts.empty() ? "" : fmt::format("Fixable: {}. Use --diff to see the edits first.\n", listed(parts));
}

} // namespace

std::string formatGaps(const View& view) {
  const std::string label = paint(view.colour, kYellow, "not analyzed");
  std::string text;
  for (const LaunchSummary& launch : view.report.launches)
    if (!launch.notAnalyzed.empty())
      text += fmt::format("{}: {}: {}\n", view.place(launch.location), label, printable(launch.notAnalyzed));
  for (const FileFailure& failure : view.report.failures)
    text += fmt::format("{}: {}: {}\n", printable(view.path(failure.file)), label, printable(failure.reason));
  return text.empty() ? text : text + '\n';
}

std::string formatStatistics(const View& view) { return countsByRule(view) + formatSummary(view); }

std::string formatSummary(const View& view) {
  std::string fixed;
  if (view.fixedFiles > 0)
    fixed = paint(view.colour, kGreen,
                  fmt::format("Fixed {} in {}.", counted(view.fixed, "finding"), counted(view.fixedFiles, "file"))) +
            '\n';
  if (view.quiet) return fixed;
  return fixed + verdict(view) + ' ' + coverage(view.report) + hidden(view.report.hidden) + offer(view);
}

} // namespace warplint::report

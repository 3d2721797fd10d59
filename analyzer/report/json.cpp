// warplint's own JSON, and GitLab's Code Quality report.
#include "report/explain.h"
#include "report/formats.h"
#include "report/json_text.h"

namespace warplint::report {
namespace {

constexpr int kFormatVersion = 1;

/// An ordered object copies all of its values each time that it grows.
Json withRoom(Json object) {
  constexpr std::size_t kMostKeys = 16;
  object.get_ref<Json::object_t&>().reserve(kMostKeys);
  return object;
}

/// Adds the keys of a place to `object`. The end is exclusive.
Json placed(Json object, const View& view, const Location& location) {
  if (!location.valid()) return object;
  object = withRoom(std::move(object));
  const Position begin = view.begin(location);
  const Position end = view.end(location);
  object["file"] = view.path(location.file);
  object["line"] = begin.line;
  object["column"] = begin.column;
  object["end_line"] = end.line;
  object["end_column"] = end.column;
  return object;
}

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe(const View& view, const Fix& fix) {
  Json edits = Json::array();
  for (const Edit& edit : fix.edits) edits.push_back(placed({{"text", edit.text}}, view, edit.range));
  return {{"applicability", name(fix.applicability)}, {"title", fix.title}, {"edits", std::move(edits)}};
}

Json describe(const View& view, const Finding& finding) {
  Json object = placed({{"rule", finding.rule}, {"severity", name(finding.severity)}}, view, finding.location);
  object["message"] = finding.message;
  object["function"] = textOrNull(finding.function);
  object["kernel"] = textOrNull(finding.kernel);
  object["fingerprint"] = finding.fingerprint;
  for (const Input& input : finding.witness) object["witness"][input.name] = input.value;
  object["notes"] = Json::array();
  for (const Note& note : finding.notes)
    object["notes"].push_back(placed({{"message", note.message}}, view, note.location));
  object["fixes"] = Json::array();
  if (finding.fix) object["fixes"].push_back(describe(view, *finding.fix));
  return object;
}

Json launchesOf(const View& view) {
  Json launches = Json::array();
  for (const LaunchSummary& launch : view.report.launches) {
    Json object = placed({{"kernel", textOrNull(launch.kernel)}}, view, launch.location);
    object["grid"] = textOrNull(launch.grid);
    object["block"] = textOrNull(launch.block);
    object["block_threads"] = launch.blockThreads;
    object["total_threads"] = launch.totalThreads;
    object["checked"] = name(launch.checked);
    object["waited"] = name(launch.waited);
    object["analyzed"] = launch.notAnalyzed.empty();
    object["kernel_read"] = launch.kernelRead;
    launches.push_back(std::move(object));
  }
  return launches;
}

/// Adds what both of warplint's reports end with: the launches, the gaps and the counts.
Json closed(Json object, const View& view) {
  const Report& report = view.report;
  object["launches"] = launchesOf(view);
  object["not_analyzed"] = Json::array();
  for (const LaunchSummary& launch : report.launches)
    if (!launch.notAnalyzed.empty())
      object["not_analyzed"].push_back(
          placed({{"kernel", textOrNull(launch.kernel)}, {"reason", launch.notAnalyzed}}, view, launch.location));
  object["gaps"] = Json::array();
  for (const LaunchSummary& launch : report.launches)
    for (const Gap& gap : launch.gaps) {
      Json item = placed({{"kind", name(gap.kind)}, {"reason", gap.reason}}, view, launch.location);
      item["cause"] = gap.location.valid() ? placed(Json::object(), view, gap.location) : Json();
      object["gaps"].push_back(std::move(item));
    }
  object["failed_files"] = Json::array();
  for (const FileFailure& failure : report.failures)
    object["failed_files"].push_back({{"file", view.path(failure.file)}, {"reason", failure.reason}});
  object["notices"] = report.notices;
  const LaunchCounts launches = countLaunches(report);
  object["summary"] = {{"files", report.files.size()},
                       {"launches_seen", launches.seen},
                       {"launches_analyzed", launches.analyzed},
                       {"kernels_read", launches.kernelsRead},
                       {"block_size_known", launches.blockSizeKnown},
                       {"launches_inactive", report.inactiveLaunches},
                       {"complete", complete(report)}};
  return object;
}

std::string_view gitlabSeverity(Severity severity) {
  if (severity == Severity::Error) return "critical";
  return severity == Severity::Warning ? "major" : "info";
}

} // namespace

std::string formatJson(const View& view) {
  Json findings = Json::array();
  for (const Finding& finding : view.report.findings) findings.push_back(describe(view, finding));
  Json object = withRoom({{"version", kFormatVersion}});
  object["findings"] = std::move(findings);
  object = closed(std::move(object), view);
  Json& summary = object["summary"];
  summary["suppressed"] = view.report.hidden.suppressed.size();
  summary["baselined"] = view.report.hidden.baselined;
  summary["untouched"] = view.report.hidden.untouched;
  summary["fixed"] = view.fixed;
  return jsonText(object);
}

std::string formatLaunchesJson(const View& view) {
  return jsonText(closed(withRoom({{"version", kFormatVersion}}), view));
}

std::string formatGitlab(const View& view) {
  Json issues = Json::array();
  for (const Finding& finding : view.report.findings) {
    const Json lines = {{"begin", view.begin(finding.location).line}, {"end", view.end(finding.location).line}};
    issues.push_back({{"type", "issue"},
                      {"check_name", finding.rule},
                      {"description", finding.message},
                      {"content", {{"body", markdownEscaped(messageWithNotes(view, finding))}}},
                      {"categories", Json::array({"Bug Risk"})},
                      {"severity", gitlabSeverity(finding.severity)},
                      {"fingerprint", finding.fingerprint},
                      {"location", {{"path", view.repositoryPath(finding.location.file)}, {"lines", lines}}}});
  }
  return jsonText(issues);
}

std::string formatRulesJson(std::span<const Rule* const> rules) {
  Json list = Json::array();
  for (const Rule* rule : rules)
    list.push_back({{"name", rule->name},
                    {"severity", name(rule->severity)},
                    {"default", true},
                    {"strict", rule->strict},
                    {"summary", rule->summary},
                    {"explanation", rule->explanation},
                    {"fix", rule->fix},
                    {"faulty", rule->faulty},
                    {"correct", rule->correct}});
  return jsonText({{"version", kFormatVersion}, {"rules", std::move(list)}});
}

} // namespace warplint::report

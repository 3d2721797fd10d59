// SARIF 2.1.0, as code scanning services read it.
#include "report/explain.h"
#include "report/formats.h"
#include "report/json_text.h"

#include <map>

namespace warplint::report {
namespace {

constexpr std::string_view kRootId = "%SRCROOT%";

Json plain(std::string_view text) { return {{"text", text}}; }

/// In a result's message, [text](target) is a link and {0} a placeholder.
Json message(std::string_view text) {
  const bool couldLink = text.find("](") != std::string_view::npos;
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (couldLink && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    escaped += c;
  }
  return plain(escaped);
}

Json artifact(const View& view, const std::string& file) {
  const std::string path = view.repositoryPath(file);
  if (path.starts_with('/')) return {{"uri", "file://" + percentEncoded(path)}};
  return {{"uri", percentEncoded(path)}, {"uriBaseId", kRootId}};
}

Json region(const View& view, const Location& location) {
  const Position begin = view.begin(location);
  const Position end = view.end(location);
  return {{"startLine", begin.line}, {"startColumn", begin.column}, {"endLine", end.line}, {"endColumn", end.column}};
}

Json place(const View& view, const Location& location) {
  return {
      {"physicalLocation", {{"artifactLocation", artifact(view, location.file)}, {"region", region(view, location)}}}};
}

Json describe(const Rule& rule) {
  const std::string help = ruleHelp(rule);
  return {{"id", rule.name},
          {"shortDescription", plain(rule.summary)},
          {"fullDescription", plain(rule.explanation.substr(0, rule.explanation.find("\n\n")))},
          {"help", {{"text", help}, {"markdown", help}}},
          {"defaultConfiguration", {{"enabled", true}, {"level", name(rule.severity)}}}};
}

Json describe(const View& view, const Fix& fix) {
  std::map<std::string, Json> replacements;
  for (const Edit& edit : fix.edits)
    replacements[edit.range.file].push_back(
        {{"deletedRegion", region(view, edit.range)}, {"insertedContent", plain(edit.text)}});
  Json changes = Json::array();
  for (const auto& [file, list] : replacements)
    changes.push_back({{"artifactLocation", artifact(view, file)}, {"replacements", list}});
  return {{"description", message(fix.title)},
          {"artifactChanges", std::move(changes)},
          {"properties", {{"applicability", name(fix.applicability)}}}};
}

Json describe(const View& view, const Finding& finding) {
  Json result = {{"ruleId", finding.rule}, {"level", name(finding.severity)}};
  for (std::size_t i = 0; i < view.rules.size(); ++i)
    if (view.rules[i]->name == finding.rule) result["ruleIndex"] = i;
  Json related = Json::array();
  for (const Note& note : finding.notes) {
    Json location = place(view, note.location.valid() ? note.location : finding.location);
    location["id"] = related.size() + 1;
    location["message"] = message(note.message);
    related.push_back(std::move(location));
  }
  result["message"] = message(finding.message);
  result["locations"] = Json::array({place(view, finding.location)});
  if (!related.empty()) result["relatedLocations"] = std::move(related);
  result["partialFingerprints"] = {{"warplint/v1", finding.fingerprint}};
  if (finding.fix && !finding.fix->edits.empty()) result["fixes"] = Json::array({describe(view, *finding.fix)});
  return result;
}

Json notifications(const View& view) {
  Json list = Json::array();
  const auto gap = [&](std::string_view level, const Location& location, const std::string& reason) {
    list.push_back({{"level", level},
                    {"message", message("not analyzed: " + reason)},
                    {"locations", Json::array({place(view, location)})}});
  };
  for (const LaunchSummary& launch : view.report.launches)
    if (!launch.notAnalyzed.empty()) gap("warning", launch.location, launch.notAnalyzed);
  for (const FileFailure& failure : view.report.failures) gap("error", {failure.file}, failure.reason);
  for (const std::string& notice : view.report.notices)
    list.push_back({{"level", "note"}, {"message", message(notice)}});
  return list;
}

} // namespace

std::string formatSarif(const View& view) {
  Json rules = Json::array();
  for (const Rule* rule : view.rules) rules.push_back(describe(*rule));
  Json results = Json::array();
  for (const Finding& finding : view.report.findings) results.push_back(describe(view, finding));
  const Json invocation = {{"executionSuccessful", view.report.failures.empty()},
                           {"toolExecutionNotifications", notifications(view)}};
  const std::string& root = view.report.root;
  const Json base = {{"uri", "file://" + percentEncoded(root) + (root.ends_with('/') ? "" : "/")}};
  const Json run = {{"tool", {{"driver", {{"name", "warplint"}, {"semanticVersion", version()}, {"rules", rules}}}}},
                    {"originalUriBaseIds", {{kRootId, base}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"invocations", Json::array({invocation})},
                    {"results", std::move(results)}};
  return jsonText(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", Json::array({run})}});
}

} // namespace warplint::report

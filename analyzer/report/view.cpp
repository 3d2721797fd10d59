#include "report/formats.h"
#include "report/printable.h"

#include <fmt/core.h>

namespace warplint::report {
namespace {

Position positionIn(const Sources& sources, const std::string& file, std::uint32_t offset) {
  const SourceText* source = sources.find(file);
  return source != nullptr ? source->position(offset) : Position{};
}

} // namespace

std::string View::path(const std::string& file) const { return below(workingFolder, file); }
std::string View::repositoryPath(const std::string& file) const { return below(report.root, file); }
Position View::begin(const Location& location) const { return positionIn(sources, location.file, location.begin); }
Position View::end(const Location& location) const { return positionIn(sources, location.file, location.end); }

std::string View::place(const Location& location) const {
  const Position at = begin(location);
  return fmt::format("{}:{}:{}", printable(path(location.file)), at.line, at.column);
}

LaunchCounts countLaunches(const Report& report) {
  LaunchCounts counts{.seen = report.launches.size()};
  for (const LaunchSummary& launch : report.launches) {
    counts.analyzed += launch.notAnalyzed.empty() ? 1 : 0;
    counts.kernelsRead += launch.kernelRead ? 1 : 0;
    counts.blockSizeKnown += launch.blockThreads.empty() ? 0 : 1;
  }
  return counts;
}

bool complete(const Report& report) {
  return report.failures.empty() && countLaunches(report).analyzed == report.launches.size();
}

std::string_view version() { return WARPLINT_VERSION; }

std::string_view name(Severity severity) {
  switch (severity) {
  case Severity::Note: return "note";
  case Severity::Warning: return "warning";
  case Severity::Error: break;
  }
  return "error";
}

std::string_view name(Applicability applicability) { return applicability == Applicability::Safe ? "safe" : "unsafe"; }

std::string_view name(FollowUp followUp) {
  switch (followUp) {
  case FollowUp::Yes: return "yes";
  case FollowUp::No: return "no";
  case FollowUp::ByCaller: return "caller";
  case FollowUp::Unknown: break;
  }
  return "unknown";
}

std::string_view name(GapKind kind) {
  switch (kind) {
  case GapKind::UnseenCode: return "unseen-code";
  case GapKind::UnknownKernel: return "unknown-kernel";
  case GapKind::UnlistedCall: return "unlisted-call";
  case GapKind::UnknownQueue: return "unknown-stream";
  case GapKind::WidenedLoop: return "widened-loop";
  case GapKind::Limit: return "limit";
  case GapKind::Undecided: return "undecided";
  case GapKind::Unparsed: return "unparsed";
  case GapKind::Inactive: break;
  }
  return "inactive";
}

std::string below(const std::string& folder, const std::string& file) {
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  return !folder.empty() && file.starts_with(prefix) ? file.substr(prefix.size()) : file;
}

std::string messageWithNotes(const View& view, const Finding& finding) {
  std::string text = printable(finding.message);
  for (const Note& note : finding.notes) {
    text += '\n';
    if (note.location.valid())
      text +=
          fmt::format("{}:{}: ", printable(view.repositoryPath(note.location.file)), view.begin(note.location).line);
    text += printable(note.message);
  }
  return text;
}

} // namespace warplint::report

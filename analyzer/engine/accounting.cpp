#include "engine/accounting.h"

#include "engine/resources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warplint::engine {
namespace {

using project::FileId;

/// Byte ranges of one file that answer "does any hold this offset?".
class Coverage {
public:
  void add(const Location& range) { ranges_.emplace_back(range.begin, range.end); }
  void finish() {
    std::ranges::sort(ranges_);
    for (std::size_t index = 1; index < ranges_.size(); ++index)
      ranges_[index].second = std::max(ranges_[index].second, ranges_[index - 1].second);
  }
  [[nodiscard]] bool holds(std::uint32_t offset) const {
    const auto after = std::ranges::upper_bound(ranges_, std::pair(offset, ~std::uint32_t{0}));
    return after != ranges_.begin() && std::prev(after)->second > offset;
  }

private:
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges_;
};

std::vector<Location> overlapOf(const std::vector<Location>& first, const std::vector<Location>& second) {
  std::vector<Location> both;
  for (const Location& one : first)
    for (const Location& other : second)
      if (one.begin < other.end && other.begin < one.end)
        both.push_back({one.file, std::max(one.begin, other.begin), std::min(one.end, other.end)});
  std::ranges::sort(both);
  both.erase(std::unique(both.begin(), both.end()), both.end());
  return both;
}

std::string listOf(const std::vector<std::string>& names) {
  constexpr std::size_t shown = 3;
  std::string text = fmt::format("{}", fmt::join(std::span(names).first(std::min(shown, names.size())), ", "));
  if (names.size() > shown) text += fmt::format(" and {} more", names.size() - shown);
  return text;
}

class Accountant {
public:
  Accountant(project::Project& project, ProjectCodebase& codebase, const UnitLoader& loader)
      : project_(project), codebase_(codebase), loader_(loader) {}

  Report run(IsolatedAnalysis result, const std::vector<FileId>& files) {
    link::Analysis& analysis = result.analysis;
    report_.root = project_.root();
    for (const FileId id : files) report_.files.push_back(project_.graph().file(id).path);
    const auto isReported = [&](const auto& item) {
      return std::ranges::binary_search(report_.files, item.location.file);
    };
    for (Finding& finding : analysis.findings) {
      if (!isReported(finding)) continue;
      const auto leavesProject = [&](const Edit& edit) { return !project::isWithin(edit.range.file, report_.root); };
      if (finding.fix && std::ranges::any_of(finding.fix->edits, leavesProject)) finding.fix.reset();
      report_.findings.push_back(std::move(finding));
    }
    std::map<std::string, std::vector<LaunchSummary>> rows;
    for (LaunchSummary& launch : analysis.launches) rows[launch.location.file].push_back(std::move(launch));
    for (const FileId id : files) addFile(id, std::move(rows[project_.graph().file(id).path]), result.failures[id]);
    for (const auto& [id, stored] : loader_.loaded()) {
      const ir::Unit& unit = stored->unit;
      if (unit.outcome.failure.empty())
        report_.units.push_back({unit.request.file, unit.outcome.errors, commonFlags(unit.request)});
      else
        report_.failures.push_back({project_.graph().file(id).path, unit.outcome.failure});
    }
    std::ranges::move(analysis.uncompiled, std::back_inserter(report_.failures));
    addNotices();
    return std::move(report_);
  }

private:
  void addFile(FileId id, std::vector<LaunchSummary> rows, std::string reason) {
    const project::IndexedFile& file = project_.graph().file(id);
    if (!file.readable) return report_.failures.push_back({file.path, "the file cannot be read"});
    const std::vector<FileId>& contexts = codebase_.contexts(id);
    std::optional<std::vector<Location>> inactive;
    if (!reason.empty()) report_.failures.push_back({file.path, reason});
    for (const FileId context : contexts) {
      const ParseOutcome& outcome = loader_.loaded().at(context)->unit.outcome;
      if (reason.empty()) reason = outcome.failure;
      if (!outcome.failure.empty() || !loader_.reads(context, id)) continue;
      std::vector<Location> here;
      std::ranges::copy_if(outcome.inactive, std::back_inserter(here),
                           [&](const Location& range) { return range.file == file.path; });
      inactive = overlapOf(here, inactive.value_or(here));
    }

    Coverage analyzed;
    Coverage leftOut;
    for (const LaunchSummary& row : rows) analyzed.add(row.location);
    for (const Location& range : inactive.value_or(std::vector<Location>())) {
      leftOut.add(range);
      report_.inactiveCode.push_back(range);
    }
    analyzed.finish();
    leftOut.finish();
    const bool whollyInactive = file.scan.guarded && rows.empty() &&
                                std::ranges::all_of(file.scan.launches, [&](const project::LaunchSite& site) {
                                  return leftOut.holds(site.mark);
                                });
    const Gap unbuilt{GapKind::Inactive,
                      "the flags in force leave out all of this file; pass the macro that it tests after `--`"};
    for (const project::LaunchSite& site : file.scan.launches) {
      if (whollyInactive)
        rows.push_back({.location = {file.path, site.begin, site.end},
                        .kernel = site.kernel,
                        .notAnalyzed = unbuilt.reason,
                        .gaps = {unbuilt}});
      else if (leftOut.holds(site.mark))
        ++report_.inactiveLaunches;
      else if (!analyzed.holds(site.mark))
        rows.push_back({.location = {file.path, site.begin, site.end},
                        .kernel = site.kernel,
                        .notAnalyzed = reason.empty() ? "the parser did not keep this launch" : reason});
    }

    for (LaunchSummary& row : rows)
      if (!row.notAnalyzed.empty() && row.gaps.empty()) row.gaps.push_back({GapKind::Unparsed, row.notAnalyzed});

    const bool incomplete = std::ranges::any_of(rows, [](const auto& row) { return !row.notAnalyzed.empty(); });
    for (const FileId context : contexts)
      if (incomplete || loader_.loaded().at(context)->unit.damage != 0) hampered_.insert(context);
    std::ranges::stable_sort(rows, {}, &LaunchSummary::location);
    std::ranges::move(rows, std::back_inserter(report_.launches));
  }

  /// All else about such a launch is judged, so it counts as analyzed.
  void noteUndefinedSizes() {
    std::map<std::string_view, std::vector<std::string>> filesByReason;
    for (const LaunchSummary& launch : report_.launches)
      for (const Gap& gap : launch.gaps)
        if (launch.blockThreads.empty() && gap.kind == GapKind::UnseenCode && gap.reason.ends_with("-D"))
          filesByReason[gap.reason].emplace_back(project::relativeTo(launch.location.file, report_.root));
    for (auto& [reason, files] : filesByReason) {
      files.erase(std::ranges::unique(files).begin(), files.end());
      report_.notices.push_back(fmt::format("a block size in {} is not judged: {}", listOf(files), reason));
    }
  }

  void addNotices() {
    noteUndefinedSizes();
    if (const std::string database = project_.build().idleDatabase(); !database.empty())
      report_.notices.push_back(
          fmt::format("the compilation database {} lists no file of this project, so flags are guessed", database));
    if (hampered_.empty()) return;
    std::map<std::string, unsigned> counts;
    std::vector<std::string> headers;
    for (const FileId id : hampered_)
      for (const std::string& header : loader_.loaded().at(id)->unit.outcome.missingHeaders)
        if (counts[header]++ == 0) headers.push_back(header);
    std::ranges::stable_sort(headers, std::greater(), [&](const std::string& header) { return counts[header]; });
    const auto isTorch = [](std::string_view header) {
      return header.starts_with("torch/") || header.starts_with("ATen/") || header.starts_with("c10/");
    };
    if (!headers.empty())
      report_.notices.push_back(fmt::format(
          "cannot find {}, so some code was only partly understood; {}", listOf(headers),
          std::ranges::all_of(headers, isTorch)
              ? "name PyTorch's include folder after `--`, as in `-- -I DIR/torch/include`, to have its own headers "
                "read"
              : "name the include folder after `--`, as in `-- -I DIR`, or pass a compile_commands.json with -p"));
    if (const auto& missing = project_.build().missingResponseFiles(); !missing.empty())
      report_.notices.push_back(
          fmt::format("the compilation database names {}, which is gone; configure the build again", *missing.begin()));
  }

  project::Project& project_;
  ProjectCodebase& codebase_;
  const UnitLoader& loader_;
  Report report_;
  std::set<FileId> hampered_; ///< Units in which a missing header may have cost something.
};

} // namespace

Report account(IsolatedAnalysis result, const std::vector<FileId>& files, project::Project& project,
               ProjectCodebase& codebase, const UnitLoader& loader) {
  return Accountant(project, codebase, loader).run(std::move(result), files);
}

void dropOutdated(Report& report, const project::IncludeGraph& graph, const Sources& sources) {
  std::map<std::string, bool> verdicts;
  const auto isOutdated = [&](const std::string& file) {
    const auto [entry, added] = verdicts.try_emplace(file);
    if (const auto id = graph.find(file); added && id) {
      const SourceText* source = sources.find(file);
      entry->second = source == nullptr || project::hashOf(source->text()) != graph.file(*id).hash;
      if (entry->second) report.failures.push_back({file, "the file changed while it was analyzed"});
    }
    return entry->second;
  };
  std::erase_if(report.findings, [&](const Finding& finding) { return isOutdated(finding.location.file); });
  for (Finding& finding : report.findings)
    if (finding.fix && std::ranges::any_of(finding.fix->edits, [&](const Edit& e) { return isOutdated(e.range.file); }))
      finding.fix.reset();
}

} // namespace warplint::engine

#include "engine/snippet_files.h"

#include "model/archive.h"
#include "model/error.h"
#include "project/files.h"
#include "snippets/snippet.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplint::engine {
namespace {

using snippets::Snippet;
using Files = std::map<std::string, Snippet>;

constexpr std::size_t documentMegabytes = 128;

/// These rest on code that is absent, and a part of a program cannot show that.
bool needsWholeProgram(const Finding& finding) {
  return finding.rule == "unchecked-launch" || finding.rule == "missing-sync" || finding.rule == "unchecked-sync";
}

/// Spares most files the lexing: dots for statements start a line, or follow a statement or a brace.
bool hasLoneDots(std::string_view text) {
  for (const std::string_view dots : {"...", "…"})
    for (std::size_t at = text.find(dots); at != std::string_view::npos; at = text.find(dots, at + 1))
      if (const std::size_t before = text.find_last_not_of(" \t", at - 1);
          before == std::string_view::npos || std::string_view("\r\n;{}").find(text[before]) != std::string_view::npos)
        return true;
  return false;
}

void excuseWhatIsNotShown(Report& report, const Files& files) {
  const auto isPartial = [&](const Location& place) {
    return files.at(place.file).elided || files.at(place.file).isWrapped(place.begin);
  };
  std::erase_if(report.findings,
                [&](const Finding& each) { return isPartial(each.location) && needsWholeProgram(each); });
  for (LaunchSummary& launch : report.launches) {
    if (!isPartial(launch.location)) continue;
    const auto cause = std::ranges::find(launch.gaps, launch.notAnalyzed, &Gap::reason);
    if (cause != launch.gaps.end() && (cause->kind == GapKind::UnseenCode || cause->kind == GapKind::UnlistedCall))
      launch.notAnalyzed.clear();
    for (FollowUp* duty : {&launch.checked, &launch.waited})
      if (*duty == FollowUp::No) *duty = FollowUp::ByCaller;
    launch.kernelRead &= !files.at(launch.location.file).elided;
  }
}

/// A string that two modules share is judged with each.
template <typename Item, typename Key> void dropRepeats(std::vector<Item>& items, const Key& key) {
  std::ranges::stable_sort(items, {}, key);
  items.erase(std::ranges::unique(items, {}, key).begin(), items.end());
}

Report lintAs(const std::string& home, const Files& files, const LintTexts& lint) {
  Overlay texts;
  for (const auto& [path, snippet] : files) texts[path] = snippet.text;
  Report report = files.empty() ? Report() : lint(texts);
  const auto isElsewhere = [&](const auto& item) { return !files.contains(item.location.file); };
  std::erase_if(report.findings, isElsewhere);
  std::erase_if(report.launches, isElsewhere);
  std::erase_if(report.inactiveCode, [&](const Location& code) { return !files.contains(code.file); });
  excuseWhatIsNotShown(report, files);
  for (Finding& finding : report.findings) {
    finding.fix.reset();
    if (files.at(finding.location.file).isWrapped(finding.location.begin)) finding.function.clear();
  }
  archive::changeEach<Location>(report, [&](Location& place) {
    if (const auto file = files.find(place.file); file != files.end()) {
      std::tie(place.begin, place.end) = file->second.originOf(place.begin, place.end);
      place.file = home;
    }
  });
  dropRepeats(report.findings, [](const Finding& each) { return std::tie(each.location, each.rule); });
  std::ranges::stable_partition(report.launches, [](const LaunchSummary& each) { return !each.notAnalyzed.empty(); });
  dropRepeats(report.launches, [](const LaunchSummary& each) { return std::tie(each.location, each.kernel); });
  for (FileFailure& failure : report.failures)
    if (files.contains(failure.file)) failure.file = home;
  report.files = {home};
  report.units.clear();
  report.notices.clear(); // They ask for the flags of a build, which a snippet has none of.
  return report;
}

} // namespace

Report lintDocument(const std::string& file, const Sources& sources, const LintTexts& lint) {
  const auto failed = [&](std::string reason) {
    return Report{.files = {file}, .failures = {{file, std::move(reason)}}};
  };
  if (project::stampOf(file).size > documentMegabytes << 20U)
    return failed(fmt::format("the document is larger than the limit of {} MB", documentMegabytes));
  const SourceText* source = sources.find(file);
  if (source == nullptr) return failed("the file cannot be read");
  snippets::Snippets found;
  try {
    found = snippets::snippetsOf(file, source->text());
  } catch (const Error& error) {
    return failed(error.what());
  }
  // A folder of their own lets cells include each other. Of several with one name, the last is the one on disk.
  Files files;
  for (auto each = found.rbegin(); each != found.rend(); ++each) {
    const bool named = !each->name.empty() && !files.contains(file + "#/" + each->name);
    files[file + "#/" + (named ? each->name : fmt::format("snippet {}.cu", found.rend() - each))] = completed(*each);
  }
  return lintAs(file, files, lint);
}

void lintFragments(Report& report, const Sources& sources, const LintTexts& lint) {
  std::set<std::string> unparsed;
  for (const LaunchSummary& launch : report.launches)
    if (!launch.notAnalyzed.empty() && std::ranges::count(launch.gaps, GapKind::Unparsed, &Gap::kind) != 0)
      unparsed.insert(launch.location.file);
  std::set<std::string> unfinished;
  for (const Finding& finding : report.findings)
    if (needsWholeProgram(finding)) unfinished.insert(finding.location.file);
  for (const auto& [file, errors, flags] : report.units) {
    const bool suspect = errors != 0 && (unparsed.contains(file) || unfinished.contains(file));
    const SourceText* source = suspect ? sources.find(file) : nullptr;
    if (source == nullptr || (!unparsed.contains(file) && !hasLoneDots(source->text()))) continue;
    Snippet whole = completed(Snippet::of(source->text()));
    if (whole.text == source->text()) continue;
    Report again = lintAs(file, {{file, std::move(whole)}}, lint);
    const auto replace = [&own = file](auto& items, auto& better) {
      std::erase_if(items, [&](const auto& item) { return item.location.file == own; });
      std::ranges::move(better, std::back_inserter(items));
    };
    if (!again.failures.empty()) continue;
    replace(report.findings, again.findings);
    replace(report.launches, again.launches);
  }
}

} // namespace warplint::engine

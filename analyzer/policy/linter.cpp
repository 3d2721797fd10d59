#include "policy/linter.h"

#include "fix/diff.h"
#include "model/error.h"
#include "policy/revision.h"
#include "policy/shared_causes.h"
#include "policy/suppression.h"
#include "project/files.h"
#include "project/ignore.h"

#include <algorithm>
#include <map>

namespace warplint::policy {
namespace {

bool matches(const std::vector<std::string>& patterns, const std::string& base, const std::string& file) {
  return !patterns.empty() && project::isWithin(file, base) && project::IgnoreList(base, patterns).covers(file);
}

template <typename T> void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

template <typename T> std::uint32_t eraseMarked(std::vector<T>& items, const std::vector<bool>& marks) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < items.size(); ++i)
    if (!marks[i]) kept.push_back(std::move(items[i]));
  items.swap(kept);
  return kept.size() - items.size();
}

template <typename Unwanted> void dropFiles(Report& report, const Unwanted& unwanted) {
  std::erase_if(report.files, unwanted);
  std::erase_if(report.findings, [&](const Finding& finding) { return unwanted(finding.location.file); });
  std::erase_if(report.launches, [&](const LaunchSummary& launch) { return unwanted(launch.location.file); });
  std::erase_if(report.failures, [&](const FileFailure& failure) { return unwanted(failure.file); });
}

void merge(Report& total, Report part) {
  total.root = total.root.empty() ? part.root : std::string(project::commonFolder(total.root, part.root));
  append(total.files, part.files);
  append(total.findings, part.findings);
  append(total.launches, part.launches);
  append(total.inactiveCode, part.inactiveCode);
  append(total.units, part.units);
  append(total.failures, part.failures);
  for (std::string& notice : part.notices)
    if (std::find(total.notices.begin(), total.notices.end(), notice) == total.notices.end())
      total.notices.push_back(std::move(notice));
  total.inactiveLaunches += part.inactiveLaunches;
  append(total.hidden.suppressed, part.hidden.suppressed);
}

void sortByPlace(Report& report) {
  std::sort(report.files.begin(), report.files.end());
  std::sort(report.findings.begin(), report.findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.location, a.rule, a.message) < std::tie(b.location, b.rule, b.message);
  });
  std::sort(report.launches.begin(), report.launches.end(), [](const LaunchSummary& a, const LaunchSummary& b) {
    return std::tie(a.location, a.kernel) < std::tie(b.location, b.kernel);
  });
}

/// Without line ends, which git may convert on checkout.
Lines linesOf(const SourceText* source) {
  Lines lines;
  for (std::uint32_t line = 1; source != nullptr && line <= source->lineCount(); ++line)
    lines.push_back(source->line(line));
  return lines;
}

/// Within one version of warplint, a changed message means a changed value.
void includeMessages(std::vector<Identity>& identities, const Report& report) {
  for (std::size_t i = 0; i < identities.size(); ++i) identities[i].code += report.findings[i].message;
}

} // namespace

Linter::Linter(engine::Engine& engine, Request request)
    : engine_(engine), request_(std::move(request)), configs_(request_.config, request_.engine.workingFolder) {}

Overlay Linter::textsAt(const std::string& revision) const {
  std::set<std::string> roots;
  for (const std::string& path : request_.engine.paths)
    roots.insert(engine::projectRoot(path, request_.engine.workingFolder));
  Overlay texts;
  for (const std::string& root : roots) texts.merge(policy::textsAt(revision, root));
  return texts;
}

Report Linter::lint(const Sources& sources) {
  if (!request_.changedSince.empty() && !earlierSources_) earlierSources_.emplace(textsAt(request_.changedSince));
  Report report = lintAndSuppress(request_.engine, sources);
  std::map<std::string, bool> ours;
  for (Finding& finding : report.findings)
    if (finding.fix && !std::ranges::all_of(finding.fix->edits, [&](const Edit& edit) {
          const auto [known, added] = ours.try_emplace(edit.range.file);
          return added ? known->second = isOurs(edit.range.file) : known->second;
        }))
      finding.fix.reset();
  std::vector<Identity> identities = identify(report, sources);
  setFingerprints(report, identities);
  const std::vector<bool> accepted = baselined(report, identities);
  report.hidden.baselined = eraseMarked(report.findings, accepted);
  eraseMarked(identities, accepted);
  const std::vector<bool> old = olderThanChange(report, identities);
  eraseMarked(report.findings, old);
  eraseMarked(identities, old);
  if (earlierSources_ && !report.findings.empty())
    report.hidden.untouched = eraseMarked(report.findings, untouched(report, std::move(identities), sources));
  if (request_.foldsCauses) foldSharedCauses(report.findings, sources);
  return report;
}

Report Linter::lintUnfiltered(const Sources& sources, std::vector<std::string> files) {
  engine::Options options = request_.engine;
  options.paths = std::move(files);
  options.withIncluders = false;
  options.shardIndex = options.shardCount = 1;
  return lintAndSuppress(options, sources);
}

bool Linter::mayEdit(const std::string& file) {
  return std::any_of(roots_.begin(), roots_.end(),
                     [&](const std::string& root) { return project::isWithin(file, root); }) &&
         !excluded(file) && isOurs(file);
}

bool Linter::isOurs(const std::string& file) {
  if (project::kindOf(file) == project::FileKind::Other) return false;
  std::string_view repository = project::folderOf(file);
  const auto isRepository = [](std::string_view folder) { return project::exists(project::joinPath(folder, ".git")); };
  while (repository != "/" && !isRepository(repository)) repository = project::folderOf(repository);
  // The run must have started in that repository, or outside any that holds it.
  if (starts_.empty()) {
    starts_.push_back(project::realPath(request_.engine.workingFolder));
    for (const std::string& path : request_.engine.paths)
      if (project::isFolder(resolve(path))) starts_.push_back(resolve(path));
  }
  if (std::ranges::any_of(starts_, [&](const std::string& start) { return project::isWithin(start, repository); }))
    return true;
  for (std::string_view outer = repository; outer != "/";) {
    outer = project::folderOf(outer);
    if (isRepository(outer) &&
        std::ranges::any_of(starts_, [&](const std::string& start) { return project::isWithin(start, outer); }))
      return false;
  }
  return true;
}

std::string Linter::resolve(const std::string& path) const {
  return project::realPath(project::joinPath(request_.engine.workingFolder, path));
}

/// Outer settings count too: a vendored project may bring settings of its own.
bool Linter::excluded(const std::string& file) {
  for (const Config* config = &configs_.forFile(file); config != nullptr; config = configs_.around(*config))
    if (matches(config->exclude, config->folder, file)) return true;
  return matches(request_.exclude, request_.engine.workingFolder, file);
}

Report Linter::lintAndSuppress(const engine::Options& options, const Sources& sources) {
  std::map<std::string, engine::Options> groups; // By the folder of their settings.
  for (const std::string& path : options.paths) {
    const std::string resolved = resolve(path);
    if (project::isFile(resolved) && excluded(resolved)) continue;
    const Config& config = project::isFolder(resolved) ? configs_.forFolder(resolved) : configs_.forFile(resolved);
    const auto [group, fresh] = groups.try_emplace(config.folder, options);
    if (fresh) group->second.paths.clear();
    group->second.paths.push_back(path);
  }
  Report total;
  for (auto& [folder, group] : groups) lintGroup(std::move(group), configs_.forFolder(folder), sources, total);
  if (groups.empty()) total.root = engine::projectRoot(options.paths.front(), options.workingFolder);
  total.notices.insert(total.notices.end(), configs_.notices().begin(), configs_.notices().end());
  sortByPlace(total);
  return total;
}

void Linter::lintGroup(engine::Options options, const Config& config, const Sources& sources, Report& total) {
  engine::Options nested = options;
  options.analysis = config.analysis;
  options.analysis.resources = request_.engine.analysis.resources;
  options.analysis.harnesses = request_.engine.analysis.harnesses;
  options.analysis.rules = rulesUnder(config);
  options.exclude = config.exclude;
  options.include = config.include;
  options.excludeBase = config.folder.empty() ? options.workingFolder : config.folder;
  // What the engine cannot be told to skip is dropped from its report.
  if (options.excludeBase == options.workingFolder)
    options.exclude.insert(options.exclude.end(), request_.exclude.begin(), request_.exclude.end());
  options.settingsFlags = config.flags;
  if (options.database.empty()) options.database = config.database;
  if (options.cudaPath.empty()) options.cudaPath = config.cudaPath;
  Report report = engine_.lint(options, sources);
  roots_.insert(report.root);
  if (options.analysis.rules.empty()) report.notices.emplace_back("no rule is selected, so nothing can be found");

  // A subfolder may have settings of its own. Its files are linted again under those, as if they had been named.
  const std::set<std::string> done(total.files.begin(), total.files.end());
  const auto unwanted = [&](const std::string& file) { return done.contains(file) || excluded(file); };
  const auto foreign = [&](const std::string& file) { return &configs_.forFile(file) != &config; };
  std::map<std::string, std::vector<std::string>> elsewhere;
  for (const std::string& file : report.files)
    if (foreign(file) && !unwanted(file)) elsewhere[configs_.forFile(file).folder].push_back(file);
  dropFiles(report, [&](const std::string& file) { return foreign(file) || unwanted(file); });

  applySuppressions(report, sources, options.analysis.rules, request_.reportUnusedSuppressions);
  suppressIf(report, [&](const Finding& finding) {
    return std::any_of(config.perFileIgnores.begin(), config.perFileIgnores.end(), [&](const PathIgnore& ignore) {
      return ignore.rules.contains(finding.rule) && matches({ignore.pattern}, config.folder, finding.location.file);
    });
  });
  merge(total, std::move(report));

  nested.shardIndex = nested.shardCount = 1;
  nested.withIncluders = false;
  for (auto& [folder, files] : elsewhere) {
    nested.paths = std::move(files);
    lintGroup(nested, configs_.forFolder(folder), sources, total);
  }
}

std::vector<bool> Linter::baselined(const Report& report, const std::vector<Identity>& identities) {
  std::set<std::string> files;
  if (request_.baseline)
    files.insert(*request_.baseline);
  else
    for (const std::string& file : report.files) files.insert(configs_.forFile(file).baseline);
  files.erase("");
  return listedIn(files, report.root, identities);
}

RuleSet Linter::rulesUnder(const Config& config) const {
  return request_.rules.appliedTo(config.rules.appliedTo(matchRules("default")));
}

Scrutiny Linter::scrutiny() {
  Scrutiny scrutiny{.inputsJudged = [this](const std::string& source, const std::string& rule) {
    using enum Scrutiny::Inputs;
    if (rule == kUnusedSuppression) return request_.reportUnusedSuppressions ? All : None;
    const RuleSet rules = rulesUnder(configs_.forFile(source));
    if (!rules.contains(rule) || (rule == "too-many-registers" && !request_.engine.analysis.resources)) return None;
    return std::ranges::includes(rules, matchRules(rule)) ? All : Ordinary;
  }};
  for (const std::string& path : request_.engine.paths)
    if (request_.engine.shardCount == 1 && project::isFolder(resolve(path))) scrutiny.folders.push_back(resolve(path));
  return scrutiny;
}

std::vector<Identity> Linter::findingsIn(const Sources& earlier, std::vector<std::string> files) {
  files.erase(std::ranges::unique(files).begin(), files.end());
  const Report report = lintUnfiltered(earlier, std::move(files));
  std::vector<Identity> identities = identify(report, earlier);
  includeMessages(identities, report);
  return identities;
}

std::vector<bool> Linter::olderThanChange(const Report& report, std::vector<Identity> identities) {
  std::vector<std::string> files;
  std::vector<bool> marks;
  for (const Finding& finding : report.findings) {
    marks.push_back(finding.remote);
    if (finding.remote) files.push_back(finding.location.file);
  }
  if (files.empty()) return marks;
  try {
    if (!committedFindings_) committedFindings_ = findingsIn(Sources(textsAt("HEAD")), std::move(files));
  } catch (const Error&) {
    return marks; // With no commit to compare with, nothing ties them to the named files.
  }
  includeMessages(identities, report);
  const std::vector<bool> known = recognize(identities, *committedFindings_);
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = marks[i] && known[i];
  return marks;
}

std::vector<bool> Linter::untouched(const Report& report, std::vector<Identity> identities, const Sources& sources) {
  if (!earlierFindings_) {
    // A file gets the same findings alone as with its tree, and only those with findings now are of interest.
    std::vector<std::string> files;
    files.reserve(report.findings.size());
    for (const Finding& finding : report.findings) files.push_back(finding.location.file);
    earlierFindings_ = findingsIn(*earlierSources_, std::move(files));
  }
  includeMessages(identities, report);
  std::vector<bool> marks = recognize(identities, *earlierFindings_);

  std::map<std::string, std::vector<LineChange>> changes;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Location& location = report.findings[i].location;
    const SourceText* source = sources.find(location.file);
    if (source == nullptr || !earlierSources_->overlay().contains(location.file)) continue;
    const auto [entry, fresh] = changes.try_emplace(location.file);
    if (fresh) entry->second = compareLines(linesOf(earlierSources_->find(location.file)), linesOf(source));
    for (const LineChange& change : entry->second)
      if (change.newBegin < source->position(location.end).line &&
          change.newEnd >= source->position(location.begin).line)
        marks[i] = false;
  }
  return marks;
}

} // namespace warplint::policy

#include "engine/engine.h"

#include "engine/accounting.h"
#include "engine/run_record.h"
#include "engine/selection.h"
#include "engine/snippet_files.h"
#include "model/archive.h"
#include "model/error.h"
#include "project/git.h"
#include "project/ignore.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

namespace warplint::engine {
namespace {

using project::realPath;

constexpr unsigned cacheMegabytes = 2048;

unsigned numberFromEnvironment(const char* variable, unsigned fallback) {
  const std::string text = project::environment(variable);
  if (text.empty()) return fallback;
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number == 0)
    throw Error(fmt::format("{} must be a whole number above 0, not '{}'", variable, text));
  return number;
}

Options completed(Options options) {
  if (options.shardIndex == 0 || options.shardIndex > options.shardCount)
    throw Error(fmt::format("there is no shard {} of {}", options.shardIndex, options.shardCount));
  options.workingFolder = realPath(options.workingFolder.empty() ? "." : options.workingFolder);
  options.excludeBase = options.excludeBase.empty() ? options.workingFolder : realPath(options.excludeBase);
  if (!options.cacheFolder.empty()) options.cacheFolder = project::joinPath(options.workingFolder, options.cacheFolder);
  if (options.jobs == 0) options.jobs = usableCores();
  Limits& limits = options.limits;
  limits.seconds = numberFromEnvironment("WARPLINT_MAX_SECONDS", limits.seconds);
  limits.memoryMegabytes = numberFromEnvironment("WARPLINT_MAX_MEMORY_MB", limits.memoryMegabytes);
  limits.fileMegabytes = numberFromEnvironment("WARPLINT_MAX_FILE_MB", limits.fileMegabytes);
  return options;
}

/// What a run is asked. The record stored under it says which state of the files it answers for.
std::string runKey(const project::Root& root, const Selection& selection, const Options& options) {
  archive::Writer writer;
  writer.put("run" + root.folder);
  writer.put(selection);
  writer.put(options.exclude);
  writer.put(options.exclude.empty() ? "" : options.excludeBase);
  writer.put(options.withIncluders);
  writer.put(options.analysis);
  writer.put(options.limits);
  writer.put(options.shardIndex);
  writer.put(options.shardCount);
  return writer.take();
}

struct Listed {
  project::Stamp index;
  std::vector<std::string> files;

  auto fields() { return std::tie(index, files); }
};

/// The sources that Git tracks, sorted. Asking takes longer than all the rest of a run that finds nothing changed.
std::vector<std::string> trackedSources(const std::string& root, const Cache& cache) {
  if (!project::exists(root + "/.git")) return {};
  const std::int64_t now = project::fileClock();
  const project::Stamp index = project::stampOf(root + "/.git/index");
  const std::string key = "tracked " + root;
  if (auto known = archive::read<Listed>(cache.get(key).value_or("")); known && known->index.vouchesFor(index))
    return std::move(known->files);
  const project::GitResult listing = project::runGit(root, {"ls-files", "-z"});
  Listed listed{index.settledBy(now), {}};
  for (const std::string& name : listing.fields())
    if (project::kindOf(name) != project::FileKind::Other) listed.files.push_back(project::joinPath(root, name));
  std::ranges::sort(listed.files);
  if (listing.succeeded) cache.put(key, archive::write(listed));
  return std::move(listed.files);
}

template <typename T, typename Key> void mergeInto(std::vector<T>& all, std::vector<T>& more, Key key) {
  const auto before = static_cast<std::ptrdiff_t>(all.size());
  const auto less = [&](const T& first, const T& second) { return key(first) < key(second); };
  std::stable_sort(more.begin(), more.end(), less);
  std::ranges::move(more, std::back_inserter(all));
  std::inplace_merge(all.begin(), all.begin() + before, all.end(), less);
}

void merge(Report& all, Report part) {
  all.root = all.root.empty() ? part.root : std::string(project::commonFolder(all.root, part.root));
  const auto itself = [](const auto& item) { return std::tie(item); };
  const auto file = [](const auto& item) { return std::tie(item.file); };
  const auto place = [](const auto& item) { return std::tie(item.location); };
  mergeInto(all.files, part.files, itself);
  mergeInto(all.findings, part.findings, place);
  mergeInto(all.launches, part.launches, place);
  mergeInto(all.inactiveCode, part.inactiveCode, itself);
  mergeInto(all.units, part.units, file);
  mergeInto(all.failures, part.failures, file);
  all.inactiveLaunches += part.inactiveLaunches;
  for (std::string& notice : part.notices)
    if (std::ranges::count(all.notices, notice) == 0) all.notices.push_back(std::move(notice));
}

} // namespace

struct Engine::State {
  /// What one call of lint() shares between its projects.
  struct Run {
    Options options;
    const Sources& sources;
    Cache cache;
    std::map<project::Root, Selection> pending;
    bool parsed = false;
  };

  Report lintProject(Run& run, const project::Root& root, Selection selection);
  Report lintTexts(Run& run, const project::Root& root, Overlay texts);
  Report lintSources(Run& run, const project::Root& root, const Selection& selection, project::Tree tree);
  Report analyze(Run& run, project::Project& project, const project::Root& root, const Selection& selection);
  void noteInputs(const UnitLoader& loader, const project::Usage& usage, const std::string& root);

  std::set<std::string> inputs; ///< Of the last run.
  std::map<project::Root, project::Index> indexes;
  project::DatabaseShelf databases;
  UnitMemory units;
  bool pruned = false;
};

Report Engine::State::lintProject(Run& run, const project::Root& root, Selection selection) {
  const Options& options = run.options;
  project::Tree tree = project::walk(root, !options.include.empty());
  const std::set<std::string> documents = takeDocuments(selection, tree, options);
  const LintTexts lint = [&](const Overlay& texts) { return lintTexts(run, root, texts); };
  Report report{.root = root.folder};
  if (!selection.files.empty() || !selection.folders.empty())
    report = lintSources(run, root, selection, std::move(tree));
  lintFragments(report, run.sources, lint);
  for (const std::string& document : documents) {
    Report part = lintDocument(document, run.sources, lint);
    part.root = root.folder;
    merge(report, std::move(part));
  }
  return report;
}

Report Engine::State::lintTexts(Run& run, const project::Root& root, Overlay texts) {
  Selection selection;
  for (const auto& [file, text] : texts) selection.files.insert(file);
  texts.insert(run.sources.overlay().begin(), run.sources.overlay().end());
  const Sources sources(std::move(texts));
  Run own{run.options, sources, run.cache};
  own.options.exclude.clear();
  own.options.withIncluders = own.options.analysis.resources = false;
  own.options.shardIndex = own.options.shardCount = 1;
  Report report = lintSources(own, root, selection, project::walk(root));
  run.parsed |= own.parsed;
  return report;
}

Report Engine::State::lintSources(Run& run, const project::Root& root, const Selection& selection, project::Tree tree) {
  const Options& options = run.options;
  if (!tree.ignored.empty()) project::addTracked(tree, trackedSources(root.folder, run.cache));
  for (const std::string& checkout : tree.checkouts)
    if (selection.covers(checkout) &&
        !project::IgnoreList(options.excludeBase, options.exclude).covers(checkout + "/*"))
      run.pending[{checkout}].folders.insert(checkout);

  const std::string indexKey = fmt::format("index {} {}", root.shallow, root.folder);
  const auto [entry, added] = indexes.try_emplace(root);
  project::Index& index = entry->second;
  if (added) index.restore(run.cache.get(indexKey).value_or(""));
  project::IndexedFiles files = scanTree(root, selection, run.sources.overlay(), options.jobs, tree, index);
  if (index.unsaved() && options.useCache) run.cache.put(indexKey, index.save());

  project::Project project(root, std::move(tree), std::move(files),
                           {options.database, options.cudaPath, options.compilerFlags, options.workingFolder,
                            options.settingsFlags, options.excludeBase},
                           databases);
  Report report = analyze(run, project, root, selection);
  dropOutdated(report, project.graph(), run.sources);
  const project::IgnoreList excluded(options.excludeBase, options.exclude);
  for (const FileFailure& folder : project.tree().unreadable)
    if (options.shardIndex == 1 && selection.covers(folder.file) && !excluded.covers(folder.file + "/*"))
      report.failures.push_back(folder);
  return report;
}

Report Engine::State::analyze(Run& run, project::Project& project, const project::Root& root,
                              const Selection& selection) {
  const Options& options = run.options;
  const Overlay& overlay = run.sources.overlay();
  Freshness freshness(project.graph(), overlay);
  const std::string key = runKey(root, selection, options);
  const bool recordable = options.useCache && overlay.empty();
  if (recordable && !options.analysis.resources)
    if (auto report = recallRun(run.cache, key, project, freshness)) return std::move(*report);

  project::Usage usage(project);
  std::vector<project::FileId> files = shareOf(reportedFiles(project, usage, selection, options), project, usage,
                                               options.shardIndex - 1, options.shardCount);
  const Reach reach = options.withIncluders ? reachOf(files, selection, project, usage, options) : Reach{};
  files.insert(files.end(), reach.launchers.begin(), reach.launchers.end());
  std::ranges::sort(files);
  // A broken database is an error even where nothing needs parsing.
  for (const project::FileId id : files) project.build().lists(project.graph().file(id).path);
  if (options.analysis.resources && !files.empty() && compilerIn(project.requestFor(files.front()).toolkit).empty())
    throw Error("--resources needs a CUDA toolkit with nvcc, and none was found; name one with --cuda-path");
  UnitLoader loader(project, usage.bundles(), options, overlay, run.cache, units, freshness);
  ProjectCodebase codebase(project, usage, loader, run.cache);
  codebase.prepare(files);
  std::vector<project::FileId> mattering = files;
  std::erase_if(mattering, [&](project::FileId id) { return codebase.contexts(id).empty(); });
  const auto link = [&](const std::vector<project::FileId>& some, unsigned jobs) {
    link::Analysis analysis = link::analyze(codebase, codebase.pathsOf(some), options.analysis, run.sources, jobs);
    analysis.uncompiled = codebase.uncompiled();
    return analysis;
  };
  const auto batches = loader.batchesOf(mattering, std::bind_front(&ProjectCodebase::contexts, &codebase));
  Report report = account(analyzeInWorkers(batches, options, loader, link), files, project, codebase, loader);
  markRemoteFindings(report, codebase.pathsOf(reach.launchers), codebase.pathsOf(reach.causes));
  dropOutdated(report, project.graph(), run.sources);
  if (recordable) recordRun(run.cache, key, project, loader, usage.soughtInVain(), report);
  if (!overlay.empty()) noteInputs(loader, usage, root.folder);
  run.parsed |= loader.parsedAny();
  return report;
}

void Engine::State::noteInputs(const UnitLoader& loader, const project::Usage& usage, const std::string& root) {
  inputs.insert(usage.soughtInVain().begin(), usage.soughtInVain().end());
  for (const auto& [id, stored] : loader.loaded()) {
    for (const Dependency& dependency : stored->dependencies.read)
      if (project::isWithin(dependency.file, root)) inputs.insert(dependency.file);
    const std::vector<std::string>& missing = stored->unit.outcome.missingHeaders;
    for (const std::string& file : stored->dependencies.absent)
      if (std::ranges::any_of(missing, [&](const std::string& name) { return file.ends_with(name); }))
        inputs.insert(file);
  }
}

std::string projectRoot(const std::string& path, const std::string& workingFolder) {
  const std::string folder = realPath(workingFolder.empty() ? "." : workingFolder);
  return project::findRoot(realPath(path.starts_with('/') ? path : folder + "/" + path), folder).folder;
}

Engine::Engine() : state_(std::make_unique<State>()) {}
Engine::~Engine() = default;

const std::set<std::string>& Engine::inputs() const { return state_->inputs; }

Report Engine::lint(const Options& options, const Sources& sources) {
  State::Run run{completed(options), sources};
  const std::uint64_t cacheLimit = std::uint64_t{numberFromEnvironment("WARPLINT_MAX_CACHE_MB", cacheMegabytes)} << 20U;
  if (options.useCache) run.cache = Cache(run.options.cacheFolder);
  state_->inputs.clear();
  run.pending = selectProjects(run.options, sources.overlay());
  // Roots come in order, so a project is taken after the one that it lies in, which may add to its selection.
  Report report;
  while (!run.pending.empty()) {
    auto next = run.pending.extract(run.pending.begin());
    Report part = state_->lintProject(run, next.key(), next.mapped());
    const auto isRepeat = [&](const auto& item) {
      return std::ranges::binary_search(report.files, item.location.file);
    };
    std::erase_if(part.findings, isRepeat);
    std::erase_if(part.launches, isRepeat);
    std::erase_if(part.files, [&](const std::string& file) { return std::ranges::binary_search(report.files, file); });
    merge(report, std::move(part));
  }
  // An editor would otherwise look through the cache at each keystroke.
  if (run.parsed && (sources.overlay().empty() || !std::exchange(state_->pruned, true))) run.cache.prune(cacheLimit);
  state_->units.trim();
  return report;
}

} // namespace warplint::engine

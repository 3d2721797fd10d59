#include "engine/selection.h"

#include "model/error.h"
#include "project/ignore.h"

#include <fmt/format.h>

#include <unistd.h>

#include <cstring>
#include <unordered_set>
#include <utility>

namespace warplint::engine {

using namespace project;

bool Selection::covers(std::string_view path) const {
  return std::ranges::any_of(folders, [&](const std::string& folder) { return isWithin(path, folder); });
}

std::map<Root, Selection> selectProjects(const Options& options, const Overlay& overlay) {
  std::map<Root, Selection> projects;
  std::map<std::string, Root> rootsOfFiles;
  for (const std::string& named : options.paths.empty() ? std::vector<std::string>{"."} : options.paths) {
    const std::string given = named.starts_with('/') ? named : options.workingFolder + "/" + named;
    const std::string path = realPath(given);
    if (named.empty()) throw Error("a path is empty");
    if (!overlay.contains(path) && ::access(given.c_str(), R_OK) != 0)
      throw Error(fmt::format("{}: {}", named, std::strerror(errno)));
    if (isFolder(path)) {
      projects[findRoot(path, options.workingFolder)].folders.insert(path);
    } else if (isFile(path) || overlay.contains(path)) {
      const auto [root, added] = rootsOfFiles.try_emplace(std::string(folderOf(path)));
      if (added) root->second = findRoot(path, options.workingFolder);
      projects[root->second].files.insert(path);
    } else {
      throw Error(fmt::format("{}: neither a regular file nor a folder", named));
    }
  }
  return projects;
}

std::set<std::string> takeDocuments(Selection& selection, const Tree& tree, const Options& options) {
  std::set<std::string> documents;
  std::erase_if(selection.files,
                [&](const std::string& file) { return isDocument(file) && documents.insert(file).second; });
  const IgnoreList included(options.excludeBase, options.include);
  for (const std::string& file : tree.documents)
    if (selection.covers(file) && included.covers(file) &&
        std::ranges::none_of(tree.checkouts, [&](const std::string& other) { return isWithin(file, other); }))
      documents.insert(file);
  const IgnoreList excluded(options.excludeBase, options.exclude);
  std::erase_if(documents, [&](const std::string& file) { return options.shardIndex != 1 || excluded.covers(file); });
  return documents;
}

IndexedFiles scanTree(const Root& root, const Selection& selection, const Overlay& overlay, unsigned jobs, Tree& tree,
                      Index& index) {
  // Naming an ignored folder overrides the rule that ignores it.
  std::set<std::string> extras = selection.files;
  for (const std::string& folder : selection.folders)
    if (std::ranges::any_of(tree.skipped, [&](const std::string& skipped) { return isWithin(folder, skipped); }))
      for (const TreeFile& file : walk({folder}).files) extras.insert(file.real);
  for (const auto& [path, text] : overlay)
    if (isWithin(path, root.folder) && kindOf(path) != FileKind::Other && !exists(path)) extras.insert(path);

  std::vector<std::string> paths;
  paths.reserve(tree.files.size());
  for (const TreeFile& file : tree.files) paths.push_back(file.real);
  std::unordered_set<std::string> known(paths.begin(), paths.end());
  std::vector<std::string> unwalked = root.shallow ? paths : std::vector<std::string>();
  const auto add = [&](const std::string& path) {
    if (!known.insert(path).second) return;
    tree.files.push_back({path, path});
    paths.push_back(path);
    unwalked.push_back(path);
  };
  std::ranges::for_each(extras, add);
  // The walk has not seen the headers beside such files either.
  while (!unwalked.empty())
    for (const IndexedFile* file : index.update(std::exchange(unwalked, {}), overlay, jobs))
      for (const Include& include : file->scan.includes)
        if (const std::string path = joinPath(folderOf(file->path), include.name);
            !include.angled && !known.contains(path) && isWithin(path, root.folder) && isFile(path))
          add(realPath(path));

  IndexedFiles files = index.update(std::move(paths), overlay, jobs);
  index.forgetUnused(files);
  return files;
}

std::vector<FileId> reportedFiles(Project& project, Usage& usage, const Selection& selection, const Options& options) {
  IncludeGraph& graph = project.graph();
  const IgnoreList excluded(options.excludeBase, options.exclude);
  const auto isForeign = [&](const std::string& path) {
    return std::ranges::any_of(project.tree().checkouts, [&](const auto& other) { return isWithin(path, other); });
  };
  std::vector<FileId> pending;
  for (const std::string& file : selection.files) {
    if (excluded.covers(file)) continue;
    pending.push_back(*graph.find(file));
    if (options.withIncluders)
      std::ranges::copy_if(graph.includers(pending.back()), std::back_inserter(pending), [&](FileId includer) {
        const std::string& path = graph.file(includer).path;
        return !excluded.covers(path) && !isForeign(path) && usage.matters(includer);
      });
  }
  for (const TreeFile& file : project.tree().files)
    if (selection.covers(file.path) && !excluded.covers(file.path) && !excluded.covers(file.real) &&
        !isForeign(file.path) && !isForeign(file.real))
      pending.push_back(*graph.find(file.real));

  std::set<FileId> reported(pending.begin(), pending.end());
  std::set<FileId> seen = reported;
  while (!pending.empty()) {
    const FileId includer = pending.back();
    pending.pop_back();
    for (const IncludeGraph::Edge& edge : graph.edges(includer)) {
      if (edge.target == IncludeGraph::unscanned || !seen.insert(edge.target).second) continue;
      pending.push_back(edge.target);
      const std::string& path = graph.file(edge.target).path;
      if (!excluded.covers(path) && !isForeign(path) && usage.matters(edge.target) &&
          !project.isSystemHeader(edge.target, includer))
        reported.insert(edge.target);
    }
  }
  return {reported.begin(), reported.end()};
}

namespace {

/// A method's name is everywhere, so it counts only with a declaration that both files see.
bool mayCall(FileId caller, Name name, FileId definer, IncludeGraph& graph) {
  return holds(graph.file(caller).scan.called, name) || std::ranges::any_of(graph.closure(caller), [&](FileId header) {
           return header != caller && holds(graph.file(header).scan.declared, name) && graph.includes(definer, header);
         });
}

/// The files with launches that code in `files` may lead to.
std::set<FileId> launchersCalledFrom(const std::vector<FileId>& files, IncludeGraph& graph, Usage& usage) {
  std::set<std::pair<FileId, Name>> seen;
  std::vector<std::pair<FileId, Name>> pending;
  const auto follow = [&](FileId caller, std::span<const Name> names) {
    for (const Name name : names)
      for (const auto& [unit, tokens] : usage.unitsDefining(name))
        if (!graph.file(unit).scan.definesMain && mayCall(caller, name, unit, graph) && seen.emplace(unit, name).second)
          pending.emplace_back(unit, name);
  };
  for (const FileId file : files) follow(file, graph.file(file).scan.mentioned);
  std::set<FileId> found;
  while (!pending.empty()) {
    const auto [unit, name] = pending.back();
    pending.pop_back();
    if (usage.launchersIn(unit).contains(name))
      std::ranges::copy_if(graph.closure(unit), std::inserter(found, found.end()),
                           [&](FileId file) { return usage.launches(file); });
    const FileScan& scan = graph.file(unit).scan;
    for (const Definition& definition : scan.definitions)
      if (definition.name == name) follow(unit, scan.usesOf(definition));
  }
  return found;
}

} // namespace

Reach reachOf(const std::vector<FileId>& reported, const Selection& selection, Project& project, Usage& usage,
              const Options& options) {
  IncludeGraph& graph = project.graph();
  const IgnoreList excluded(options.excludeBase, options.exclude);
  std::set<FileId> causes(reported.begin(), reported.end());
  std::set<FileId> launchers;
  for (const std::string& name : selection.files) {
    const auto file = graph.find(name);
    if (!file || excluded.covers(name)) continue;
    causes.insert(graph.includers(*file).begin(), graph.includers(*file).end());
    // A kernel, or a helper that counts blocks, breaks the launches of those who use it.
    const FileScan& scan = graph.file(*file).scan;
    if (!isSource(kindOf(name))) continue;
    for (const Definition& definition : scan.definitions)
      if (definition.is(Definition::Function) && definition.name != hashName("main"))
        for (const FileId user : usage.unitsCalling(definition.name))
          if (!(scan.definesMain && graph.file(user).scan.definesMain) && usage.matters(user)) launchers.insert(user);
  }
  Reach reach{.causes = {causes.begin(), causes.end()}};
  launchers.merge(launchersCalledFrom(reach.causes, graph, usage));
  std::ranges::copy_if(launchers, std::back_inserter(reach.launchers), [&](FileId each) {
    return !std::ranges::binary_search(reported, each) && !excluded.covers(graph.file(each).path);
  });
  return reach;
}

void markRemoteFindings(Report& report, const std::vector<std::string>& launchers,
                        const std::vector<std::string>& causes) {
  const auto isLauncher = [&](const std::string& file) { return std::ranges::count(launchers, file) != 0; };
  for (Finding& finding : report.findings)
    finding.remote = isLauncher(finding.location.file) && std::ranges::none_of(finding.notes, [&](const Note& note) {
                       return !isLauncher(note.location.file) && std::ranges::count(causes, note.location.file) != 0;
                     });
  std::erase_if(report.launches, [&](const LaunchSummary& launch) {
    return isLauncher(launch.location.file) && std::ranges::none_of(report.findings, [&](const Finding& finding) {
             return finding.location == launch.location && !finding.remote;
           });
  });
  // The run does not speak for the rest of these files, so no baseline entry or comment of theirs looks unused.
  std::erase_if(report.files, isLauncher);
}

std::vector<FileId> shareOf(const std::vector<FileId>& files, Project& project, Usage& usage, unsigned index,
                            unsigned count) {
  if (count == 1) return files;
  // A header goes with the first unit that it is analyzed in, so that fewer units are parsed twice.
  struct Group {
    std::uint64_t cost = 0;
    std::vector<FileId> files;
  };
  constexpr std::uint64_t bytesPerParse = 50'000;
  std::map<FileId, Group> byUnit;
  for (const FileId file : files) {
    const std::vector<FileId> contexts = usage.contextsOf(file);
    Group& group = byUnit[contexts.empty() ? file : contexts.front()];
    group.files.push_back(file);
    group.cost += 1 + contexts.size() * (bytesPerParse + project.graph().file(file).scan.launches.size() * 1000);
  }
  std::vector<Group> groups;
  groups.reserve(byUnit.size());
  for (auto& [unit, group] : byUnit) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), &Group::cost);

  std::vector<std::uint64_t> loads(std::min<std::size_t>(count, groups.size()));
  std::vector<FileId> share;
  for (const Group& group : groups) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += group.cost;
    if (lightest - loads.begin() == index) share.insert(share.end(), group.files.begin(), group.files.end());
  }
  std::ranges::sort(share);
  return share;
}

} // namespace warplint::engine

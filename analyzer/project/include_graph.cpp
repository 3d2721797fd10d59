#include "project/include_graph.h"

#include "project/toolchain.h"

namespace warplint::project {

IncludeGraph::IncludeGraph(const Tree& tree, const IndexedFiles& files, const std::string& root,
                           const KnownFolders& knownFolders)
    : files_(files), root_(root), edges_(files.size()), forward_(files.size()), backward_(files.size()),
      closures_(files.size()), includers_(files.size()), reached_(files.size()) {
  for (FileId id = 0; id < files.size(); ++id) byPath_.emplace(files[id]->path, id);
  const auto addPlace = [&](std::string_view path, FileId id) {
    byName_[nameOf(path)].push_back({path, id});
    if (isPlatformHeader(nameOf(path))) hidingFolders_.push_back(folderOf(path));
  };
  for (const TreeFile& file : tree.files) {
    const FileId id = byPath_.at(file.real);
    byPath_.emplace(file.path, id);
    addPlace(file.path, id);
  }
  for (const std::string& path : tree.bareFiles) addPlace(path, unscanned);
  for (auto& [name, places] : byName_) std::ranges::sort(places, {}, &Place::path);

  for (FileId id = 0; id < files.size(); ++id)
    for (const Include& include : files[id]->scan.includes) {
      const auto edge = resolve(files[id]->path, include, knownFolders);
      if (!edge) continue;
      edges_[id].push_back(*edge);
      if (edge->target == unscanned) continue;
      forward_[id].push_back(edge->target);
      backward_[edge->target].push_back(id);
    }
}

std::optional<FileId> IncludeGraph::find(std::string_view path) const {
  const auto found = byPath_.find(path);
  return found == byPath_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<IncludeGraph::Edge> IncludeGraph::resolve(const std::string& from, const Include& include,
                                                        const KnownFolders& knownFolders) const {
  const auto places = byName_.find(nameOf(include.name));
  if (places == byName_.end()) return std::nullopt;
  if (!include.angled)
    if (const auto beside = find(joinPath(folderOf(from), include.name))) return Edge{*beside, {}, &include};

  std::string_view name = include.name;
  while (name.starts_with("./")) name.remove_prefix(2);
  const bool doubtful = isPlatformHeader(name) || (include.angled && name.find('/') == std::string_view::npos &&
                                                   isFile(joinPath("/usr/include", name)));
  if (places->second.size() != 1 || doubtful)
    for (const std::string& folder : knownFolders(from))
      if (const auto known = find(joinPath(folder, name))) return Edge{*known, folder, &include};
  if (doubtful) return std::nullopt;

  // Of equally deep folders, `solver-hip` most likely means `solver-cuda`.
  const auto distanceOf = [&](std::string_view folder) {
    return std::pair(std::ranges::count(folder, '/'), from.end() - std::ranges::mismatch(from, folder).in1);
  };
  // A checkout may be included by its own name, from the folder above it; nothing higher up is searched.
  const std::string_view top = folderOf(root_);
  for (std::string_view level = isWithin(from, root_) ? folderOf(from) : root_;; level = folderOf(level)) {
    std::optional<Edge> shallowest;
    const std::string start = level == "/" ? "/" : std::string(level) + "/";
    for (auto place = std::ranges::lower_bound(places->second, std::string_view(start), {}, &Place::path);
         place != places->second.end() && place->path.starts_with(start); ++place) {
      const std::string_view path = place->path;
      if (path.size() < start.size() + name.size() || !path.ends_with(name) || path == from ||
          path[path.size() - name.size() - 1] != '/')
        continue;
      const std::string_view folder = path.substr(0, std::max<std::size_t>(path.size() - name.size() - 1, 1));
      if (!shallowest || distanceOf(folder) < distanceOf(shallowest->folder))
        shallowest = Edge{place->id, folder, &include};
    }
    if (shallowest || level == top) return shallowest;
  }
}

const std::vector<FileId>& IncludeGraph::reach(FileId id, const Links& links, Links& memo) {
  std::vector<FileId>& found = memo[id];
  if (!found.empty()) return found;
  found.push_back(id);
  reached_[id] = true;
  for (std::size_t index = 0; index < found.size(); ++index)
    for (const FileId next : links[found[index]])
      if (!reached_[next]) {
        reached_[next] = true;
        found.push_back(next);
      }
  for (const FileId each : found) reached_[each] = false;
  std::ranges::sort(found);
  return found;
}

const std::vector<FileId>& IncludeGraph::closure(FileId id) { return reach(id, forward_, closures_); }
const std::vector<FileId>& IncludeGraph::includers(FileId id) { return reach(id, backward_, includers_); }
bool IncludeGraph::includes(FileId outer, FileId inner) { return std::ranges::binary_search(includers(inner), outer); }

bool IncludeGraph::hidesPlatformHeader(std::string_view folder) const {
  return std::ranges::find(hidingFolders_, folder) != hidingFolders_.end();
}

} // namespace warplint::project

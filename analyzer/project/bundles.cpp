#include "project/bundles.h"

#include "model/archive.h"

namespace warplint::project {

FileId Bundles::leaderOf(FileId unit) {
  group(unit);
  const auto found = leaders_.find(unit);
  return found == leaders_.end() ? unit : found->second;
}

const std::vector<FileId>& Bundles::followersOf(FileId unit) {
  group(unit);
  return followers_[unit];
}

bool Bundles::onlyInstantiates(FileId id) {
  IncludeGraph& graph = project_.graph();
  const IndexedFile& file = graph.file(id);
  if (file.scan.plainAfter == 0 || kindOf(file.path) != FileKind::CudaSource || graph.includers(id).size() != 1 ||
      nameOf(file.path).find_first_of("\"\\\r\n") != std::string_view::npos)
    return false;
  return std::ranges::all_of(file.scan.declared, [&](Name macro) {
    bool instantiates = false;
    for (const FileId header : graph.closure(id))
      for (const Definition& definition : graph.file(header).scan.definitions) {
        if (definition.name != macro) continue;
        if (!definition.is(Definition::Instantiates)) return false;
        instantiates = true;
      }
    return instantiates;
  });
}

void Bundles::group(FileId member) {
  const IncludeGraph& graph = project_.graph();
  const std::string_view folder = folderOf(graph.file(member).path);
  if (graph.file(member).scan.plainAfter == 0 || !groupedFolders_.insert(folder).second) return;
  FileId first = member;
  while (first > 0 && isWithin(graph.file(first - 1).path, folder)) --first;

  constexpr std::size_t mostFollowers = 15; // Leaves work for every core.
  std::map<std::string, FileId> openBundles;
  for (FileId id = first; id < graph.size() && isWithin(graph.file(id).path, folder); ++id) {
    const IndexedFile& file = graph.file(id);
    if (folderOf(file.path) != folder || !onlyInstantiates(id)) continue;
    ParseRequest request = project_.requestFor(id);
    request.file = targetOf(project_.build().flagsFor(file.path).flags.output);
    const auto [open, added] =
        openBundles.try_emplace(archive::write(request) + archive::write(file.scan.includes), id);
    if (added) continue;
    leaders_[id] = open->second;
    followers_[open->second].push_back(id);
    if (followers_[open->second].size() == mostFollowers) openBundles.erase(open);
  }
}

Overlay bundledTexts(const IndexedFile& leader, const std::vector<const IndexedFile*>& followers,
                     const Sources& sources) {
  const auto textOf = [&](const IndexedFile& file) {
    const SourceText* source = sources.find(file.path);
    return source == nullptr ? std::string() : source->text();
  };
  Overlay texts;
  for (const IndexedFile* follower : followers) {
    std::string& text = texts[follower->path] = textOf(*follower);
    std::fill_n(text.begin(), std::min<std::size_t>(follower->scan.plainAfter, text.size()), ' ');
    texts.try_emplace(leader.path, textOf(leader))
        .first->second.append("\n\n#include \"")
        .append(nameOf(follower->path)) += '"';
  }
  return texts;
}

} // namespace warplint::project

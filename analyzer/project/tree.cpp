#include "project/tree.h"

#include "project/files.h"
#include "project/ignore.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <set>

namespace warplint::project {
namespace {

constexpr std::string_view databaseName = "compile_commands.json";

bool isBuildFolder(std::string_view name) {
  return name.starts_with("build") || name.starts_with("cmake-build") || name == "_build" || name == "out";
}

bool belongsToTool(std::string_view name) {
  static const std::set<std::string_view> names = {".git",
                                                   ".hg",
                                                   ".svn",
                                                   ".cache",
                                                   ".tox",
                                                   ".nox",
                                                   ".eggs",
                                                   "CMakeFiles",
                                                   "node_modules",
                                                   "site-packages",
                                                   "dist-packages",
                                                   "__pycache__",
                                                   ".ipynb_checkpoints"};
  return names.contains(name);
}

/// Names, each with its dirent type.
using Listing = std::map<std::string, unsigned char, std::less<>>;

class Walker {
public:
  Walker(const Root& root, bool withDocuments)
      : root_(root), withDocuments_(withDocuments), inCheckout_(exists(joinPath(root.folder, ".git"))) {
    ignores_.push_back(IgnoreList::read(root.folder, joinPath(root.folder, ".git/info/exclude")));
  }

  Tree run() {
    visit(root_.folder);
    std::ranges::sort(tree_.files);
    addLinkedFolders();
    return std::move(tree_);
  }

private:
  Listing list(const std::string& folder) {
    Listing listing;
    DIR* stream = ::opendir(folder.c_str());
    if (stream == nullptr) {
      tree_.unreadable.push_back({folder, std::string("cannot list the folder: ") + std::strerror(errno)});
      return listing;
    }
    while (const dirent* entry = ::readdir(stream)) {
      const std::string_view name = entry->d_name;
      unsigned char type = entry->d_type;
      if (struct stat status{}; type == DT_UNKNOWN && ::lstat(joinPath(folder, name).c_str(), &status) == 0)
        type = IFTODT(status.st_mode);
      // Data sets can hold far more files than the code does.
      const bool irrelevant = type == DT_REG && kindOf(name) == FileKind::Other && name.find('.', 1) != name.npos &&
                              name != databaseName && name != "pyvenv.cfg" && !(withDocuments_ && isDocument(name));
      if (!irrelevant && name != "." && name != "..") listing.emplace(name, type);
    }
    ::closedir(stream);
    return listing;
  }

  [[nodiscard]] bool ignored(const std::string& path, bool isFolder) const {
    for (auto list = ignores_.rbegin(); list != ignores_.rend(); ++list)
      if (const auto verdict = list->verdict(path, isFolder)) return *verdict;
    return false;
  }

  void visit(const std::string& folder) {
    const Listing listing = list(folder);
    if (folder != root_.folder) {
      if (listing.contains("pyvenv.cfg") || listing.contains("conda-meta")) return tree_.skipped.push_back(folder);
      if (listing.contains(".git") && isCheckout(folder)) {
        tree_.checkouts.push_back(folder);
        // Within a project it is a dependency, whose headers are needed; elsewhere it is a mere neighbour.
        if (!inCheckout_) return;
      }
    }
    const auto mayHoldDatabase = [](const auto& entry) {
      return entry.first == databaseName || (entry.second != DT_REG && isBuildFolder(entry.first));
    };
    if (std::ranges::any_of(listing, mayHoldDatabase))
      for (FoundDatabase& database : databasesAt(folder)) tree_.databases.push_back(std::move(database));

    const bool hasIgnores = listing.contains(".gitignore");
    if (hasIgnores) ignores_.push_back(IgnoreList::read(folder, joinPath(folder, ".gitignore")));
    for (const auto& [name, type] : listing) visitEntry(joinPath(folder, name), type);
    if (hasIgnores) ignores_.pop_back();
  }

  void visitEntry(const std::string& path, unsigned char type) {
    if (type == DT_DIR) {
      const bool unwanted = root_.shallow || belongsToTool(nameOf(path));
      if (!unwanted && !ignored(path, true)) return visit(path);
      tree_.skipped.push_back(path);
      if (!unwanted) tree_.ignored.push_back(path);
    } else if (ignored(path, false)) {
      if (kindOf(path) != FileKind::Other) tree_.ignored.push_back(path);
    } else if (type == DT_LNK && isFolder(path)) {
      linkedFolders_.push_back({path, realPath(path)});
    } else if (kindOf(path) != FileKind::Other) {
      if (type == DT_REG) tree_.files.push_back({path, path});
      if (type == DT_LNK && isFile(path)) tree_.files.push_back({path, realPath(path)});
    } else if (nameOf(path).find('.') == std::string_view::npos) {
      tree_.bareFiles.push_back(path);
    } else if (type == DT_REG && isDocument(path)) {
      tree_.documents.push_back(path);
    }
  }

  /// Links are not followed through other links, so they cannot loop.
  void addLinkedFolders() {
    std::vector<TreeFile> aliases;
    for (const TreeFile& link : linkedFolders_) {
      if (isWithin(link.path, link.real)) continue;
      for (auto file = std::ranges::lower_bound(tree_.files, link.real + "/", {}, &TreeFile::path);
           file != tree_.files.end() && isWithin(file->path, link.real); ++file)
        aliases.push_back({joinPath(link.path, relativeTo(file->path, link.real)), file->real});
    }
    tree_.files.insert(tree_.files.end(), aliases.begin(), aliases.end());
  }

  const Root& root_;
  bool withDocuments_;
  bool inCheckout_;
  Tree tree_;
  std::vector<IgnoreList> ignores_;
  std::vector<TreeFile> linkedFolders_;
};

} // namespace

Tree walk(const Root& root, bool withDocuments) { return Walker(root, withDocuments).run(); }

void addTracked(Tree& tree, const std::vector<std::string>& tracked) {
  for (const std::string& ignored : tree.ignored)
    for (auto file = std::ranges::lower_bound(tracked, ignored); file != tracked.end() && file->starts_with(ignored);
         ++file)
      if (isWithin(*file, ignored) && isFile(*file)) tree.files.push_back({*file, realPath(*file)});
}

std::vector<FoundDatabase> databasesAt(const std::string& folder) {
  std::vector<FoundDatabase> found;
  const auto look = [&](const std::string& place) {
    const std::string file = joinPath(place, databaseName);
    if (isFile(file)) found.push_back({file, folder});
    return isFile(file);
  };
  look(folder);
  for (const std::string& build : entriesOf(folder)) {
    if (!isBuildFolder(nameOf(build)) || look(build)) continue;
    // Presets keep a folder for each configuration: build/release, out/build/release.
    for (const std::string& preset : entriesOf(nameOf(build) == "out" ? build + "/build" : build)) look(preset);
  }
  return found;
}

} // namespace warplint::project

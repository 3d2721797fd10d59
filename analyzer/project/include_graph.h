// Which file includes which, worked out from the project's own files with no flags needed.
#pragma once

#include "project/index.h"
#include "project/tree.h"

#include <functional>
#include <optional>
#include <unordered_map>

namespace warplint::project {

class IncludeGraph {
public:
  static constexpr FileId unscanned = ~FileId{0};

  struct Edge {
    FileId target = unscanned;
    std::string_view folder; ///< The include folder that it takes; empty if the file lies beside its includer.
    const Include* include = nullptr;
  };

  /// The include folders that the build gives a file, in order. They settle a name that several files have.
  using KnownFolders = std::function<const std::vector<std::string>&(const std::string& file)>;

  /// `files` holds every real path of `tree`. Both must outlive the graph.
  IncludeGraph(const Tree& tree, const IndexedFiles& files, const std::string& root, const KnownFolders& knownFolders);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] const IndexedFile& file(FileId id) const { return *files_[id]; }
  [[nodiscard]] std::optional<FileId> find(std::string_view path) const;
  [[nodiscard]] const std::vector<Edge>& edges(FileId id) const { return edges_[id]; }

  /// The file and all that it includes, directly or not. Sorted.
  const std::vector<FileId>& closure(FileId id);
  /// The file and all that include it, directly or not. Sorted.
  const std::vector<FileId>& includers(FileId id);
  bool includes(FileId outer, FileId inner);
  /// Whether searching `folder` for <names> would hide one of the platform's headers.
  [[nodiscard]] bool hidesPlatformHeader(std::string_view folder) const;

private:
  struct Place {
    std::string_view path;
    FileId id = unscanned;
  };
  using Links = std::vector<std::vector<FileId>>;

  [[nodiscard]] std::optional<Edge> resolve(const std::string& from, const Include& include,
                                            const KnownFolders& knownFolders) const;
  const std::vector<FileId>& reach(FileId id, const Links& links, Links& memo);

  const IndexedFiles& files_;
  std::string root_;
  std::unordered_map<std::string_view, FileId> byPath_;
  std::unordered_map<std::string_view, std::vector<Place>> byName_;
  std::vector<std::string_view> hidingFolders_;
  std::vector<std::vector<Edge>> edges_;
  Links forward_, backward_, closures_, includers_;
  std::vector<bool> reached_; ///< All false between searches.
};

} // namespace warplint::project

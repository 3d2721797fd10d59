// One project as it is now: its files, who includes whom, and how each translation unit is to be parsed.
#pragma once

#include "model/parse_request.h"
#include "project/build_settings.h"
#include "project/include_graph.h"

namespace warplint::project {

class Project {
public:
  /// `files` holds every real path of `tree`, and its scans outlive the project. Throws Error on bad options.
  Project(Root root, Tree tree, IndexedFiles files, BuildOptions options, DatabaseShelf& shelf);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  [[nodiscard]] const std::string& root() const { return root_.folder; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  IncludeGraph& graph() { return graph_; }
  BuildSettings& build() { return build_; }

  /// Whether the file is compiled, and not only included.
  bool isUnit(FileId id);
  /// The language of the file when it is parsed on its own.
  Language languageOf(FileId id);
  /// Whether the build gives `includer` the header through a system include folder.
  bool isSystemHeader(FileId header, FileId includer);
  const ParseRequest& requestFor(FileId id);
  /// Changes with any file's path or text, and with the databases.
  [[nodiscard]] std::uint64_t fingerprint() const;

private:
  const std::vector<std::string>& knownFolders(const std::string& file);
  void guessFolders(FileId id, ParseRequest& request);
  void guessSwitches(FileId id, ParseRequest& request);
  void setLibrariesApart(ParseRequest& request);

  Root root_;
  Tree tree_;
  IndexedFiles files_;
  BuildSettings build_;
  IncludeGraph graph_;
  std::map<FileId, Language> languages_;
  std::map<FileId, ParseRequest> requests_;
};

} // namespace warplint::project

// Generated files that only instantiate templates from the same headers are parsed together, the headers once.
// Some projects have hundreds, and each would otherwise cost a parse of its own.
#pragma once

#include "project/project.h"

namespace warplint::project {

class Bundles {
public:
  explicit Bundles(Project& project) : project_(project) {}

  /// The unit whose parse covers `unit`; most often itself.
  FileId leaderOf(FileId unit);
  /// The other units that the parse of `unit` covers.
  const std::vector<FileId>& followersOf(FileId unit);

private:
  bool onlyInstantiates(FileId id);
  void group(FileId member);

  Project& project_;
  std::set<std::string_view> groupedFolders_;
  std::map<FileId, FileId> leaders_;
  std::map<FileId, std::vector<FileId>> followers_;
};

/// Texts that make `leader` include `followers`, without the #include lines that it has already read. No offset moves.
Overlay bundledTexts(const IndexedFile& leader, const std::vector<const IndexedFile*>& followers,
                     const Sources& sources);

} // namespace warplint::project

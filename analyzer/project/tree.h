// The files of a project, as found on disk.
#pragma once

#include "model/report.h"
#include "project/root.h"

#include <string>
#include <vector>

namespace warplint::project {

struct TreeFile {
  std::string path; ///< As found, which is how an #include names it.
  std::string real; ///< With symbolic links resolved.

  auto operator<=>(const TreeFile&) const = default;
};

struct FoundDatabase {
  std::string file;
  std::string serves; ///< The folder that holds it, or that holds its build folder.
};

struct Tree {
  std::vector<TreeFile> files;          ///< C, C++ and CUDA files.
  std::vector<std::string> bareFiles;   ///< Those without an ending, which may be headers like Eigen/Core.
  std::vector<std::string> documents;   ///< Listed only on demand.
  std::vector<std::string> checkouts;   ///< Other projects that lie inside this one.
  std::vector<std::string> skipped;     ///< Folders that were not entered.
  std::vector<std::string> ignored;     ///< The folders and sources that a pattern of Git's matches.
  std::vector<FoundDatabase> databases; ///< In each folder, the preferred one first.
  std::vector<FileFailure> unreadable;
};

/// Lists what Git would not ignore, leaving out Python environments and CMake's own files. Links to files are
/// followed; links to folders only within the root.
Tree walk(const Root& root, bool withDocuments = false);

/// Patterns do not apply to what Git tracks. `tracked` holds sorted paths.
void addTracked(Tree& tree, const std::vector<std::string>& tracked);

/// The compile_commands.json files in `folder` and in its build folders.
std::vector<FoundDatabase> databasesAt(const std::string& folder);

} // namespace warplint::project

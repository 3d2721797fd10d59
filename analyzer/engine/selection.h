// From the paths that the user named to the files that a run speaks for.
#pragma once

#include "engine/engine.h"
#include "project/usage.h"

#include <map>

namespace warplint::engine {

/// The named paths that lie in one project, as real paths.
struct Selection {
  std::set<std::string> files;
  std::set<std::string> folders;

  auto fields() { return std::tie(files, folders); }
  /// Whether `path` lies in a named folder.
  [[nodiscard]] bool covers(std::string_view path) const;
};

/// Throws Error if a path is missing, or is neither a file nor a folder.
std::map<project::Root, Selection> selectProjects(const Options& options, const Overlay& overlay);

/// Takes the named documents out of the selection, and adds those of its folders that the settings include.
std::set<std::string> takeDocuments(Selection& selection, const project::Tree& tree, const Options& options);

/// Adds to the tree what a walk leaves out although this run needs it, and scans it all.
project::IndexedFiles scanTree(const project::Root& root, const Selection& selection, const Overlay& overlay,
                               unsigned jobs, project::Tree& tree, project::Index& index);

/// The selected files and the headers with launches that they include, less the excluded ones. Sorted.
std::vector<project::FileId> reportedFiles(project::Project& project, project::Usage& usage, const Selection& selection,
                                           const Options& options);

/// The files of shard `index`, counted from 0. It depends on the files' order and sizes alone.
std::vector<project::FileId> shareOf(const std::vector<project::FileId>& files, project::Project& project,
                                     project::Usage& usage, unsigned index, unsigned count);

/// What the named files can break outside the reported ones.
struct Reach {
  std::vector<project::FileId> launchers; ///< They call, or are called from, the causes.
  std::vector<project::FileId> causes;    ///< The reported files, and all that include a named one.
};

Reach reachOf(const std::vector<project::FileId>& reported, const Selection& selection, project::Project& project,
              project::Usage& usage, const Options& options);

/// Of the findings in `launchers`, marks those that do not lead back to one of `causes`.
void markRemoteFindings(Report& report, const std::vector<std::string>& launchers,
                        const std::vector<std::string>& causes);

} // namespace warplint::engine

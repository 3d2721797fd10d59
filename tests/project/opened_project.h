// A temporary project, scanned as a run would scan it.
#pragma once

#include "project/usage.h"
#include "support/temp_project.h"

namespace warplint::project {

class OpenedProject {
public:
  explicit OpenedProject(const test::TempProject& folder, BuildOptions options = {}) : root_(folder.root()) {
    options.workingFolder = root_;
    if (options.cudaPath.empty()) options.cudaPath = "none";
    Tree tree = walk({root_});
    std::vector<std::string> paths;
    paths.reserve(tree.files.size());
    for (const TreeFile& file : tree.files) paths.push_back(file.real);
    IndexedFiles files = index_.update(paths, {}, 1);
    project_.emplace(Root{root_}, std::move(tree), std::move(files), std::move(options), shelf_);
    usage_.emplace(*project_);
  }

  FileId id(std::string_view relative) { return project_->graph().find(joinPath(root_, relative)).value(); }
  const ParseRequest& request(std::string_view relative) { return project_->requestFor(id(relative)); }
  std::vector<std::string> contexts(std::string_view relative) { return names(usage_->contextsOf(id(relative))); }
  std::vector<std::string> callers(std::string_view name) { return names(usage_->unitsCalling(hashName(name))); }
  Project& project() { return *project_; }
  Usage& usage() { return *usage_; }

private:
  std::vector<std::string> names(const std::vector<FileId>& ids) {
    std::vector<std::string> result;
    result.reserve(ids.size());
    for (const FileId each : ids) result.emplace_back(relativeTo(project_->graph().file(each).path, root_));
    return result;
  }

  std::string root_;
  Index index_;
  DatabaseShelf shelf_;
  std::optional<Project> project_;
  std::optional<Usage> usage_;
};

} // namespace warplint::project

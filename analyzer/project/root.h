// Where a project begins.
#pragma once

#include <string>

namespace warplint::project {

struct Root {
  std::string folder;
  /// A stray file's folder, such as the home or the temporary folder. What lies in its subfolders is unrelated.
  bool shallow = false;

  auto operator<=>(const Root&) const = default;
};

/// Both paths are real paths; `path` is a file or a folder.
Root findRoot(const std::string& path, const std::string& workingFolder);

/// Whether `folder` is the top of a Git checkout of its own. A submodule is part of the checkout around it.
bool isCheckout(const std::string& folder);

} // namespace warplint::project

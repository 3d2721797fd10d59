// Finds the machine's C and C++ standard headers without running a compiler.
#pragma once

#include <string>
#include <vector>

namespace warplint::frontend {

struct SystemFolders {
  std::vector<std::string> cxx; ///< Empty when there is no C++ library, or no C library under it.
  std::vector<std::string> c;
  bool hasCLibrary = false;
  /// Headers that hold the libraries' versions, so that they change with an upgrade, or appear with an installation.
  std::vector<std::string> versionHeaders;
};

/// `sysroot` is empty for the machine's own root.
SystemFolders findSystemFolders(const std::string& sysroot);

/// Whether `path` is `folder` or lies below it, by their spelling alone.
bool isBelow(std::string_view path, std::string_view folder);

} // namespace warplint::frontend

#include "frontend/system_folders.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>

namespace warplint::frontend {
namespace {

using llvm::sys::fs::exists;

/// The entries of `folder` whose names start with `prefix`, highest version first.
std::vector<std::string> newestFirst(const std::string& folder, llvm::StringRef prefix = "") {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (llvm::sys::path::filename(entry->path()).starts_with(prefix)) paths.push_back(entry->path());
  std::ranges::sort(paths, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  return paths;
}

/// Where distributions keep libstdc++: Debian and most others, then Red Hat's toolsets and Gentoo.
std::vector<std::string> libstdcxxCandidates(const std::string& sysroot, const std::string& processor) {
  std::vector<std::string> candidates = newestFirst(sysroot + "/usr/include/c++");
  const auto add = [&](const std::vector<std::string>& more) { llvm::append_range(candidates, more); };
  for (const std::string& toolset : newestFirst(sysroot + "/opt/rh"))
    add(newestFirst(toolset + "/root/usr/include/c++"));
  add(newestFirst(sysroot + "/usr/local/include/c++"));
  for (const std::string& target : newestFirst(sysroot + "/usr/lib/gcc", processor))
    for (const std::string& version : newestFirst(target)) add(newestFirst(version + "/include", "g++-v"));
  return candidates;
}

void findCxxLibrary(const std::string& sysroot, const std::string& processor, const std::string& multiarch,
                    SystemFolders& folders) {
  for (const std::string& library : libstdcxxCandidates(sysroot, processor)) {
    if (!exists(library + "/vector")) continue;
    std::vector<std::string> targets = {multiarch + "/c++/" + llvm::sys::path::filename(library).str()};
    if (!exists(targets.front())) targets = newestFirst(library, processor);
    for (const std::string& target : targets) {
      if (!exists(target + "/bits/c++config.h")) continue;
      folders.cxx = {library, target, library + "/backward"};
      folders.versionHeaders.push_back(target + "/bits/c++config.h");
      return;
    }
  }
  const std::string libcxx = sysroot + "/usr/include/c++/v1";
  const bool hasLibcxx = exists(libcxx + "/__config");
  if (hasLibcxx) folders.cxx = {libcxx};
  folders.versionHeaders.push_back(hasLibcxx ? libcxx + "/__config" : sysroot + "/usr/include/c++");
}

} // namespace

SystemFolders findSystemFolders(const std::string& sysroot) {
  const std::string processor = llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str();
  const std::string multiarch = sysroot + "/usr/include/" + processor + "-linux-gnu";
  SystemFolders folders;
  for (const std::string& folder : {sysroot + "/usr/local/include", multiarch, sysroot + "/usr/include"})
    if (exists(folder)) folders.c.push_back(folder);
  folders.hasCLibrary = exists(sysroot + "/usr/include/stdio.h");
  folders.versionHeaders.push_back(sysroot + "/usr/include/features.h");
  if (folders.hasCLibrary) findCxxLibrary(sysroot, processor, multiarch, folders);
  return folders;
}

bool isBelow(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder.back() == '/' || path[folder.size()] == '/';
}

} // namespace warplint::frontend

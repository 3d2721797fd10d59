#include "project/root.h"

#include "model/source_text.h"
#include "project/files.h"

#include <algorithm>
#include <set>
#include <vector>

namespace warplint::project {
namespace {

/// Folders that collect unrelated things.
std::set<std::string> broadFolders() {
  std::set<std::string> folders = {"/",    "/home", "/Users",     "/root",    "/tmp", "/var",   "/var/tmp", "/dev/shm",
                                   "/usr", "/opt",  "/usr/local", "/usr/src", "/mnt", "/media", "/srv"};
  if (const std::string temporary = environment("TMPDIR"); !temporary.empty()) folders.insert(realPath(temporary));
  if (const std::string home = environment("HOME"); !home.empty())
    for (const char* name : {".", "Desktop", "Documents", "Downloads"}) folders.insert(joinPath(realPath(home), name));
  return folders;
}

bool holdsAny(const std::string& folder, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) { return exists(joinPath(folder, name)); });
}

bool looksLikeProject(const std::string& folder) {
  return holdsAny(folder,
                  {"CMakeLists.txt", "Makefile", "meson.build", "setup.py", "pyproject.toml", "WORKSPACE",
                   "MODULE.bazel", "compile_commands.json", "build/compile_commands.json", "LICENSE", "include"});
}

} // namespace

bool isCheckout(const std::string& folder) {
  const std::string git = joinPath(folder, ".git");
  if (isFolder(git)) return true;
  const auto pointer = readBytes(git);
  return pointer && pointer->find("/modules/") == std::string::npos;
}

Root findRoot(const std::string& path, const std::string& workingFolder) {
  const bool namesFolder = isFolder(path);
  const std::string start(namesFolder ? path : folderOf(path));
  const std::set<std::string> broad = broadFolders();
  std::vector<std::string> above; // Nearest first.
  for (std::string folder = start; !broad.contains(folder); folder = std::string(folderOf(folder)))
    above.push_back(folder);
  if (above.empty()) return {start, !namesFolder};

  if (const auto found = std::ranges::find_if(above, isCheckout); found != above.end()) return {*found};
  for (const std::string& folder : above)
    if (holdsAny(folder, {".git"})) return {folder};
  for (const std::string& folder : above)
    if (holdsAny(folder, {".warplint.yaml", ".warplint.yml"})) return {folder};
  for (auto folder = above.rbegin(); folder != above.rend(); ++folder)
    if (*folder == workingFolder || looksLikeProject(*folder)) return {*folder};
  return {start};
}

} // namespace warplint::project

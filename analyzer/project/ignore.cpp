#include "project/ignore.h"

#include "model/source_text.h"
#include "project/files.h"

#include <fnmatch.h>

#include <algorithm>

namespace warplint::project {
namespace {

std::string_view takePart(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(part.size() + 1, path.size()));
  return part;
}

bool matchesName(std::string_view glob, std::string_view name) {
  // Most patterns are a name or "*.ending", and every file meets every pattern.
  const auto isWild = [](char letter) { return letter == '*' || letter == '?' || letter == '[' || letter == '\\'; };
  if (glob.empty() || name.empty()) return false;
  if (!isWild(glob.front()) && glob.front() != name.front()) return false;
  if (!isWild(glob.back()) && glob.back() != ']' && glob.back() != name.back()) return false;
  return ::fnmatch(std::string(glob).c_str(), std::string(name).c_str(), 0) == 0;
}

bool matchesPath(std::string_view glob, std::string_view path) {
  // Only the latest "**" ever needs to take more, which keeps the search quadratic.
  std::optional<std::pair<std::string_view, std::string_view>> retry;
  while (!path.empty()) {
    const std::string_view part = takePart(glob);
    if (part == "**") {
      if (glob.empty()) return true;
      retry = {glob, path};
    } else if (!matchesName(part, takePart(path))) {
      if (!retry) return false;
      takePart(retry->second);
      std::tie(glob, path) = *retry;
    }
  }
  return glob.empty();
}

} // namespace

IgnoreList::IgnoreList(std::string base, const std::vector<std::string>& patterns) : base_(std::move(base)) {
  for (const std::string& pattern : patterns) add(pattern.starts_with("./") ? pattern.substr(1) : pattern);
}

IgnoreList IgnoreList::read(std::string base, const std::string& file) {
  IgnoreList list(std::move(base));
  const SourceText text = SourceText::decode(readBytes(file).value_or(""));
  for (std::uint32_t line = 1; line <= text.lineCount(); ++line) list.add(text.line(line));
  return list;
}

void IgnoreList::add(std::string_view line) {
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return;
  Pattern pattern;
  pattern.negated = line.starts_with('!');
  if (pattern.negated) line.remove_prefix(1);
  pattern.foldersOnly = line.ends_with('/');
  if (pattern.foldersOnly) line.remove_suffix(1);
  pattern.anchored = line.find('/') != std::string_view::npos;
  if (line.starts_with('/')) line.remove_prefix(1);
  pattern.glob = line;
  if (!line.empty()) patterns_.push_back(std::move(pattern));
}

std::optional<bool> IgnoreList::verdict(std::string_view path, bool isFolder) const {
  if (path == base_ || !isWithin(path, base_)) return std::nullopt;
  const std::string_view name = nameOf(path);
  for (auto pattern = patterns_.rbegin(); pattern != patterns_.rend(); ++pattern) {
    if (pattern->foldersOnly && !isFolder) continue;
    if (pattern->anchored ? matchesPath(pattern->glob, relativeTo(path, base_)) : matchesName(pattern->glob, name))
      return !pattern->negated;
  }
  return std::nullopt;
}

bool IgnoreList::covers(std::string_view file) const {
  if (patterns_.empty()) return false;
  for (std::string_view path = file; path != "/"; path = folderOf(path))
    if (verdict(path, path != file).value_or(false)) return true;
  return false;
}

} // namespace warplint::project

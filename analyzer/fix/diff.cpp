#include "fix/diff.h"

#include <fmt/core.h>

#include <algorithm>

namespace warplint::fix {
namespace {

constexpr std::size_t kContext = 3;

/// A name as git writes it: quoted if it holds a special character, and ended by a tab if it holds a space.
std::string patchName(std::string_view side, std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte >= 0x7f || c == '"' || c == '\\')
      escaped += fmt::format("\\{:03o}", byte);
    else
      escaped += c;
  }
  if (escaped != path) return fmt::format("\"{}/{}\"", side, escaped);
  return fmt::format("{}/{}{}", side, path, path.find(' ') == std::string_view::npos ? "" : "\t");
}

void appendLines(std::string& patch, char mark, const Lines& lines, std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    patch.append(1, mark).append(lines[i]);
    if (!lines[i].ends_with('\n')) patch += "\n\\ No newline at end of file\n";
  }
}

std::string hunkRange(std::size_t begin, std::size_t end) {
  return fmt::format("{},{}", begin == end ? begin : begin + 1, end - begin);
}

} // namespace

Lines splitLines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::string unifiedDiff(std::string_view path, std::string_view before, std::string_view after) {
  const Lines oldLines = splitLines(before);
  const Lines newLines = splitLines(after);
  const std::vector<LineChange> changes = compareLines(oldLines, newLines);
  if (changes.empty()) return {};

  std::string patch = fmt::format("--- {}\n+++ {}\n", patchName("a", path), patchName("b", path));
  for (std::size_t first = 0; first < changes.size();) {
    std::size_t last = first;
    while (last + 1 < changes.size() && changes[last + 1].oldBegin - changes[last].oldEnd <= 2 * kContext) ++last;
    const std::size_t lead = std::min(kContext, changes[first].oldBegin);
    const std::size_t trail = std::min(kContext, oldLines.size() - changes[last].oldEnd);
    std::size_t shown = changes[first].oldBegin - lead;
    patch += fmt::format("@@ -{} +{} @@\n", hunkRange(shown, changes[last].oldEnd + trail),
                         hunkRange(changes[first].newBegin - lead, changes[last].newEnd + trail));
    for (; first <= last; ++first) {
      const LineChange& change = changes[first];
      appendLines(patch, ' ', oldLines, shown, change.oldBegin);
      appendLines(patch, '-', oldLines, change.oldBegin, change.oldEnd);
      appendLines(patch, '+', newLines, change.newBegin, change.newEnd);
      shown = change.oldEnd;
    }
    appendLines(patch, ' ', oldLines, shown, shown + trail);
  }
  return patch;
}

} // namespace warplint::fix

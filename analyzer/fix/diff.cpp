#include "fix/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace warplint::fix {
namespace {

constexpr int kMaxDistance = 3000; // The search keeps its square in memory.
constexpr std::size_t kContext = 3;

using LineSpan = std::span<const std::string_view>;

/// Myers' algorithm: row d holds, for each diagonal k from -d to d, how far along `before` d edits reach.
class ShortestEdit {
public:
  ShortestEdit(LineSpan before, LineSpan after) : before_(before), after_(after) {}

  std::vector<LineChange> changes() {
    if (!search()) return {{0, before_.size(), 0, after_.size()}};
    std::vector<LineChange> found;
    int k = static_cast<int>(before_.size()) - static_cast<int>(after_.size());
    for (int d = static_cast<int>(rows_.size()) - 1; d > 0; --d) {
      const bool inserted = inserts(d, k);
      k += inserted ? 1 : -1;
      const auto x = static_cast<std::size_t>(reach(d - 1, k));
      const auto y = static_cast<std::size_t>(reach(d - 1, k) - k);
      const LineChange step{x, inserted ? x : x + 1, y, inserted ? y + 1 : y};
      if (found.empty() || found.back().oldBegin != step.oldEnd || found.back().newBegin != step.newEnd)
        found.push_back(step);
      found.back().oldBegin = x;
      found.back().newBegin = y;
    }
    std::reverse(found.begin(), found.end());
    return found;
  }

private:
  [[nodiscard]] int reach(int d, int k) const { return rows_[d][(k + d) / 2]; }
  [[nodiscard]] bool inserts(int d, int k) const {
    return k == -d || (k != d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  }

  bool search() {
    const auto width = static_cast<int>(before_.size());
    const auto height = static_cast<int>(after_.size());
    for (int d = 0; d <= kMaxDistance; ++d) {
      rows_.emplace_back();
      for (int k = -d; k <= d; k += 2) {
        int x = 0;
        if (d > 0) x = inserts(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1;
        while (x < width && x - k < height && before_[x] == after_[x - k]) ++x;
        rows_.back().push_back(x);
        if (x == width && x - k == height) return true;
      }
    }
    return false;
  }

  LineSpan before_;
  LineSpan after_;
  std::vector<std::vector<int>> rows_;
};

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

std::vector<LineChange> compareLines(const Lines& before, const Lines& after) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;

  const auto middle = [&](const Lines& lines) { return LineSpan(lines).subspan(head, lines.size() - head - tail); };
  std::vector<LineChange> changes = ShortestEdit(middle(before), middle(after)).changes();
  for (LineChange& change : changes)
    change = {change.oldBegin + head, change.oldEnd + head, change.newBegin + head, change.newEnd + head};
  return changes;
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

#include "line_diff.h"

#include <algorithm>
#include <span>

namespace warplint {
namespace {

constexpr int kMaxDistance = 3000; // The search keeps its square in memory.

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

} // namespace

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

} // namespace warplint

#include "plan/hunks.h"

#include "base/text.h"
#include "plan/line_diff.h"

#include <algorithm>
#include <span>

namespace warplint::verify {
namespace {

using Match = std::pair<unsigned, unsigned>;

Lines trimmedLines(std::string_view source) {
  Lines lines = split(source, '\n');
  for (std::string_view& line : lines) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t\r")));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  }
  return lines;
}

/// The lines that stay, as pairs of their numbers. Lines such as "}" are left out: they hold no launch, and matching
/// them first could tear a launch from its counterpart.
std::vector<Match> commonLines(const Lines& before, const Lines& after) {
  const auto telling = [](const Lines& lines) {
    std::pair<Lines, std::vector<unsigned>> kept;
    for (unsigned number = 1; number <= lines.size(); ++number) {
      if (lines[number - 1].size() <= 2) continue;
      kept.first.push_back(lines[number - 1]);
      kept.second.push_back(number);
    }
    return kept;
  };
  const auto [old, oldNumbers] = telling(before);
  const auto [now, newNumbers] = telling(after);
  std::vector<LineChange> changes = compareLines(old, now);
  changes.push_back({old.size(), old.size(), now.size(), now.size()});
  std::vector<Match> matches;
  LineChange last;
  for (const LineChange& change : changes) {
    for (std::size_t i = 0; last.oldEnd + i < change.oldBegin; ++i)
      matches.emplace_back(oldNumbers[last.oldEnd + i], newNumbers[last.newEnd + i]);
    last = change;
  }
  return matches;
}

bool holdsFormat(const Lines& lines, LineRange range) {
  return std::ranges::any_of(std::span(lines).subspan(range.begin - 1, range.end - range.begin), [](auto line) {
    return contains(line, "printf") || (contains(line, "%") && contains(line, "\""));
  });
}

unsigned launchLine(const Lines& lines, LineRange range) {
  for (unsigned number = range.begin; number < range.end; ++number) {
    const std::string_view line = lines[number - 1];
    const bool inMacro = line.starts_with('#') || (number > 1 && lines[number - 2].ends_with('\\'));
    if (!inMacro && contains(line.substr(0, line.find("//")), "<<<")) return number;
  }
  return 0;
}

} // namespace

Hunks compareTexts(std::string_view before, std::string_view after) {
  const Lines old = trimmedLines(before);
  const Lines now = trimmedLines(after);
  std::vector<Match> matches = commonLines(old, now);
  matches.emplace_back(old.size() + 1, now.size() + 1);
  Hunks hunks;
  Match last = {0, 0};
  for (const Match& match : matches) {
    LineRange from{last.first + 1, match.first};
    LineRange to{last.second + 1, match.second};
    const auto bothLeft = [&] { return from.begin < from.end && to.begin < to.end; };
    for (; bothLeft() && old[from.begin - 1] == now[to.begin - 1]; ++to.begin) ++from.begin;
    for (; bothLeft() && old[from.end - 2] == now[to.end - 2]; --to.end) --from.end;
    if (from.begin < from.end || to.begin < to.end)
      hunks.push_back({from, to, holdsFormat(old, from) || holdsFormat(now, to), launchLine(old, from)});
    last = match;
  }
  return hunks;
}

Hunk follow(const Hunks& hunks, unsigned line) {
  unsigned moved = line;
  for (const Hunk& hunk : hunks) {
    if (hunk.before.holds(line)) return hunk;
    if (hunk.before.end <= line) moved = line - hunk.before.end + hunk.after.end;
  }
  return {{line, line + 1}, {moved, moved + 1}};
}

} // namespace warplint::verify

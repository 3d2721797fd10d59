#include "plan/hunks.h"

#include "base/text.h"

#include <algorithm>
#include <span>

namespace warplint::verify {
namespace {

using Lines = std::vector<std::string_view>;
using Match = std::pair<unsigned, unsigned>;

Lines trimmedLines(std::string_view source) {
  Lines lines = split(source, '\n');
  for (std::string_view& line : lines) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t\r")));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  }
  return lines;
}

/// A longest common subsequence (Hunt and Szymanski), as pairs of line numbers. Lines such as "}" are left out: they
/// hold no launch, and matching them first could tear a launch from its counterpart.
std::vector<Match> commonLines(const Lines& before, const Lines& after) {
  std::map<std::string_view, std::vector<unsigned>> places;
  for (auto line = static_cast<unsigned>(after.size()); line > 0; --line)
    if (after[line - 1].size() > 2) places[after[line - 1]].push_back(line);

  struct Link {
    Match match;
    std::size_t previous;
  };
  std::vector<Link> links = {{{0, 0}, 0}};
  std::vector<std::size_t> ends = {0}; // The best last link for each length.
  for (unsigned line = 1; line <= before.size(); ++line) {
    for (const unsigned place : places[before[line - 1]]) {
      const auto end = std::ranges::lower_bound(ends, place, {}, [&](std::size_t i) { return links[i].match.second; });
      if (end != ends.end() && links[*end].match.second == place) continue;
      links.push_back({{line, place}, *(end - 1)});
      (end == ends.end() ? ends.emplace_back() : *end) = links.size() - 1;
    }
  }
  std::vector<Match> matches;
  for (std::size_t i = ends.back(); i != 0; i = links[i].previous) matches.push_back(links[i].match);
  std::ranges::reverse(matches);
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

#include "fix/edit_set.h"

#include <algorithm>
#include <cstdint>

namespace warplint::fix {
namespace {

bool overlap(const Location& a, const Location& b) { return a.file == b.file && a.begin < b.end && b.begin < a.end; }

bool holds(const std::vector<Edit>& edits, const Edit& edit) {
  return std::find(edits.begin(), edits.end(), edit) != edits.end();
}

} // namespace

bool EditSet::add(const Fix& fix) {
  std::vector<Edit> fresh;
  for (const Edit& edit : fix.edits) {
    if (holds(fresh, edit)) continue;
    if (const auto others = edits_.find(edit.range.file); others != edits_.end()) {
      if (holds(others->second, edit)) continue;
      for (const Edit& other : others->second)
        if (other.range == edit.range || overlap(other.range, edit.range)) return false;
    }
    for (const Edit& own : fresh)
      if (overlap(own.range, edit.range)) return false;
    fresh.push_back(edit);
  }
  for (Edit& edit : fresh) {
    std::vector<Edit>& edits = edits_[edit.range.file];
    const auto place = std::upper_bound(edits.begin(), edits.end(), edit,
                                        [](const Edit& a, const Edit& b) { return a.range < b.range; });
    edits.insert(place, std::move(edit));
  }
  return true;
}

std::vector<std::string> EditSet::files() const {
  std::vector<std::string> names;
  names.reserve(edits_.size());
  for (const auto& entry : edits_) names.push_back(entry.first);
  return names;
}

std::string EditSet::apply(const std::string& file, std::string_view text) const {
  std::string result;
  std::size_t copied = 0;
  if (const auto edits = edits_.find(file); edits != edits_.end())
    for (const Edit& edit : edits->second) {
      result.append(text.substr(copied, edit.range.begin - copied)).append(edit.text);
      copied = edit.range.end;
    }
  return result.append(text.substr(copied));
}

Location EditSet::moved(const Location& location) const {
  const auto edits = edits_.find(location.file);
  if (edits == edits_.end()) return location;
  std::int64_t begin = location.begin;
  std::int64_t end = location.end;
  for (const Edit& edit : edits->second) {
    const Location& range = edit.range;
    const auto growth = static_cast<std::int64_t>(edit.text.size()) - (range.end - range.begin);
    if (range.end <= location.begin) {
      begin += growth;
      end += growth;
    } else if (range.begin < location.end) {
      // An edit across either end widens the location to the whole replacement.
      if (range.begin < location.begin) begin -= location.begin - range.begin;
      if (range.end > location.end) end += range.end - location.end;
      end += growth;
    }
  }
  return {location.file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

} // namespace warplint::fix

// The edits of several fixes that can be applied together.
#pragma once

#include "model/finding.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::fix {

class EditSet {
public:
  /// Takes all of the fix or none of it. An edit that is already there is shared. It refuses one that overlaps another,
  /// and a different insertion at the same offset, since only a rule that sees the first can place the second.
  bool add(const Fix& fix);

  [[nodiscard]] std::vector<std::string> files() const;
  [[nodiscard]] std::string apply(const std::string& file, std::string_view text) const;
  /// Where the text of `location` stands after the edits. Insertions at its two ends stay outside.
  [[nodiscard]] Location moved(const Location& location) const;

private:
  std::map<std::string, std::vector<Edit>> edits_; ///< By file, in the order in which they apply.
};

} // namespace warplint::fix

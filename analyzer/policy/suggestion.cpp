#include "policy/suggestion.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace warplint::policy {

std::string closestName(std::string_view word, const std::vector<std::string>& names) {
  std::size_t best = std::min<std::size_t>(word.size() / 3, 3) + 1;
  std::string closest;
  for (const std::string& name : names)
    if (const unsigned distance = llvm::StringRef(word).edit_distance_insensitive(name); distance < best) {
      best = distance;
      closest = name;
    }
  return closest;
}

std::string didYouMean(std::string_view word, const std::vector<std::string>& names, std::string_view otherwise) {
  std::string closest = closestName(word, names);
  for (const std::string& name : names)
    if (closest.empty() && word.size() > 3 && name.find(word) != std::string::npos) closest = name;
  return closest.empty() ? std::string(otherwise) : "; did you mean '" + closest + "'?";
}

} // namespace warplint::policy

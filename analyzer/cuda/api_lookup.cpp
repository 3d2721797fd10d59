// Finds the row of the table of effects that a function falls under.
#include "cuda/api_table.h"

#include <algorithm>
#include <unordered_map>

namespace warplint::cuda {
namespace {

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find(' ', at), text.size());
    words.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return words;
}

bool isRange(std::string_view pattern) { return pattern.size() >= 5 && pattern[0] == '[' && pattern[2] == '-'; }

bool matches(std::string_view pattern, std::string_view name) {
  for (; !pattern.empty() && pattern[0] != '*'; name.remove_prefix(1)) {
    const bool range = isRange(pattern);
    if (name.empty() || (range ? name[0] < pattern[1] || name[0] > pattern[3] : name[0] != pattern[0])) return false;
    pattern.remove_prefix(range ? 5 : 1);
  }
  if (pattern.empty()) return name.empty();
  for (std::size_t skipped = 0; skipped <= name.size(); ++skipped)
    if (matches(pattern.substr(1), name.substr(skipped))) return true;
  return false;
}

struct Index {
  std::unordered_map<std::string_view, std::vector<const ApiRow*>> byName;
  std::vector<std::pair<std::string_view, const ApiRow*>> patterns;

  Index() {
    for (const ApiRow& row : apiTable())
      for (const std::string_view name : wordsOf(row.names)) {
        if (name.find('*') == std::string_view::npos && row.types.empty())
          byName[name].push_back(&row);
        else
          patterns.emplace_back(name, &row);
      }
  }
};

std::string keyOf(const ir::Function& function) {
  std::string key = function.qualified;
  if (key.starts_with("std::")) key.erase(0, 5);
  if (function.method) {
    const std::size_t scope = key.rfind("::", key.find("operator"));
    key = scope == std::string::npos ? "." + key : key.replace(scope, 2, ".");
  }
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_64", "_v2", "_v3", "_v4"})
    if (key.ends_with(suffix)) key.resize(key.size() - suffix.size());
  // The real containers of Thrust have their methods in a base.
  if (constexpr std::string_view kBase = "thrust::detail::vector_base"; key.starts_with(kBase))
    key.replace(0, kBase.size(),
                function.types.find("device_allocator") != std::string::npos ? "thrust::device_vector"
                                                                             : "thrust::host_vector");
  return key;
}

} // namespace

bool ApiRow::givesStatus(const ir::Function& function) const {
  const auto isOneOf = [&](std::string_view patterns) {
    return std::ranges::any_of(wordsOf(patterns),
                               [&](std::string_view each) { return matches(each, function.qualified); });
  };
  return basis != Basis::Standard && !function.method && isOneOf("cu* nccl* nv* npp*") &&
         !isOneOf("*String *ErrorName *StatusName cudaCreateChannel* cudnnGetVersion");
}

const ApiRow* findApi(const ir::Function& function) {
  static const Index kIndex;
  if (function.body != ir::kNoNode || function.provenance == ir::Provenance::Inert) return nullptr;
  const std::string key = keyOf(function);
  const bool own = function.provenance == ir::Provenance::Project;
  // A project may declare CUDA's functions itself, or bring GLUT's header, but names its own helpers in the same style
  // too.
  if (const auto found = kIndex.byName.find(key); found != kIndex.byName.end())
    return !own || key.starts_with("cu") || key.starts_with("glut") ? found->second.front() : nullptr;
  if (own) return nullptr;
  for (const auto& [pattern, row] : kIndex.patterns) {
    if (!matches(pattern, key)) continue;
    const auto occurs = [&](std::string_view word) { return function.types.find(word) != std::string::npos; };
    if (!row->types.empty() && std::ranges::none_of(wordsOf(row->types), occurs)) continue;
    const bool maybeMacro = function.provenance == ir::Provenance::Undeclared && key.find("::") == std::string::npos;
    return maybeMacro && (row->basis == Basis::Unlisted || key.find("heck") != std::string::npos) ? nullptr : row;
  }
  return nullptr;
}

} // namespace warplint::cuda

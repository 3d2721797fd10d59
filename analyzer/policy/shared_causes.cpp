#include "policy/shared_causes.h"

#include <fmt/format.h>

#include <map>

namespace warplint::policy {

void foldSharedCauses(std::vector<Finding>& findings, const Sources& sources) {
  constexpr std::size_t kFewest = 4;
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<Finding*>> groups;
  for (Finding& finding : findings)
    if (!finding.cause.empty() && !finding.fix)
      groups[{finding.location.file, finding.rule, finding.cause}].push_back(&finding);
  for (const auto& [key, group] : groups) {
    Finding& first = *group.front();
    const SourceText* source = sources.find(first.location.file);
    if (group.size() < kFewest || source == nullptr) continue;
    first.notes.push_back(
        {group[1]->location, fmt::format("{} more launches have the same cause, from here to line {}", group.size() - 1,
                                         source->position(group.back()->location.begin).line)});
    for (std::size_t i = 1; i < group.size(); ++i) group[i]->rule.clear();
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.rule.empty(); });
}

} // namespace warplint::policy

#include "checks/edits/visible_text.h"

#include <optional>

namespace warplint::checks {
namespace {

/// Some tests have one result in all code that launches.
std::optional<bool> resultOf(const std::string& test, const Tests& given) {
  if (const auto known = given.find(test); known != given.end()) return known->second;
  if (test == "0" || test == "defined __CUDACC_RTC__") return false;
  const std::string padded = ' ' + test + ' ';
  const bool alternatives = test.find_first_of("!&<>=") == std::string::npos;
  for (const char* name :
       {" __CUDACC__ ", " __NVCC__ ", " __cplusplus ", " __DRIVER_TYPES_H__ ", " __CUDA_RUNTIME_H__ "})
    if (alternatives && padded.find(name) != std::string::npos) return true;
  return test == "1" ? std::optional(true) : std::nullopt;
}

Tests joined(Tests first, const Tests& second) {
  first.insert(second.begin(), second.end());
  return first;
}

} // namespace

const FileOutline& Outlines::of(const std::string& file) {
  const SourceText* source = outlines_.contains(file) || file.empty() ? nullptr : sources_.find(file);
  return outlines_.try_emplace(file, source != nullptr ? std::string_view(source->text()) : "").first->second;
}

bool canCoincide(const Tests& first, const Tests& second) {
  return std::ranges::none_of(first, [&](const auto& test) { return resultOf(test.first, second) == !test.second; });
}

bool isCovered(const std::vector<Tests>& choices, const Tests& given) {
  constexpr std::size_t kMostTests = 12;
  const std::string* open = nullptr;
  for (const Tests& choice : choices) {
    if (!canCoincide(choice, given)) continue;
    const auto undecided = std::ranges::find_if(choice, [&](const auto& test) { return !resultOf(test.first, given); });
    if (undecided == choice.end()) return true;
    if (open == nullptr) open = &undecided->first;
  }
  return open != nullptr && given.size() < kMostTests && isCovered(choices, joined(given, {{*open, false}})) &&
         isCovered(choices, joined(given, {{*open, true}}));
}

Tests VisibleText::Found::tests() const { return joined(reach->tests, reach->outline->branches[definition->branch]); }

VisibleText::VisibleText(Outlines& outlines, const std::string& file, const std::vector<Location>& inactive)
    : outlines(outlines), inactive_(inactive) {
  byFile_.emplace(file, &reaches.emplace_back(Reach{file, &outlines.of(file)}));
  follow(reaches.front());
}

void VisibleText::follow(const Reach& reach) {
  constexpr long kMostChains = 3;
  for (const Inclusion& inclusion : reach.outline->inclusions) {
    Reach next{.file = outlines.index.included(reach.file, inclusion.name),
               .tests = joined(reach.tests, reach.outline->branches[inclusion.branch]),
               .from = reach.from != 0 ? reach.from : inclusion.offset,
               .active = isActive(reach, inclusion.offset)};
    const auto [first, last] = byFile_.equal_range(next.file);
    if (next.file.empty() || std::distance(first, last) >= kMostChains ||
        std::any_of(first, last,
                    [&](const auto& each) { return std::ranges::includes(next.tests, each.second->tests); }))
      continue;
    next.outline = &outlines.of(next.file);
    const Reach& added = reaches.emplace_back(std::move(next));
    byFile_.emplace(added.file, &added);
    follow(added);
  }
}

std::vector<VisibleText::Found> VisibleText::find(std::string_view name) const {
  std::vector<Found> all;
  for (const Reach& reach : reaches)
    for (auto [each, last] = reach.outline->definitions.equal_range(name); each != last; ++each)
      all.push_back({&each->second, &reach});
  return all;
}

bool VisibleText::isActive(const Reach& reach, std::uint32_t offset) const {
  // They are sorted, and do not nest.
  const auto after = std::ranges::upper_bound(inactive_, Location{reach.file, offset, ~std::uint32_t{0}});
  return reach.active && (after == inactive_.begin() || after[-1].file != reach.file || after[-1].end <= offset);
}

bool VisibleText::isDefinedAt(std::string_view name, std::uint32_t offset) const {
  std::vector<Tests> choices;
  for (const Found& each : find(name)) {
    if ((each.reach->from != 0 ? each.reach->from : each.definition->offset) >= offset) continue;
    Tests tests = each.tests();
    tests.erase("defined " + std::string(name));
    if (each.definition->kind == TextDefinition::Kind::Undefined)
      choices.clear();
    else
      choices.push_back(std::move(tests));
  }
  return isCovered(choices, own().testsAt(offset));
}

bool VisibleText::includesAt(const std::function<bool(std::string_view)>& wanted, std::uint32_t offset) const {
  std::vector<Tests> choices;
  for (const Reach& reach : reaches)
    for (const Inclusion& each : reach.outline->inclusions)
      if ((reach.from != 0 ? reach.from : each.offset) < offset && wanted(each.name))
        choices.push_back(joined(reach.tests, reach.outline->branches[each.branch]));
  return isCovered(choices, own().testsAt(offset));
}

} // namespace warplint::checks

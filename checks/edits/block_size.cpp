// A block is resized where its constant is defined, if nothing else depends on that; otherwise at the launch.
#include "checks/edits/editor.h"
#include "checks/edits/flag_dependence.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace warplint::checks {
namespace {

constexpr std::size_t kMostSharers = 64;

bool needsResize(const Configuration& configuration) {
  return configuration.blockTooLarge() || configuration.exceedsBounds() || configuration.hasPartialWarp();
}

bool within(const std::vector<Location>& ranges, const std::string& file, std::uint32_t offset) {
  return std::ranges::any_of(
      ranges, [&](const Location& each) { return each.file == file && each.begin <= offset && offset < each.end; });
}

bool hasCall(const ScannedFile& file, const Location& range) {
  for (std::size_t i = file.tokenAt(range.begin); i < file.tokenAt(range.end); ++i)
    if (file.text(i) == "{" || (file.isName(i) && file.text(i + 1) == "(")) return true;
  return false;
}

std::string spelled(const Extent& extent) {
  return extent.text().starts_with('(') ? "dim3" + extent.text() : extent.text();
}

std::string titleFor(const Launch& launch) {
  const auto first = std::ranges::find_if(launch.configurations,
                                          [](const JudgedConfiguration& each) { return each.resize.has_value(); });
  return fmt::format("use a block of {} threads", first->resize.value_or(Resize{}).block.text());
}

} // namespace

bool Editor::usedOnlyIn(const Binding& binding, const std::vector<Location>& allowed, const Launch& launch) {
  const std::string& home = binding.scope.file;
  if (file(home) == nullptr) return false;
  std::set<Location> scopes{binding.scope};
  // What a file defines, the headers that it includes later can read, and so can its includers and theirs.
  if (binding.scope.begin == 0) {
    if (outlines_.index.isDeclaredExtern(binding.name, home)) return false;
    for (const std::string& includer : outlines_.index.includers(home))
      for (const VisibleText::Reach& reach : visibleIn(includer, launch).reaches)
        scopes.insert({reach.file, 0, binding.scope.end});
  }
  bool declared = false;
  for (const Location& scope : scopes) {
    const ScannedFile* scanned = file(scope.file);
    if (scanned == nullptr) return false;
    for (std::size_t i = scanned->tokenAt(scope.begin); i < scanned->tokenAt(scope.end); ++i) {
      const std::string_view word = scanned->text(i);
      const bool pasted =
          scanned->isName(i) && word.size() > 1 &&
          ((scanned->text(i + 1) == "#" && scanned->text(i + 2) == "#" && binding.name.starts_with(word)) ||
           (scanned->text(i - 1) == "#" && scanned->text(i - 2) == "#" && binding.name.ends_with(word)));
      if (pasted && word != binding.name) return false;
      if (word != binding.name || (scope.file == home && scanned->text(i - 1) == "ifndef")) continue;
      if ((scope.file != home || std::exchange(declared, true)) &&
          !within(allowed, scope.file, scanned->tokens[i].begin))
        return false;
    }
  }
  return true;
}

bool Editor::holdsForAllFlags(const Launch& launch, const Location& edited) {
  // Only the chevrons show all of a launch: the other forms may bring a cluster, or need every block at once.
  if (!launch.chevrons || launch.errors.absorbed) return false;
  std::set<std::pair<std::string, std::vector<Location>>> asked;
  for (const JudgedConfiguration& each : launch.configurations) {
    if (!each.resize || !each.resize->kernel.valid()) return false;
    std::vector<Location> host{launch.location};
    // Of a call, only the arguments: its callee is this launch's function.
    for (const Location& call : each.resize->grounds) {
      const Words words = outlines_.of(call.file).between(call.begin, call.end);
      const std::size_t open = std::min(findOutside(words, "("), findOutside(words, "<"));
      if (open < words.size()) host.push_back({call.file, words[open].offset, call.end});
    }
    asked.insert({{each.resize->units[0], host}, {each.resize->units[1], {each.resize->kernel}}});
  }
  return std::ranges::none_of(asked, [&](const auto& each) {
    return dependsOnFlags(visibleIn(each.first, launch), {each.second, launch.surroundings->macroFlags, edited});
  });
}

std::optional<Fix> Editor::editLiterals(const Launch& launch) {
  if (!usersOfLiteral_) {
    auto& users = usersOfLiteral_.emplace();
    for (const Launch& each : launches_)
      for (const JudgedConfiguration& configuration : each.configurations)
        for (const Edit& edit : configuration.resize.value_or(Resize{}).literals) users[edit.range].push_back(&each);
  }
  // Launches that share a constant are resized together or not at all.
  std::vector<const Launch*> group{&launch};
  std::map<Location, std::string> literals;
  std::vector<Binding> bindings;
  std::vector<Location> allowed;
  bool proven = true;
  for (std::size_t next = 0; next < group.size(); ++next) {
    const Launch& member = *group[next];
    if (member.damaged || group.size() > kMostSharers) return std::nullopt;
    allowed.insert(allowed.end(), member.arguments.begin(), member.arguments.begin() + 2);
    proven &= member.everyConfiguration;
    for (const JudgedConfiguration& each : member.configurations) {
      proven &= each.resize && each.resize->literalsProven;
      if (!needsResize(each)) continue;
      if (!each.resize || each.resize->literals.empty()) return std::nullopt;
      bindings.insert(bindings.end(), each.resize->bindings.begin(), each.resize->bindings.end());
      for (const Edit& edit : each.resize->literals) {
        if (literals.try_emplace(edit.range, edit.text).first->second != edit.text) return std::nullopt;
        for (const Launch* user : (*usersOfLiteral_)[edit.range])
          if (user->location.file == launch.location.file && std::ranges::count(group, user) == 0)
            group.push_back(user);
      }
    }
  }
  for (const Binding& each : bindings) allowed.push_back(each.statement);
  for (const Binding& each : bindings) {
    if (!usedOnlyIn(each, allowed, launch)) return std::nullopt;
    // A call may hand the same name on for a second purpose.
    const ScannedFile* scanned = each.parameter ? file(each.statement.file) : nullptr;
    std::set<std::string_view> passed;
    for (std::size_t i = scanned != nullptr ? scanned->tokenAt(each.statement.begin) : 0;
         scanned != nullptr && i < scanned->tokenAt(each.statement.end); ++i)
      if (std::ranges::count(bindings, scanned->text(i), &Binding::name) != 0 &&
          !passed.insert(scanned->text(i)).second)
        return std::nullopt;
  }
  const Location only = literals.size() == 1 ? literals.begin()->first : Location{};
  proven = proven && std::ranges::all_of(group, [&](const Launch* each) { return holdsForAllFlags(*each, only); });
  Fix fix{titleFor(launch), proven ? Applicability::Safe : Applicability::Unsafe, {}};
  for (const auto& [place, number] : literals) {
    const std::string written = text(place);
    const std::size_t digits = std::min(written.find_first_not_of("0123456789"), written.size());
    if (!within(allowed, place.file, place.begin) || digits == 0 ||
        written.find_first_not_of("uUlL", digits) != std::string::npos)
      return std::nullopt;
    if (written.substr(0, digits) != number) fix.edits.push_back({place, number + written.substr(digits)});
  }
  return fix;
}

std::optional<Fix> Editor::rewriteBlock(const Launch& launch) {
  const std::optional<Resize>& first = launch.configurations.front().resize;
  const Location& grid = launch.arguments[0];
  const Location& block = launch.arguments[1];
  if (!first || (!first->gridFactor && !first->grid) || !grid.valid() || !block.valid() || !launch.chevrons ||
      file(grid.file) == nullptr)
    return std::nullopt;
  bool proven = launch.everyConfiguration;
  for (const JudgedConfiguration& each : launch.configurations) {
    if (each.block != launch.configurations.front().block || !each.resize ||
        each.resize->gridFactor != first->gridFactor || each.resize->grid != first->grid)
      return std::nullopt;
    proven &= each.resize->rewriteProven;
  }
  proven = proven && holdsForAllFlags(launch, {});
  const std::string written = text(block);
  if (std::ranges::any_of(std::array{"++", "--", "="},
                          [&](const char* effect) { return written.find(effect) != std::string::npos; }))
    return std::nullopt;
  Fix fix{titleFor(launch), proven ? Applicability::Safe : Applicability::Unsafe, {{block, spelled(first->block)}}};
  const std::int64_t factor = first->gridFactor.value_or(0);
  if (factor == 1) return fix;
  const std::int64_t blocks = launch.configurations.front().grid.knownProduct();
  const bool literal = text(grid) == std::to_string(blocks);
  if (literal) fix.edits.push_back({grid, first->grid ? spelled(*first->grid) : std::to_string(blocks * factor)});
  // A dim3 cannot be multiplied.
  else if (factor != 0 && first->scalarGrid && !hasCall(*file(grid.file), grid))
    fix.edits.push_back({grid, fmt::format("{} * {}", operand(grid), factor)});
  else
    return std::nullopt;
  return fix;
}

/// For a block that callers or template arguments choose. The grid then covers all that it did.
std::optional<Fix> Editor::roundBlockUp(const Launch& launch) {
  const Location& block = launch.arguments[1];
  const ScannedFile* scanned = file(block.file);
  if (scanned == nullptr || launch.argumentsAct) return std::nullopt;
  bool scalar = !hasCall(*scanned, block);
  for (const JudgedConfiguration& each : launch.configurations) {
    if (each.block.axes[1] != 1 || each.block.axes[2] != 1 || each.refused() ||
        (each.hasPartialWarp() && !(each.resize && each.resize->guarded)))
      return std::nullopt;
    scalar &= !each.resize || each.resize->scalarBlock;
  }
  const std::string threads = scalar ? operand(block) : "dim3(" + text(block) + ").x";
  return Fix{"round the block up to whole warps", Applicability::Unsafe, {{block, "(" + threads + " + 31) / 32 * 32"}}};
}

std::optional<Fix> Editor::resizeBlock(const Launch& launch) {
  if (std::ranges::none_of(launch.configurations,
                           [](const JudgedConfiguration& each) { return each.resize.has_value(); }))
    return std::nullopt;
  auto atDefinition = editLiterals(launch);
  if (atDefinition && atDefinition->applicability == Applicability::Safe) return atDefinition;
  auto atLaunch = rewriteBlock(launch);
  if (!atDefinition && !atLaunch) return roundBlockUp(launch);
  return atDefinition && (!atLaunch || atLaunch->applicability != Applicability::Safe) ? atDefinition : atLaunch;
}

} // namespace warplint::checks

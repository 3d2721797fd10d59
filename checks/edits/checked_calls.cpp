// Checks are written as the file already writes them. Only a file that has no way of its own gets a macro.
#include "checks/edits/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace warplint::checks {
namespace {

constexpr const char* kOwnChecker = "CUDA_CHECK_OR_EXIT";

bool isApiName(std::string_view name, std::string_view prefix) {
  return name.size() > prefix.size() && name.starts_with(prefix) &&
         std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0;
}

bool readsLikeCheck(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return lower.find("check") != std::string::npos || lower.find("err") != std::string::npos;
}

bool inside(const Location& range, const std::string& file, std::uint32_t offset) {
  return range.file == file && range.begin <= offset && offset < range.end;
}

/// From where the name at `use` can be used: after its first mention if that declares it, else anywhere.
std::uint32_t availableFrom(const ScannedFile& file, std::size_t use) {
  std::size_t first = 0;
  while (file.text(first) != file.text(use)) ++first;
  // A lambda is of no use outside its function.
  if (file.text(first + 1) == "=") return ~std::uint32_t{0};
  return first == use ? 0 : file.tokens[first].begin;
}

/// After the last #include ahead of all code, if no #if separates it from that code.
std::uint32_t placeForMacro(const ScannedFile& file) {
  std::vector<std::optional<std::uint32_t>> levels(1);
  std::size_t token = 0;
  for (; token < file.tokens.size() && file.tokens[token].inDirective; ++token) {
    const std::string_view directive = file.tokens[token].startsDirective ? file.text(token + 1) : "";
    if (directive.starts_with("if"))
      levels.emplace_back();
    else if (directive.starts_with("el"))
      levels.back().reset();
    else if (directive == "endif" && levels.size() > 1)
      levels.pop_back();
    const std::uint32_t stop = file.lineStop(file.tokens[token].begin);
    const bool commented = file.text({file.path, file.tokens[token].begin, stop}).find("/*") != std::string_view::npos;
    if (directive == "include" && !commented)
      levels.back() = stop + static_cast<std::uint32_t>(file.newline(stop).size());
  }
  for (const auto& level : levels)
    if (level) return *level;
  std::uint32_t start = token < file.tokens.size() ? file.tokens[token].begin : 0;
  if (!file.startsLine(start)) return 0;
  // Keep the comment of the first declaration with it.
  const std::uint32_t declaration = file.lineStart(start);
  for (start = declaration; start > 0;) {
    const std::uint32_t previous = file.lineStart(start - 1);
    if (!file.text({file.path, previous, start}).starts_with("//")) break;
    start = previous;
  }
  return start != 0 ? start : declaration; // A comment at the very top is the file's.
}

Edit defineChecker(const ScannedFile& file) {
  const std::uint32_t place = placeForMacro(file);
  const std::string step = file.indentStep();
  const std::string_view all = file.source.text();
  std::vector<std::string> lines;
  for (const std::string name : {"stdio", "stdlib"})
    if (std::min(all.find("<c" + name + ">"), all.find("<" + name + ".h>")) >= place)
      lines.push_back("#include <" + name + ".h>");
  if (place != 0 || !lines.empty()) lines.emplace_back();
  // Two headers that each got one may meet in a unit.
  const bool guarded = !file.path.ends_with(".cu") && !file.path.ends_with(".cpp");
  if (guarded) lines.push_back(fmt::format("#ifndef {}", kOwnChecker));
  lines.push_back(fmt::format("#define {}(call) \\", kOwnChecker));
  for (const auto& [depth, code] : std::initializer_list<std::pair<int, const char*>>{
           {1, "do { \\"},
           {2, "cudaError_t cuda_status_ = (call); \\"},
           {2, "if (cuda_status_ != cudaSuccess) { \\"},
           {3, R"(fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(cuda_status_)); \)"},
           {3, "exit(EXIT_FAILURE); \\"},
           {2, "} \\"},
           {1, "} while (0)"}}) {
    lines.emplace_back();
    for (int i = 0; i < depth; ++i) lines.back() += step;
    lines.back() += code;
  }
  if (guarded) lines.emplace_back("#endif");
  if (file.lineStop(place) != place) lines.emplace_back();
  std::string text;
  for (const std::string& line : lines) text += line + file.newline(place);
  return {file.at(place), text};
}

Fix safeFix(std::string title, Edits definition, const Edits& edits) {
  for (const Edit& edit : edits)
    if (std::ranges::count(definition, edit) == 0) definition.push_back(edit);
  return {std::move(title), Applicability::Safe, std::move(definition)};
}

/// CUDA's names would not build for AMD.
bool usesHip(const ScannedFile& file) {
  const std::string_view text = file.source.text();
  return text.find("hipLaunchKernelGGL") != std::string_view::npos ||
         text.find("hip/hip_runtime") != std::string_view::npos;
}

} // namespace

const Editor::Habits& Editor::habitsOf(const ScannedFile& file, const Launch& launch) {
  const auto [entry, added] = habits_.try_emplace(file.path);
  Habits& habits = entry->second;
  int peeks = 0;
  for (std::size_t i = 1; added && i + 3 < file.tokens.size(); ++i) {
    const std::uint32_t offset = file.tokens[i].begin;
    const std::string_view previous = file.text(i - 1);
    if (!file.isName(i) || file.tokens[i].inDirective ||
        (previous != ";" && previous != "{" && previous != "}" && previous != ")" && previous != "else"))
      continue;
    const std::string_view name = file.text(i);
    const auto close = file.partnerOfParenthesis(i + 1);
    const bool driver = isApiName(file.text(i + 2), "cu");
    const bool wraps = close && (driver || isApiName(file.text(i + 2), "cuda")) &&
                       file.partnerOfParenthesis(i + 3) == *close - 1 && file.text(*close + 1) == ";" && name != "if" &&
                       name != "while" && name != "return" && name != "assert" && name != "printf" &&
                       !file.text(i + 2).starts_with("cudaGetError");
    const auto arguments = previous == ";" ? file.partnerOfParenthesis(i - 2) : std::nullopt;
    const bool follows = arguments && file.text(*arguments - 1) == ">" && file.text(*arguments - 2) == ">" &&
                         readsLikeCheck(name) && name != "cudaGetLastError" && name != "cudaPeekAtLastError";
    if ((!wraps && !follows) || std::ranges::any_of(launch.surroundings->inactiveCode, [&](const Location& each) {
          return inside(each, file.path, offset);
        }))
      continue;
    if (wraps) {
      auto known = std::ranges::find_if(habits.wrappers,
                                        [&](const auto& each) { return each.name == name && each.driver == driver; });
      if (known == habits.wrappers.end())
        known = habits.wrappers.insert(known, {std::string(name), driver, availableFrom(file, i), {}});
      known->uses.push_back(offset);
      peeks += static_cast<int>(file.text(i + 2) == "cudaPeekAtLastError") -
               static_cast<int>(file.text(i + 2) == "cudaGetLastError");
    } else if (habits.afterLaunch.empty() &&
               (file.text(i + 1) == ";" || close == i + 2 || (close == i + 3 && file.text(i + 2).starts_with('"')))) {
      habits.afterLaunch = name;
      habits.afterLaunchForm = close == i + 3 ? "(\"{} launch failed\");" : (close ? "();" : ";");
      habits.afterLaunchDeclared = availableFrom(file, i);
    }
  }
  if (added) habits.peeks = peeks > 0;
  return habits;
}

std::optional<Editor::Checker> Editor::checkerAt(const Launch& launch, const Location& place, bool driver) {
  const ScannedFile* scanned = file(place.file);
  if (scanned == nullptr || launch.onDevice || usesHip(*scanned)) return std::nullopt;
  const Habits::Wrapper* best = nullptr;
  std::tuple<bool, bool, std::size_t> bestScore;
  for (const Habits::Wrapper& each : habitsOf(*scanned, launch).wrappers) {
    const auto firstUse = std::ranges::lower_bound(each.uses, launch.functionLocation.begin);
    const bool local = inside(launch.functionLocation, place.file, place.begin) && firstUse != each.uses.end() &&
                       *firstUse < launch.functionLocation.end;
    const bool leaves = std::ranges::binary_search(launch.surroundings->leavingMacros, each.name);
    if (each.driver != driver || (!local && (leaves || each.declared > place.begin))) continue;
    const std::tuple score{local, readsLikeCheck(each.name), each.uses.size()};
    if (best != nullptr && score <= bestScore) continue;
    best = &each;
    bestScore = score;
  }
  if (best != nullptr) return Checker{best->name, {}};
  if (driver) return std::nullopt;
  const bool defined = scanned->source.text().find(fmt::format("#define {}(", kOwnChecker)) < place.begin;
  return Checker{kOwnChecker, defined ? Edits{} : Edits{defineChecker(*scanned)}};
}

std::optional<Fix> Editor::callAfter(const Launch& launch, const Location& place, const std::string& call,
                                     std::string title) {
  const auto checker = checkerAt(launch, place);
  // Braces around a macro of several statements would change which of them the condition governs.
  const auto edits = checker ? insertAfter(statementAround(place), fmt::format("{}({});", checker->name, call),
                                           !launch.spelled.valid())
                             : std::nullopt;
  return checker && edits ? std::optional(safeFix(std::move(title), checker->definition, *edits)) : std::nullopt;
}

std::optional<Fix> Editor::callBefore(const Launch& launch, const std::vector<Location>& places,
                                      const std::string& call, std::string title) {
  Fix fix{std::move(title), Applicability::Safe, {}};
  for (const Location& place : places) {
    const auto checker = checkerAt(launch, place);
    const auto edits = checker ? insertBefore(place, fmt::format("{}({});", checker->name, call)) : std::nullopt;
    if (!checker || !edits) return std::nullopt;
    for (const Edits* each : {&checker->definition, &*edits}) fix = safeFix(fix.title, fix.edits, *each);
  }
  return fix;
}

std::optional<Fix> Editor::checkResult(const Launch& launch, const Location& call) {
  const std::string written = text(call);
  const auto checker = checkerAt(launch, call, !written.starts_with("cuda"));
  if (!checker || !written.starts_with("cu") || !insertAfter(call, "")) return std::nullopt;
  return safeFix("check the result", checker->definition,
                 {{{call.file, call.begin, call.begin}, checker->name + "("}, {{call.file, call.end, call.end}, ")"}});
}

std::optional<Fix> Editor::checkLaunch(const Launch& launch) {
  const ScannedFile* scanned = file(launch.location.file);
  if (scanned == nullptr || launch.onDevice || usesHip(*scanned)) return std::nullopt;
  if (!launch.chevrons) return launch.spelled.valid() ? std::nullopt : checkResult(launch, launch.location);
  const Habits& habits = habitsOf(*scanned, launch);
  if (habits.afterLaunch.empty() || habits.afterLaunchDeclared > launch.location.begin ||
      std::ranges::binary_search(launch.surroundings->leavingMacros, habits.afterLaunch))
    return callAfter(launch, launch.location, habits.peeks ? "cudaPeekAtLastError()" : "cudaGetLastError()",
                     "check the launch");
  const std::string kernel = launch.configurations.empty() || launch.configurations.front().kernel.empty()
                                 ? "kernel"
                                 : launch.configurations.front().kernel;
  const auto edits =
      insertAfter(launch.location, habits.afterLaunch + fmt::format(fmt::runtime(habits.afterLaunchForm), kernel),
                  !launch.spelled.valid());
  return edits ? std::optional(safeFix("check the launch", {}, *edits)) : std::nullopt;
}

} // namespace warplint::checks

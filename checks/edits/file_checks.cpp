#include "checks/edits/file_checks.h"

#include <cctype>

namespace warplint::checks {
namespace {

using Kind = TextDefinition::Kind;

bool hasPart(std::string_view name, std::initializer_list<std::string_view> parts) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

/// What to pass for a parameter that only the message uses; empty if its name does not tell.
std::string_view argumentFor(Words parameter) {
  const std::string_view name = parameter.back().text;
  if (hasPart(name, {"file"})) return "__FILE__";
  if (hasPart(name, {"line"})) return "__LINE__";
  const bool isText = hasPart(name, {"msg", "message", "str", "text", "what"}) || mentions(parameter, "string") ||
                      (mentions(parameter, "const") && mentions(parameter, "char"));
  return isText ? "\"kernel launch failed\"" : "";
}

bool isTorchHeader(std::string_view name) {
  return name.starts_with("torch/") || name.starts_with("ATen/") || name.starts_with("c10/");
}

/// These include c10/cuda/CUDAException.h.
bool bringsTorchChecks(std::string_view name) {
  return isOneOf(name, {"c10/cuda/CUDAException.h", "c10/cuda/CUDAGuard.h", "c10/cuda/CUDAStream.h",
                        "ATen/cuda/CUDAContext.h", "ATen/cuda/Exceptions.h"});
}

bool isWithin(Words code, std::size_t index, std::size_t bracket) {
  return bracket < index && index < skip(code, bracket);
}

} // namespace

bool isStandardHeader(std::string_view name, std::string_view header) {
  return name == header || (name.starts_with('c') && name.substr(1) == header) ||
         (header != "string" && name.ends_with(".h") && name.substr(0, name.size() - 2) == header);
}

std::optional<FileChecks::Candidate> FileChecks::describe(std::string_view name, StatusKind kind) const {
  std::optional<CheckBody> body = judgeCheck(text, names, name, kind);
  if (!body) return std::nullopt;
  Candidate candidate{name, std::move(*body)};
  std::set<std::string> forms;
  for (const VisibleText::Found& each : text.find(name)) {
    const TextDefinition& definition = *each.definition;
    if (definition.kind != Kind::Macro && definition.kind != Kind::Function) continue;
    std::string arguments;
    for (std::size_t i = candidate.body.wraps ? 1 : 0; i < definition.parameters.size(); ++i) {
      const Words parameter = definition.parameters[i];
      if (parameter.empty() || parameter[0] == "void" || mentions(parameter, "=")) break;
      if (argumentFor(parameter).empty()) return std::nullopt;
      arguments.append(i == 0 ? "" : ", ").append(argumentFor(parameter));
    }
    forms.insert(candidate.arguments = arguments);
    candidate.takesArguments = definition.takesArguments || candidate.body.wraps;
    candidate.isMacro = definition.kind == Kind::Macro;
  }
  const Words code = text.own().code;
  for (std::size_t i = 1; i < code.size(); ++i) {
    if (code[i] != name || code[i].parent == 0 || (code[i - 1].isName && code[i - 1] != "else") ||
        isOneOf(code[i - 1].text, {"::", ".", "->"}))
      continue;
    candidate.uses.push_back(i);
    candidate.body.aboutGpu |= kind == StatusKind::Runtime && !names.meaningOf(textAt(code, i + 2)).empty();
  }
  candidate.body.aboutGpu |= kind == StatusKind::Runtime && hasPart(name, {"cuda", "gpu", "hip"}) &&
                             !hasPart(name, {"blas", "fft", "rand", "sparse", "solver", "dnn", "driver", "drv"});
  return candidate.body.aboutGpu && forms.size() <= 1 ? std::optional(std::move(candidate)) : std::nullopt;
}

const std::vector<FileChecks::Candidate>& FileChecks::candidates(StatusKind kind) {
  const auto [entry, added] = candidates_.try_emplace(kind);
  if (!added) return entry->second;
  std::set<std::string_view> all{"AT_CUDA_CHECK", "C10_CUDA_CHECK", "C10_CUDA_KERNEL_LAUNCH_CHECK", "THCudaCheck"};
  for (const VisibleText::Reach& reach : text.reaches)
    for (const auto& [name, definition] : reach.outline->definitions)
      if (definition.kind == Kind::Macro || (definition.kind == Kind::Function && !definition.isMember))
        all.insert(name);
  for (const std::string_view name : all)
    if (auto candidate = describe(name, kind)) entry->second.push_back(std::move(*candidate));
  return entry->second;
}

bool FileChecks::isAvailable(const Candidate& candidate, const StatementPlace& place, const CheckWish& wish) const {
  const FileOutline& own = text.own();
  const std::vector<VisibleText::Found> definitions = text.find(candidate.name);
  std::uint32_t since = 0; // Uses say nothing about what an #undef has removed.
  bool precedes = definitions.empty();
  for (const VisibleText::Found& each : definitions) {
    const std::uint32_t offset = each.reach->from != 0 ? each.reach->from : each.definition->offset;
    precedes |= offset < place.offset;
    if (each.definition->kind == Kind::Undefined && offset < place.offset) since = std::max(since, offset);
  }
  std::vector<Tests> used;
  bool usedInFunction = false;
  for (const std::size_t use : candidate.uses) {
    if (own.code[use].offset < since) continue;
    used.push_back(own.branches[own.code[use].branch]);
    usedInFunction |= isWithin(own.code, use, place.body);
  }
  const auto isInSight = [&](std::string_view function) {
    return std::ranges::any_of(text.find(function), [&](const VisibleText::Found& each) {
      return (each.reach->from != 0 || each.definition->offset < place.offset) &&
             (usedInFunction || wish.function.starts_with(each.definition->space));
    });
  };
  const CheckBody& body = candidate.body;
  if (!precedes || !std::ranges::all_of(body.functions, isInSight)) return false;
  if (isCovered(used, own.testsAt(place.offset))) return true;
  const auto isIncluded = [&](std::string_view header) {
    return text.includesAt(
        [&](std::string_view name) {
          return isStandardHeader(name, header) || (name == "iostream" && isOneOf(header, {"string", "stdexcept"}));
        },
        place.offset);
  };
  const auto isDefined = [&](std::string_view name) { return text.isDefinedAt(name, place.offset); };
  return !body.unproved && isDefined(candidate.name) && std::ranges::all_of(body.functions, isDefined) &&
         std::ranges::all_of(body.headers, isIncluded);
}

bool FileChecks::mayLeave(const Candidate& candidate, const StatementPlace& place) const {
  const CheckBody& body = candidate.body;
  const Words code = text.own().code;
  bool inFunction = false;
  bool inScope = false; // What an earlier use of an enclosing block could name or jump to, this one can.
  for (const std::size_t use : candidate.uses) {
    if (!isWithin(code, use, place.body) || StatementPlace(text, code[use].offset).body != place.body) continue;
    inFunction = true;
    inScope |=
        code[use].offset < place.offset && isWithin(code, text.own().wordAt(place.offset), use - code[use].parent);
    if (inScope || !body.usesLocals) break;
  }
  if (body.throws && (!place.mayThrow || (place.exportsToC && !inFunction))) return false;
  if (body.returns && (!place.mayReturn || (!inFunction && (body.returnsOther || !place.returnsStatus)))) return false;
  return !body.usesLocals || inScope;
}

Check FileChecks::borrowed(const Candidate& candidate) const {
  const Words code = text.own().code;
  const auto lacksSemicolon = [&](std::size_t use) {
    return textAt(code, candidate.takesArguments ? skip(code, use + 1) : use + 1) != ";";
  };
  const bool ours = candidate.name.ends_with("_CHECK_OR_EXIT") || candidate.name.ends_with("_CHECK_OR_WARN");
  return {.source = ours ? Check::Source::Added : Check::Source::Project,
          .before = std::string(candidate.name) + (candidate.takesArguments ? "(" : ""),
          .after = candidate.takesArguments ? candidate.arguments + ")" : "",
          .wraps = candidate.body.wraps,
          .goesOn = candidate.body.goesOn(),
          .needsSemicolon = candidate.uses.empty() || !std::ranges::all_of(candidate.uses, lacksSemicolon)};
}

std::optional<Check> FileChecks::ofFramework(const StatementPlace& place, const CheckWish& wish) const {
  if (wish.kind != StatusKind::Runtime || !text.includesAt(isTorchHeader, place.offset)) return std::nullopt;
  Check check{.before = "C10_CUDA_CHECK(", .after = ")"};
  if (!place.mayThrow)
    check = {.before = "C10_CUDA_CHECK_WARN(", .after = ")", .goesOn = true};
  else if (wish.ofLastError)
    check = {.before = "C10_CUDA_KERNEL_LAUNCH_CHECK()", .wraps = false};
  // The warning clears the error, whatever it is given.
  if (check.goesOn && wish.keepsError) return std::nullopt;
  if (text.includesAt(bringsTorchChecks, place.offset)) return check;
  const std::uint32_t at = placeForDirectives(place.offset);
  if (!mayInclude() || !text.includesAt(isTorchHeader, at)) return std::nullopt;
  check.setUp = {{file_.at(at), "#include <c10/cuda/CUDAException.h>" + file_.newline(at)}};
  return check;
}

std::optional<Check> FileChecks::returned(const StatementPlace& place) const {
  const auto type = names.spell("Error_t", place.offset);
  if (!place.returnsStatus || !type || file_.path.ends_with(".c")) return std::nullopt;
  // Another name of the function's must not be hidden.
  const Words all = text.own().code;
  for (const std::string name : {"status", "error", "err", "launch_status"})
    if (std::ranges::none_of(all, [&](const Word& word) { return word == name; }) ||
        (name == "launch_status" && text.find(name).empty()))
      return Check{Check::Source::Return, "if (" + *type + " " + name + " = ", ") return " + name};
  return std::nullopt;
}

bool FileChecks::hasMain(std::uint32_t offset) const {
  std::vector<Tests> choices;
  for (auto [each, last] = text.own().definitions.equal_range("main"); each != last; ++each)
    if (each->second.kind == Kind::Function && each->second.hasBody && each->second.space.empty() &&
        !each->second.isMember)
      choices.push_back(text.own().branches[each->second.branch]);
  return isCovered(choices, text.own().testsAt(offset));
}

bool FileChecks::peeks() const {
  int votes = 0;
  for (const Word& word : text.own().code)
    if (const std::string_view meaning = word.isName ? names.meaningOf(word.text) : ""; !meaning.empty())
      votes += static_cast<int>(meaning == "PeekAtLastError") - static_cast<int>(meaning == "GetLastError");
  return votes > 0;
}

std::optional<Check> FileChecks::choose(std::uint32_t offset, const CheckWish& wish) {
  const StatementPlace place(text, offset);
  if (place.onDevice || place.function.empty()) return std::nullopt;
  const Words code = text.own().code;
  const auto rank = [&](const Candidate* each) {
    const bool near = std::ranges::any_of(each->uses, [&](std::size_t use) { return isWithin(code, use, place.body); });
    const bool used = !each->uses.empty();
    return std::tuple(used, used && !each->body.wraps, near, each->uses.size(), !each->body.goesOn(),
                      each->arguments.empty(), !each->name.starts_with('_'), each->isMacro, !each->body.wraps,
                      -static_cast<long>(each->name.size()));
  };
  const Candidate* best = nullptr;
  for (const Candidate& each : candidates(wish.kind)) {
    const bool swallows = wish.keepsError && each.body.goesOn() && each.body.resets;
    if ((each.body.wraps || wish.ofLastError) && !swallows &&
        (wish.mayReturnStatus || !each.body.returns || !each.uses.empty()) &&
        (best == nullptr || rank(&each) > rank(best)) && isAvailable(each, place, wish) && mayLeave(each, place))
      best = &each;
  }
  // An exit that the file itself never takes is not how it fails.
  if (best != nullptr && (!best->uses.empty() || !best->body.exits)) return borrowed(*best);
  if (auto check = ofFramework(place, wish)) return check;
  if (auto check = wish.mayReturnStatus && wish.kind == StatusKind::Runtime ? returned(place) : std::nullopt)
    return check;
  if (best != nullptr) return borrowed(*best);
  return wish.kind == StatusKind::Runtime ? added(offset, hasMain(offset) && !place.inDestructor) : std::nullopt;
}

} // namespace warplint::checks

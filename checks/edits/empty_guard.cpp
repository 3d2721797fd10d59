#include "checks/edits/empty_guard.h"

#include "model/gpu_limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warplint::checks {
namespace {

std::string spelled(Words words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i)
    text.append(i != 0 && words[i - 1].end() != words[i].offset ? " " : "").append(words[i].text);
  return text;
}

bool hasOperator(Words words, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return findOutside(words, sign, 1) < words.size(); });
}

/// The grid and the block as they are written; empty where they are not at hand.
std::array<Words, 2> argumentsOf(const Launch& launch, const FileOutline& file) {
  const Words whole = file.between(launch.location.begin, launch.location.end);
  if (std::ranges::any_of(whole, [&](const Word& word) { return word.branch != whole[0].branch; })) return {};
  if (const auto parts = split(inside(whole, 1)); textAt(whole, 0) == "hipLaunchKernelGGL" && parts.size() > 2)
    return {parts[1], parts[2]};
  if (launch.spelled.valid()) return {};
  return {file.between(launch.arguments[0].begin, launch.arguments[0].end),
          file.between(launch.arguments[1].begin, launch.arguments[1].end)};
}

bool namesPlainly(Words words, std::string_view name) {
  for (std::size_t i = 0; i < words.size(); ++i)
    if (words[i] == name && !isOneOf(textAt(words, i - 1), {".", "->", "::"}) &&
        !isOneOf(textAt(words, i + 1), {".", "->", "(", "["}))
      return true;
  return false;
}

std::string testOf(Words words, Emptiness::Argument known, std::size_t axis) {
  words = withoutParentheses(words);
  const std::size_t open = textAt(words, 0) == "dim3" ? 1 : 0;
  const bool listed = (open == 1 || textAt(words, 0) == "{") && skip(words, open) == words.size();
  const std::vector<Words> parts = listed ? split(inside(words, open)) : std::vector<Words>{};
  if (listed) known.shape = Emptiness::Shape::Unknown;
  if (parts.size() == 1) return testOf(parts[0], known, axis);
  if (axis < parts.size()) words = withoutParentheses(parts[axis]);
  if (namesPlainly(words, known.extents[axis])) return known.extents[axis] + " > 0";

  const std::string text = spelled(words);
  const bool floats = std::ranges::any_of(words, [](const Word& word) {
    return isOneOf(word.text, {"float", "double"}) ||
           (word.text.size() > 1 && word.text.find('.') != std::string::npos);
  });
  const bool loose = hasOperator(words, {"?", "<", ">", "&", "|", "^", "&&", "||", "==", "!=", "<=", ">="});
  if (axis < parts.size() || known.shape == Emptiness::Shape::Integer ||
      (known.shape != Emptiness::Shape::Dim3 && hasOperator(words, {"+", "-", "*", "/", "%"}) && !mentions(words, "?")))
    return fmt::format(fmt::runtime(loose ? "({}) {}" : "{} {}"), text,
                       floats && known.shape != Emptiness::Shape::Integer ? ">= 1" : "> 0");
  return fmt::format(fmt::runtime(known.shape == Emptiness::Shape::Dim3 && !loose && words[0] != "*"
                                      ? "{}.{} > 0"
                                      : "dim3({}).{} > 0"),
                     text, gpu::kAxisNames[axis]);
}

} // namespace

std::optional<std::string> testAgainstEmpty(const Launch& launch, const FileOutline& file) {
  if (!launch.emptiness) return "";
  const std::array<Words, 2> arguments = argumentsOf(launch, file);
  std::vector<std::string> tests;
  for (std::size_t which = 0; which < arguments.size(); ++which)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Emptiness::Argument& known = launch.emptiness->arguments[which];
      if (!known.mayBeZero[axis]) continue;
      if (launch.argumentsAct || withoutParentheses(arguments[which]).empty()) return std::nullopt;
      const std::string test = testOf(arguments[which], known, axis);
      if (std::ranges::count(tests, test) == 0) tests.push_back(test);
    }
  return fmt::format("{}", fmt::join(tests, " && "));
}

} // namespace warplint::checks

#include "checks/edits/words.h"

namespace warplint::checks {

std::size_t skip(Words words, std::size_t index) {
  if (index >= words.size()) return words.size();
  return std::min(words.size(), index + 1 + static_cast<std::size_t>(std::max(words[index].partner, 0)));
}

Words inside(Words words, std::size_t open) {
  const std::size_t end = skip(words, open);
  return end > open + 1 ? words.subspan(open + 1, end - open - 2) : Words{};
}

std::size_t findOutside(Words words, std::string_view text, std::size_t from) {
  while (from < words.size() && words[from] != text) from = skip(words, from);
  return std::min(from, words.size());
}

std::vector<Words> split(Words words, std::string_view separator) {
  std::vector<Words> parts;
  for (std::size_t begin = 0; !words.empty() && begin <= words.size();) {
    const std::size_t end = findOutside(words, separator, begin);
    parts.push_back(words.subspan(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

Words withoutParentheses(Words words) {
  while (words.size() > 1 && words[0] == "(" && skip(words, 0) == words.size()) words = inside(words, 0);
  return words;
}

std::size_t endOfStatement(Words words, std::size_t index) {
  // A chain of `else if` can be far longer than the stack is deep.
  while (textAt(words, index) == "if") {
    index = endOfStatement(words, skip(words, findOutside(words, "(", index)));
    if (textAt(words, index) != "else") return index;
    ++index;
  }
  const std::string_view first = textAt(words, index);
  if (first == "{") return skip(words, index);
  if (isOneOf(first, {"for", "while", "switch"})) return endOfStatement(words, skip(words, index + 1));
  if (first == "do") index = endOfStatement(words, index + 1);
  // A macro may head a block as `for` does.
  if (textAt(words, index + 1) == "(" && textAt(words, skip(words, index + 1)) == "{")
    return skip(words, skip(words, index + 1));
  return std::min(findOutside(words, ";", index) + 1, words.size());
}

} // namespace warplint::checks

// Stretches of source text as words with paired brackets, in every #if branch at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warplint::checks {

struct Word {
  std::string_view text; ///< An operator such as != is one word.
  std::uint32_t offset = 0;
  std::uint32_t branch = 0; ///< Indexes FileOutline::branches.
  std::int32_t partner = 0; ///< How far away the other bracket is; 0 if there is none.
  std::uint32_t parent = 0; ///< How far back the bracket around it opens; 0 if there is none.
  bool isName = false;

  bool operator==(std::string_view other) const { return text == other; }
  [[nodiscard]] std::uint32_t end() const { return offset + static_cast<std::uint32_t>(text.size()); }
};
using Words = std::span<const Word>;

/// Empty outside the words.
inline std::string_view textAt(Words words, std::size_t index) { return index < words.size() ? words[index].text : ""; }
inline bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}
inline bool mentions(Words words, std::string_view text) { return std::ranges::count(words, text, &Word::text) != 0; }

/// The index after this word, or after the brackets that it opens.
std::size_t skip(Words words, std::size_t index);
/// What the brackets that open here hold.
Words inside(Words words, std::size_t open);
/// The first such word outside brackets, or the size.
std::size_t findOutside(Words words, std::string_view text, std::size_t from = 0);
/// At each `separator` outside brackets. No words give no parts.
std::vector<Words> split(Words words, std::string_view separator = ",");
Words withoutParentheses(Words words);
/// The index after the statement that starts at `index`.
std::size_t endOfStatement(Words words, std::size_t index);

} // namespace warplint::checks

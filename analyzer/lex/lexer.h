// Splits C, C++ and CUDA text into tokens without preprocessing it. It accepts any bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warplint::lex {

/// A hashed identifier. A collision can only make the index suspect too much.
using Name = std::uint32_t;

constexpr Name hashName(std::string_view word) {
  Name hash = 2166136261U;
  for (const char letter : word) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash;
}

struct Token {
  static constexpr char word = 'w';
  static constexpr char literal = '0';
  static constexpr char comment = 'c';
  static constexpr char scope = 's'; ///< ::
  static constexpr char arrow = 'a'; ///< ->

  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Name name = 0; ///< Set for a word.
  char kind = 0; ///< One of the above, or a single punctuation mark.
  bool inDirective = false;
  bool startsDirective = false; ///< It is the #.
};

struct Directive {
  std::vector<Token> tokens; ///< Those after the #.
  std::size_t position = 0;  ///< How many tokens of code precede it.
};

struct LexedText {
  std::vector<Token> code;
  std::vector<Directive> directives;
};

/// With its comments. The <name> of an #include is one literal.
std::vector<Token> tokenize(std::string_view text);
/// Without comments, and with the directives set apart.
LexedText split(std::string_view text);

inline std::string_view spelling(const Token& token, std::string_view text) {
  return text.substr(token.begin, token.end - token.begin);
}

} // namespace warplint::lex

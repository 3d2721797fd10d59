#include "project/lexer.h"

#include <algorithm>
#include <string>

namespace warplint::project {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }
bool isWordLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || isDigit(letter) || letter == '_' ||
         letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

class Lexer {
public:
  explicit Lexer(std::string_view text) : text_(text) {}

  LexedText run() {
    LexedText result;
    result.code.reserve(text_.size() / 4);
    std::vector<Token>* tokens = &result.code;
    bool startsLine = true;
    while (at_ < text_.size()) {
      const char letter = text_[at_];
      if (isLineEnd(letter)) {
        startsLine = true;
        tokens = &result.code;
        ++at_;
      } else if (static_cast<unsigned char>(letter) <= ' ') {
        ++at_;
      } else if (letter == '#' && startsLine) {
        tokens = &result.directives.emplace_back(Directive{{}, result.code.size()}).tokens;
        startsLine = false;
        ++at_;
      } else if (!skipSplice() && !skipComment()) {
        const bool namesHeader = letter == '<' && tokens != &result.code && tokens->size() == 1 &&
                                 tokens->front().name == hashName("include");
        tokens->push_back(next(namesHeader));
        startsLine = false;
      }
    }
    return result;
  }

private:
  [[nodiscard]] char peek(std::size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  void skipPast(std::string_view end) {
    const std::size_t found = text_.find(end, at_);
    at_ = found == std::string_view::npos ? text_.size() : found + end.size();
  }

  /// A backslash that joins two lines.
  bool skipSplice() {
    if (peek(0) != '\\') return false;
    std::size_t length = 1;
    while (peek(length) == ' ' || peek(length) == '\t') ++length;
    if (!isLineEnd(peek(length))) return false;
    at_ += length + (peek(length) == '\r' && peek(length + 1) == '\n' ? 2 : 1);
    return true;
  }

  bool skipComment() {
    if (peek(0) != '/' || (peek(1) != '/' && peek(1) != '*')) return false;
    at_ += 2;
    if (text_[at_ - 1] == '*')
      skipPast("*/");
    else
      while (at_ < text_.size() && !isLineEnd(text_[at_]))
        if (!skipSplice()) ++at_;
    return true;
  }

  /// An unclosed literal ends with its line, as the apostrophes of prose under #if 0 require.
  void skipQuoted(char closing) {
    for (++at_; at_ < text_.size() && !isLineEnd(text_[at_]);) {
      if (skipSplice()) continue;
      const char letter = text_[at_];
      at_ = std::min(at_ + (letter == '\\' ? 2 : 1), text_.size());
      if (letter == closing) return;
    }
  }

  bool skipRawString(std::string_view prefix) {
    if (peek(0) != '"' || (prefix != "R" && prefix != "LR" && prefix != "uR" && prefix != "UR" && prefix != "u8R"))
      return false;
    constexpr std::size_t longestDelimiter = 16;
    const std::size_t length = text_.substr(at_ + 1, longestDelimiter + 1).find('(');
    if (length == std::string_view::npos) return false;
    skipPast(std::string(")").append(text_.substr(at_ + 1, length)).append("\""));
    return true;
  }

  Token next(bool namesHeader) {
    const std::size_t begin = at_;
    const char letter = peek(0);
    Token token{.begin = static_cast<std::uint32_t>(begin), .kind = Token::literal};
    if (isDigit(letter)) {
      while (isWordLetter(peek(0)) || peek(0) == '.' || (peek(0) == '\'' && isWordLetter(peek(1)))) ++at_;
    } else if (isWordLetter(letter)) {
      while (isWordLetter(peek(0))) ++at_;
      const std::string_view word = text_.substr(begin, at_ - begin);
      if (!skipRawString(word)) {
        token.kind = Token::word;
        token.name = hashName(word);
      }
    } else if (letter == '"' || letter == '\'' || namesHeader) {
      skipQuoted(namesHeader ? '>' : letter);
    } else if ((letter == ':' && peek(1) == ':') || (letter == '-' && peek(1) == '>')) {
      token.kind = letter == ':' ? Token::scope : Token::arrow;
      at_ += 2;
    } else {
      token.kind = letter;
      ++at_;
    }
    token.end = static_cast<std::uint32_t>(at_);
    return token;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

} // namespace

LexedText lex(std::string_view text) { return Lexer(text).run(); }

} // namespace warplint::project

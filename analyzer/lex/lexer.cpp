#include "lex/lexer.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <string>

namespace warplint::lex {
namespace {

namespace tok = clang::tok;

const clang::LangOptions& language() {
  static const clang::LangOptions options = [] {
    clang::LangOptions cxx;
    cxx.CPlusPlus = cxx.CPlusPlus11 = cxx.CPlusPlus14 = cxx.CPlusPlus17 = true;
    cxx.LineComment = cxx.RawStringLiterals = cxx.DollarIdents = true;
    return cxx;
  }();
  return options;
}

/// What joins two lines. Clang counts it with the token that follows.
bool isSplice(char letter) { return letter == '\\' || static_cast<unsigned char>(letter) <= ' '; }

char kindOf(const clang::Token& token, char first) {
  if (token.is(tok::raw_identifier) || static_cast<unsigned char>(first) >= 0x80) return Token::word;
  // An unclosed literal ends with its line, as the apostrophes of prose under #if 0 require.
  if (token.isLiteral() || first == '"' || first == '\'') return Token::literal;
  if (token.is(tok::comment) || (token.is(tok::unknown) && first == '/')) return Token::comment;
  if (token.isOneOf(tok::coloncolon, tok::arrow)) return token.is(tok::arrow) ? Token::arrow : Token::scope;
  return token.is(tok::unknown) && token.getLength() > 1 && !isSplice(first) ? Token::literal : 0;
}

Name nameOf(std::string_view word, bool spliced) {
  if (!spliced) return hashName(word);
  std::string joined(word);
  std::erase_if(joined, isSplice);
  return hashName(joined);
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
  const std::string buffer(text); // Clang needs a null at the end.
  clang::Lexer lexer({}, language(), buffer.data(), buffer.data(), buffer.data() + buffer.size());
  lexer.SetCommentRetentionState(true);
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 4);
  bool freshLine = true;
  bool inDirective = false;
  for (clang::Token raw{}; lexer.LexFromRawLexer(raw), raw.isNot(tok::eof);) {
    freshLine |= raw.isAtStartOfLine();
    inDirective &= !raw.isAtStartOfLine();
    Token token{.end = lexer.getCurrentBufferOffset()};
    token.begin = token.end - raw.getLength();
    while (raw.needsCleaning() && token.begin + 1 < token.end && isSplice(text[token.begin])) ++token.begin;
    token.kind = kindOf(raw, text[token.begin]);
    token.startsDirective = token.kind != Token::comment && std::exchange(freshLine, false) && raw.is(tok::hash);
    token.inDirective = inDirective |= token.startsDirective;
    if (token.kind == Token::word) token.name = nameOf(spelling(token, text), raw.needsCleaning());
    if (raw.is(tok::less) && inDirective && tokens.back().name == hashName("include") &&
        tokens[tokens.size() - 2].startsDirective) {
      const std::size_t close = std::min(text.find_first_of(">\r\n", token.begin), text.size());
      token.end = static_cast<std::uint32_t>(close + (text.substr(close).starts_with('>') ? 1 : 0));
      token.kind = Token::literal;
      lexer.seek(token.end, false);
    }
    if (token.kind != 0) {
      tokens.push_back(token);
      continue;
    }
    for (const std::uint32_t end = token.end; token.begin < end; ++token.begin) {
      token.end = token.begin + 1;
      token.kind = text[token.begin];
      if (!isSplice(token.kind)) tokens.push_back(token);
    }
  }
  return tokens;
}

LexedText split(std::string_view text) {
  LexedText result{tokenize(text), {}};
  std::size_t kept = 0;
  for (const Token& token : result.code) {
    if (token.kind == Token::comment) continue;
    if (token.startsDirective)
      result.directives.push_back({{}, kept});
    else if (token.inDirective)
      result.directives.back().tokens.push_back(token);
    else
      result.code[kept++] = token;
  }
  result.code.resize(kept);
  return result;
}

} // namespace warplint::lex

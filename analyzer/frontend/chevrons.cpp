#include "frontend/chevrons.h"

#include "lex/lexer.h"

#include <algorithm>
#include <optional>
#include <span>

namespace warplint::frontend {
namespace {

using lex::Token;
using Tokens = std::span<const Token>;

/// Spares nearly all files the lexing. Backslashes count as blanks, since they continue the line of a macro.
bool hasSpacedPair(std::string_view text, char bracket) {
  for (std::size_t at = text.find(bracket); at != std::string_view::npos; at = text.find(bracket, at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n\f\v\\", at + 1);
    if (next > at + 1 && next < text.size() && text[next] == bracket) return true;
  }
  return false;
}

/// The index after the equal brackets that start at `at`.
std::size_t endOfRun(Tokens tokens, std::size_t at) {
  const char bracket = tokens[at].kind;
  while (at < tokens.size() && tokens[at].kind == bracket) ++at;
  return at;
}

/// The index after the chevrons that close the configuration which starts at `at`.
std::optional<std::size_t> closingEnd(Tokens tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size() && depth >= 0; ++at) {
    const char kind = tokens[at].kind;
    if (depth == 0 && (kind == ';' || (kind == '<' && endOfRun(tokens, at) >= at + 3))) break;
    if (depth == 0 && kind == '>') {
      const std::size_t end = endOfRun(tokens, at);
      const char next = end < tokens.size() ? tokens[end].kind : '\0';
      if (end >= at + 3 && next != Token::scope && next != ',' && next != '{') return end;
      at = end - 1;
    }
    if (kind == '(' || kind == '[' || kind == '{') ++depth;
    if (kind == ')' || kind == ']' || kind == '}') --depth;
  }
  return std::nullopt;
}

/// Moves three brackets together, to the front or the back of the blanks between them.
void join(std::string& text, Tokens three) {
  const char bracket = three.front().kind;
  std::stable_partition(text.begin() + three.front().begin, text.begin() + three.back().end,
                        [&](char letter) { return (letter == bracket) == (bracket == '<'); });
}

} // namespace

void joinChevrons(std::string& text) {
  if (!hasSpacedPair(text, '<') && (text.find("<<<") == std::string::npos || !hasSpacedPair(text, '>'))) return;
  const std::vector<Token> all = lex::tokenize(text);
  const Tokens tokens = all;
  bool afterOperator = false;
  for (std::size_t at = 0; at < tokens.size();) {
    const std::size_t end = tokens[at].kind == '<' ? endOfRun(tokens, at) : at + 1;
    if (end == at + 3 && !afterOperator) {
      join(text, tokens.subspan(at, 3));
      if (const auto closed = closingEnd(tokens, end)) join(text, tokens.subspan(*closed - 3, 3));
    }
    if (tokens[at].kind != Token::comment) afterOperator = tokens[at].name == lex::hashName("operator");
    at = end;
  }
}

} // namespace warplint::frontend

#include "policy/code_text.h"

#include "lex/lexer.h"

#include <algorithm>

namespace warplint::policy {

std::vector<std::string_view> findComments(std::string_view text) {
  std::vector<std::string_view> comments;
  for (const lex::Token& token : lex::tokenize(text))
    if (token.kind == lex::Token::comment) comments.push_back(spelling(token, text));
  return comments;
}

BareCode::BareCode(std::string_view text) {
  for (const lex::Token& token : lex::tokenize(text)) {
    if (token.kind == lex::Token::comment) continue;
    std::uint32_t at = token.begin;
    if (text[at] == '"' && bare_.ends_with('"')) {
      bare_.pop_back();
      offsets_.pop_back();
      ++at;
    }
    for (; at < token.end; ++at) {
      if (text[at] == '\r' || (token.kind != lex::Token::literal && (text[at] == '\\' || text[at] == '\n'))) continue;
      bare_ += text[at];
      offsets_.push_back(at);
    }
  }
}

std::size_t BareCode::index(std::uint32_t offset) const {
  return std::lower_bound(offsets_.begin(), offsets_.end(), offset) - offsets_.begin();
}

} // namespace warplint::policy

#include "policy/code_text.h"

#include "lex/lexer.h"
#include "model/error.h"
#include "project/files.h"
#include "snippets/snippet.h"

#include <algorithm>
#include <set>

namespace warplint::policy {

std::vector<std::string_view> findComments(std::string_view file, std::string_view text) {
  snippets::Snippets code;
  try {
    code =
        project::isDocument(file) ? snippets::snippetsOf(file, text) : snippets::Snippets{snippets::Snippet::of(text)};
  } catch (const Error&) {
    return {}; // The report lists the document as failed.
  }
  std::set<std::pair<std::uint32_t, std::uint32_t>> places;
  for (const snippets::Snippet& each : code)
    for (const lex::Token& token : lex::tokenize(each.text))
      if (token.kind == lex::Token::comment) places.insert(each.originOf(token.begin, token.end));
  std::vector<std::string_view> comments;
  comments.reserve(places.size());
  for (const auto& [begin, end] : places) comments.push_back(text.substr(begin, end - begin));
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

#include "checks/edits/scanned_file.h"

#include <algorithm>
#include <utility>

namespace warplint::checks {

ScannedFile::ScannedFile(std::string path, const SourceText& source)
    : path(std::move(path)), source(source), tokens(lex::tokenize(source.text())) {
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::comment; });
}

std::string_view ScannedFile::text(std::size_t token) const {
  return token < tokens.size()
             ? std::string_view(source.text()).substr(tokens[token].begin, tokens[token].end - tokens[token].begin)
             : "";
}

std::string_view ScannedFile::text(const Location& range) const {
  const std::string_view all = source.text();
  return all.substr(std::min<std::size_t>(range.begin, all.size()), range.end - range.begin);
}

bool ScannedFile::isName(std::size_t token) const { return token < tokens.size() && tokens[token].kind == Token::word; }

std::size_t ScannedFile::tokenAt(std::uint32_t offset) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(tokens, offset, {}, &Token::begin) - tokens.begin());
}

std::optional<std::size_t> ScannedFile::partnerOfParenthesis(std::size_t token) const {
  const bool forward = text(token) == "(";
  if (!forward && text(token) != ")") return std::nullopt;
  int depth = 0;
  for (; token < tokens.size(); token = forward ? token + 1 : token - 1) {
    if (text(token) == "(") ++depth;
    if (text(token) == ")") --depth;
    if (depth == 0) return token;
  }
  return std::nullopt;
}

std::uint32_t ScannedFile::lineStart(std::uint32_t offset) const {
  return source.lineStart(source.position(offset).line);
}

std::uint32_t ScannedFile::lineStop(std::uint32_t offset) const {
  return static_cast<std::uint32_t>(std::min(source.text().find_first_of("\r\n", offset), source.text().size()));
}

std::string_view ScannedFile::indentation(std::uint32_t offset) const {
  const std::string_view line = std::string_view(source.text()).substr(lineStart(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string ScannedFile::indentStep() const {
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (text(i - 1) != "{" || tokens[i].inDirective || !startsLine(tokens[i].begin)) continue;
    if (indentation(tokens[i - 1].begin).empty() && !indentation(tokens[i].begin).empty())
      return std::string(indentation(tokens[i].begin));
  }
  return "    ";
}

bool ScannedFile::bracesOnOwnLine() const {
  if (bracesOnOwnLine_) return *bracesOnOwnLine_;
  int votes = 0;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const auto open = text(i) == "{" && !tokens[i].inDirective ? partnerOfParenthesis(i - 1) : std::nullopt;
    const std::string_view keyword = open ? text(*open - 1) : "";
    if (keyword == "if" || keyword == "for" || keyword == "while") votes += startsLine(tokens[i].begin) ? 1 : -1;
  }
  return bracesOnOwnLine_.emplace(votes > 0);
}

} // namespace warplint::checks

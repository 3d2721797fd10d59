#include "checks/edits/scanned_file.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace warplint::checks {
namespace {

bool isWordByte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

/// The length of a backslash and the line break after it; 0 if there is none here.
std::size_t spliceAt(std::string_view text, std::size_t at) {
  if (text[at] != '\\') return 0;
  // Compilers allow blanks in between.
  const std::size_t end = std::min(text.find_first_not_of(" \t", at + 1), text.size());
  const std::string_view rest = text.substr(end);
  if (!rest.starts_with('\n') && !rest.starts_with('\r')) return 0;
  return end - at + (rest.starts_with("\r\n") ? 2 : 1);
}

std::size_t endOfQuoted(std::string_view text, std::size_t at) {
  const char quote = text[at];
  if (quote == '"' && at > 0 && text[at - 1] == 'R') {
    const std::size_t open = text.find('(', at);
    const std::size_t close = open == std::string_view::npos
                                  ? open
                                  : text.find(")" + std::string(text.substr(at + 1, open - at - 1)) + "\"", open);
    if (close != std::string_view::npos) return close + (open - at) + 1;
  }
  for (++at; at < text.size() && text[at] != quote && text[at] != '\n'; ++at)
    if (text[at] == '\\') at += std::max<std::size_t>(spliceAt(text, at), 2) - 1;
  return std::min(at < text.size() && text[at] == quote ? at + 1 : at, text.size());
}

std::size_t endOfWord(std::string_view text, std::size_t at) {
  const bool number = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
  while (at < text.size() && (isWordByte(text[at]) || (number && (text[at] == '\'' || text[at] == '.')))) ++at;
  return at;
}

} // namespace

ScannedFile::ScannedFile(std::string path, const SourceText& source) : path(std::move(path)), source(source) {
  const std::string_view text = source.text();
  bool directive = false;
  bool freshLine = true;
  for (std::size_t at = 0; at < text.size();) {
    const char byte = text[at];
    const std::string_view rest = text.substr(at);
    if (byte == '\n' || byte == '\r') {
      directive = false;
      freshLine = true;
      ++at;
    } else if (byte == ' ' || byte == '\t' || byte == '\f' || spliceAt(text, at) != 0) {
      at += std::max<std::size_t>(spliceAt(text, at), 1);
    } else if (rest.starts_with("//")) {
      while (at < text.size() && text[at] != '\n' && text[at] != '\r')
        at += std::max<std::size_t>(spliceAt(text, at), 1);
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else {
      std::size_t end = isWordByte(byte) ? endOfWord(text, at) : at + 1;
      if (byte == '"' || byte == '\'') end = endOfQuoted(text, at);
      const bool starts = std::exchange(freshLine, false) && byte == '#';
      directive |= starts;
      tokens.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end), directive, starts});
      at = end;
    }
  }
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

bool ScannedFile::isName(std::size_t token) const {
  const std::string_view word = text(token);
  return !word.empty() && isWordByte(word[0]) && std::isdigit(static_cast<unsigned char>(word[0])) == 0;
}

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

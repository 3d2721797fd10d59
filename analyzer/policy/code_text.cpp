#include "policy/code_text.h"

#include <algorithm>
#include <cctype>

namespace warplint::policy {
namespace {

enum class Kind : std::uint8_t { Code, Blank, Comment, Literal };

struct Piece {
  Kind kind;
  std::size_t length;
};

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t through(std::string_view text, std::string_view closing, std::size_t from) {
  const std::size_t at = text.find(closing, from);
  return at == std::string_view::npos ? text.size() : at + closing.size();
}

/// An open quote ends with its line, as in prose under #if 0.
std::size_t quotedLength(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text.front()) return i + 1;
    if (text[i] == '\n' || text[i] == '\r') return i;
    if (text[i] == '\\') i += text.substr(i + 1).starts_with("\r\n") ? 2 : 1;
  }
  return text.size();
}

Piece wordOrRawString(std::string_view text) {
  const bool number = std::isdigit(static_cast<unsigned char>(text.front())) != 0;
  std::size_t length = 1;
  while (length < text.size() && (isWordCharacter(text[length]) || (number && text[length] == '\''))) ++length;
  const std::string_view word = text.substr(0, length);
  const bool rawPrefix = word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR";
  if (!rawPrefix || !text.substr(length).starts_with('"')) return {Kind::Code, length};
  const std::size_t open = std::min(text.find('(', length), text.size());
  const std::string closing = ')' + std::string(text.substr(length + 1, open - length - 1)) + '"';
  return {Kind::Literal, through(text, closing, open)};
}

Piece firstPiece(std::string_view text) {
  if (text.starts_with("//")) return {Kind::Comment, std::min(text.find_first_of("\r\n"), text.size())};
  if (text.starts_with("/*")) return {Kind::Comment, through(text, "*/", 2)};
  if (text.front() == '"' || text.front() == '\'') return {Kind::Literal, quotedLength(text)};
  if (isWordCharacter(text.front())) return wordOrRawString(text);
  const bool blank = std::isspace(static_cast<unsigned char>(text.front())) != 0 || text.front() == '\\';
  return {blank ? Kind::Blank : Kind::Code, 1};
}

} // namespace

std::vector<std::string_view> findComments(std::string_view text) {
  std::vector<std::string_view> comments;
  while (!text.empty()) {
    const Piece piece = firstPiece(text);
    if (piece.kind == Kind::Comment) comments.push_back(text.substr(0, piece.length));
    text.remove_prefix(piece.length);
  }
  return comments;
}

BareCode::BareCode(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const Piece piece = firstPiece(text.substr(at));
    const std::size_t end = at + piece.length;
    if (text[at] == '"' && bare_.ends_with('"')) {
      bare_.pop_back();
      offsets_.pop_back();
      ++at;
    }
    if (piece.kind == Kind::Code || piece.kind == Kind::Literal)
      for (; at < end; ++at) {
        if (text[at] == '\r') continue;
        bare_ += text[at];
        offsets_.push_back(static_cast<std::uint32_t>(at));
      }
    at = end;
  }
}

std::size_t BareCode::index(std::uint32_t offset) const {
  return std::lower_bound(offsets_.begin(), offsets_.end(), offset) - offsets_.begin();
}

} // namespace warplint::policy

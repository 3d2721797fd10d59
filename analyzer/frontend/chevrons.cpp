#include "frontend/chevrons.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>
#include <string_view>

namespace warplint::frontend {
namespace {

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Backslashes count, since they continue the line of a macro.
std::size_t skipBlanks(std::string_view text, std::size_t at) {
  while (at < text.size() && (llvm::isSpace(text[at]) || text[at] == '\\')) ++at;
  return at;
}

std::size_t after(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// The end of a literal or line comment that stops at `closer`, or at the end of its line.
std::size_t skipLine(std::string_view text, std::size_t at, char closer) {
  for (; at < text.size(); ++at) {
    if (text[at] == closer || text[at] == '\n') return at + 1;
    if (text[at] == '\\') at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return text.size();
}

/// The end of the comment, literal, word or single character at `at`.
std::size_t skipItem(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return skipLine(text, at, '\n');
  if (rest.starts_with("/*")) return after(text, "*/", at + 2);
  if (rest[0] == '"' || rest[0] == '\'') return skipLine(text, at + 1, rest[0]);
  if (!isWordCharacter(rest[0])) return at + 1;
  const bool number = llvm::isDigit(rest[0]);
  std::size_t end = at;
  while (end < text.size() && (isWordCharacter(text[end]) || (number && text[end] == '\''))) ++end;
  const std::string_view word = text.substr(at, end - at);
  const bool rawPrefix = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!rawPrefix || !text.substr(end).starts_with('"')) return end;
  const std::size_t body = after(text, "(", end);
  return after(text, std::string(")").append(text.substr(end + 1, body - end - 2)) + '"', body);
}

/// Equal angle brackets with nothing but blanks between them.
struct Run {
  std::size_t count = 0;
  std::size_t end = 0;
};

Run runAt(std::string_view text, std::size_t at) {
  Run run;
  for (const char bracket = text[at]; at < text.size() && text[at] == bracket; at = skipBlanks(text, at + 1)) {
    ++run.count;
    run.end = at + 1;
  }
  return run;
}

bool hasSpacedPair(std::string_view text, char bracket) {
  for (std::size_t at = text.find(bracket); at != std::string_view::npos; at = text.find(bracket, at + 1)) {
    const std::size_t next = skipBlanks(text, at + 1);
    if (next > at + 1 && next < text.size() && text[next] == bracket) return true;
  }
  return false;
}

/// The end of the chevrons that close the configuration which starts at `at`.
std::optional<std::size_t> closingEnd(std::string_view text, std::size_t at) {
  for (int depth = 0; at < text.size() && depth >= 0;) {
    const char c = text[at];
    if (depth == 0 && (c == ';' || text.substr(at).starts_with("<<<"))) break;
    if (depth == 0 && c == '>') {
      const Run run = runAt(text, at);
      const std::string_view next = text.substr(skipBlanks(text, run.end), 1);
      if (run.count >= 3 && next != ":" && next != "," && next != "{") return run.end;
      at = run.end;
      continue;
    }
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    at = skipItem(text, at);
  }
  return std::nullopt;
}

void joinLaunch(std::string& text, std::size_t begin, std::size_t openingEnd) {
  const auto blanks = [&](std::size_t from, std::size_t to) {
    std::string part = text.substr(from, to - from);
    std::erase(part, text[from]);
    return part;
  };
  text.replace(begin, openingEnd - begin, "<<<" + blanks(begin, openingEnd));
  const std::optional<std::size_t> end = closingEnd(text, openingEnd);
  if (!end) return;
  std::size_t first = *end;
  for (int bracket = 0; bracket < 3; ++bracket) first = text.rfind('>', first - 1);
  text.replace(first, *end - first, blanks(first, *end) + ">>>");
}

} // namespace

void joinChevrons(std::string& text) {
  if (!hasSpacedPair(text, '<') && (text.find("<<<") == std::string::npos || !hasSpacedPair(text, '>'))) return;
  bool afterOperator = false;
  for (std::size_t at = skipBlanks(text, 0); at < text.size(); at = skipBlanks(text, at)) {
    std::size_t end = skipItem(text, at);
    if (text[at] == '<') {
      const Run run = runAt(text, at);
      if (run.count == 3 && !afterOperator) joinLaunch(text, at, run.end);
      end = run.end;
    }
    if (text[at] != '/') afterOperator = text.compare(at, end - at, "operator") == 0;
    at = end;
  }
}

} // namespace warplint::frontend

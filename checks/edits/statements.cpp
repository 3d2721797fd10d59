#include "checks/edits/editor.h"

namespace warplint::checks {
namespace {

struct Statement {
  std::size_t first = 0;
  std::size_t semicolon = 0;
  std::size_t before = 0; ///< The last token of code in front of it.
  bool inBlock = true;
};

/// The colon is no part of a ?: and its label not the body of an `if` or a loop.
bool followsLabel(const ScannedFile& file, std::size_t colon) {
  std::size_t start = colon;
  while (start > 0 && !isOneOf(file.text(start - 1), {";", "{", "}", ":", "?"}) && !file.tokens[start - 1].inDirective)
    --start;
  return file.text(start - 1) != "?" && (start + 1 == colon || file.text(start) == "case");
}

std::optional<Statement> findStatement(const ScannedFile& file, const Location& range) {
  Statement found{file.tokenAt(range.begin), file.tokenAt(range.end)};
  if (found.first == 0 || file.text(found.semicolon) != ";" || file.tokens[found.first].begin != range.begin)
    return std::nullopt;
  if (file.tokens[found.first].inDirective) return std::nullopt;
  found.before = found.first - 1;
  // With an #else in between, what comes before it in the text does not come before it in the code.
  int depth = 0;
  bool skipping = false;
  for (; found.before > 0 && (file.tokens[found.before].inDirective || skipping); --found.before) {
    const std::string_view directive = file.tokens[found.before].startsDirective ? file.text(found.before + 1) : "";
    if (directive == "endif" && skipping) ++depth;
    if (directive.starts_with("el")) skipping = true;
    if (directive.starts_with("if") && skipping && depth-- == 0) {
      skipping = false;
      depth = 0;
    }
  }
  const std::string_view previous = file.text(found.before);
  if (previous == ";" || previous == "{" || previous == "}") return found;
  if (previous == ":") return followsLabel(file, found.before) ? std::optional(found) : std::nullopt;
  const auto open = file.partnerOfParenthesis(found.before);
  const std::string_view keyword = open ? file.text(*open - 1) : previous;
  found.inBlock = false;
  const bool controls = keyword == "if" || keyword == "for" || keyword == "while" || keyword == "constexpr" ||
                        keyword == "else" || keyword == "do";
  return controls && found.before + 1 == found.first ? std::optional(found) : std::nullopt;
}

/// Where a new line can follow the token: after its comment. Nothing if more code follows on its line.
std::optional<std::uint32_t> endOfLineAfter(const ScannedFile& file, std::size_t token) {
  const std::uint32_t stop = file.lineStop(file.tokens[token].end);
  if (token + 1 < file.tokens.size() && file.tokens[token + 1].begin < stop) return std::nullopt;
  const std::string_view rest = file.text({file.path, file.tokens[token].end, stop});
  const std::size_t comment = rest.rfind("/*");
  const bool open = comment != std::string_view::npos && rest.find("*/", comment + 2) == std::string_view::npos;
  const std::size_t last = rest.find_last_not_of(" \t");
  return open || (last != std::string_view::npos && rest[last] == '\\') ? std::nullopt : std::optional(stop);
}

/// Puts the statement in braces, together with a new one before or after it.
Edits withBraces(const ScannedFile& file, const Statement& statement, const std::string& before,
                 const std::string& after) {
  const std::uint32_t begin = file.tokens[statement.first].begin;
  const auto lineEnd = endOfLineAfter(file, statement.semicolon);
  const auto headEnd = endOfLineAfter(file, statement.before);
  if (!lineEnd || !headEnd || !file.startsLine(begin))
    return {{file.at(begin), "{ " + (before.empty() ? "" : before + " ")},
            {file.at(file.tokens[statement.semicolon].end), (after.empty() ? "" : " " + after) + " }"}};

  const std::string newline = file.newline(begin);
  const std::string inner(file.indentation(begin));
  const std::string outer(
      file.indentation(file.tokens[file.partnerOfParenthesis(statement.before).value_or(statement.before)].begin));
  const bool ownLine = file.bracesOnOwnLine();
  Edits edits{ownLine ? Edit{file.at(*headEnd), newline + outer + "{"}
                      : Edit{file.at(file.tokens[statement.before].end), " {"}};
  if (!before.empty()) edits.push_back({file.at(begin), before + newline + inner});
  const std::string added = after.empty() ? "" : newline + inner + after;
  const std::size_t next = statement.semicolon + 1;
  const bool elseFollows =
      !ownLine && file.text(next) == "else" && file.lineStart(file.tokens[next].begin) == *lineEnd + newline.size();
  if (!elseFollows || !added.empty())
    edits.push_back({file.at(*lineEnd), elseFollows ? added : added + newline + outer + "}"});
  if (elseFollows) edits.push_back({file.at(file.tokens[next].begin), "} "});
  return edits;
}

/// Indents the lines of a statement after its first.
Edits indented(const ScannedFile& file, const Statement& statement, const std::string& step) {
  Edits edits;
  for (std::size_t i = statement.first + 1; i <= statement.semicolon; ++i)
    if (file.startsLine(file.tokens[i].begin) && !file.tokens[i].inDirective)
      edits.push_back({file.at(file.tokens[i].begin), step});
  return edits;
}

} // namespace

const ScannedFile* Editor::file(const std::string& path) {
  const auto [entry, added] = files_.try_emplace(path);
  if (const SourceText* source = added && !path.empty() ? sources_.find(path) : nullptr)
    entry->second.emplace(path, *source);
  std::optional<ScannedFile>& scanned = entry->second;
  return scanned ? &*scanned : nullptr;
}

std::string Editor::text(const Location& range) {
  const ScannedFile* scanned = file(range.file);
  return scanned != nullptr ? std::string(scanned->text(range)) : "";
}

std::string Editor::operand(const Location& range) {
  const ScannedFile* scanned = file(range.file);
  const bool single = scanned != nullptr && scanned->tokenAt(range.begin) + 1 == scanned->tokenAt(range.end);
  return single ? text(range) : "(" + text(range) + ")";
}

bool Editor::standsInBlock(const Location& range) {
  const ScannedFile* scanned = file(range.file);
  const auto statement = scanned != nullptr ? findStatement(*scanned, range) : std::nullopt;
  return statement && statement->inBlock;
}

Location Editor::statementAround(const Location& range) {
  const ScannedFile* scanned = file(range.file);
  if (scanned == nullptr) return {};
  // A call stands alone, or as the one argument of a check.
  std::size_t first = scanned->tokenAt(range.begin);
  std::size_t after = scanned->tokenAt(range.end);
  if (scanned->text(first - 1) == "(" && scanned->text(after) == ")" && scanned->isName(first - 2)) {
    first -= 2;
    ++after;
  }
  return after <= scanned->tokens.size() && first < after
             ? Location{range.file, scanned->tokens[first].begin, scanned->tokens[after - 1].end}
             : Location{};
}

Location Editor::withGuard(const Location& statement) {
  const ScannedFile* scanned = file(statement.file);
  const std::size_t first = scanned != nullptr ? scanned->tokenAt(statement.begin) - 6 : 0;
  if (scanned == nullptr || scanned->text(first) != "if" ||
      scanned->text(scanned->tokenAt(statement.end) + 1) == "else")
    return statement;
  const Location whole{statement.file, scanned->tokens[first].begin, statement.end};
  const bool guards = scanned->text(first + 3) == ">" && scanned->text(first + 4) == "0";
  return guards && !scanned->startsLine(statement.begin) && standsInBlock(whole) ? whole : statement;
}

std::optional<Edits> Editor::insertAfter(const Location& range, const std::string& statement, bool mayAddBraces) {
  const ScannedFile* scanned = file(range.file);
  const auto found = scanned != nullptr ? findStatement(*scanned, range) : std::nullopt;
  if (!found || (!found->inBlock && !mayAddBraces)) return std::nullopt;
  if (!found->inBlock) return withBraces(*scanned, *found, "", statement);
  const auto lineEnd = endOfLineAfter(*scanned, found->semicolon);
  if (!lineEnd || !scanned->startsLine(range.begin))
    return Edits{{scanned->at(scanned->tokens[found->semicolon].end), " " + statement}};
  return Edits{{scanned->at(*lineEnd),
                scanned->newline(range.begin) + std::string(scanned->indentation(range.begin)) + statement}};
}

std::optional<Edits> Editor::enclose(const Location& range, const std::string& test, const std::string& before,
                                     const std::string& after) {
  const ScannedFile* scanned = file(range.file);
  const auto found = scanned != nullptr ? findStatement(*scanned, range) : std::nullopt;
  if (!found) return std::nullopt;
  const auto lineEnd = endOfLineAfter(*scanned, found->semicolon);
  const bool ownLines = lineEnd && scanned->startsLine(range.begin);
  const std::string step = ownLines && !test.empty() ? scanned->indentStep() : "";
  const std::string line =
      ownLines ? scanned->newline(range.begin) + std::string(scanned->indentation(range.begin)) : " ";
  std::string head = before.empty() ? "" : before + line + step;
  std::string tail = after.empty() ? "" : line + step + after;
  if (!test.empty()) {
    head = "if (" + test + ")" + (scanned->bracesOnOwnLine() ? line : " ") + "{" + line + step + head;
    tail += line + "}";
  }
  Edits edits = step.empty() ? Edits{} : indented(*scanned, *found, step);
  edits.insert(edits.begin(), {scanned->at(range.begin), head});
  edits.push_back({scanned->at(ownLines ? *lineEnd : scanned->tokens[found->semicolon].end), tail});
  if (found->inBlock) return edits;
  Edits braces = withBraces(*scanned, *found, "", "");
  braces.insert(braces.begin() + 1, edits.begin(), edits.end());
  return braces;
}

std::optional<Edits> Editor::insertBefore(const Location& range, const std::string& statement) {
  const ScannedFile* scanned = file(range.file);
  if (scanned == nullptr) return std::nullopt;
  const bool brace = scanned->text(range) == "}";
  const auto found = brace ? std::nullopt : findStatement(*scanned, range);
  if (!brace && !found) return std::nullopt;
  if (found && !found->inBlock) return withBraces(*scanned, *found, statement, "");
  if (!scanned->startsLine(range.begin)) return Edits{{scanned->at(range.begin), statement + " "}};
  const std::string indentation = std::string(scanned->indentation(range.begin)) + (brace ? scanned->indentStep() : "");
  return Edits{{scanned->at(scanned->lineStart(range.begin)), indentation + statement + scanned->newline(range.begin)}};
}

} // namespace warplint::checks

// Makes what people paste into something that a parser can place: statements get a function around them.
#include "lex/lexer.h"
#include "snippets/snippet.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

namespace warplint::snippets {
namespace {

using lex::Token;
using Tokens = std::span<const Token>;

bool isAny(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.name == lex::hashName(word); });
}

/// The length of the first statement or declaration; 0 if its brackets do not match.
std::size_t lengthOfFirst(Tokens tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const char kind = tokens[i].kind;
    depth += kind == '{' || kind == '(' ? 1 : kind == '}' || kind == ')' ? -1 : 0;
    const bool goesOn = i + 1 < tokens.size() && tokens[i + 1].kind == ';';
    if (depth < 0) return 0;
    if (depth == 0 && (kind == ';' || (kind == '}' && !goesOn))) return i + 1;
  }
  return depth == 0 ? tokens.size() : 0;
}

bool belongsOutside(Tokens tokens) {
  const Tokens head(tokens.begin(), std::ranges::find_if(tokens, [](const Token& each) {
                      return each.kind == '(' || each.kind == '=' || each.kind == '{';
                    }));
  if (std::ranges::any_of(head, [](const Token& each) {
        return isAny(each, {"__global__", "__device__", "__constant__", "__managed__", "template", "namespace"});
      }))
    return true;
  const bool hasBody = std::ranges::count(tokens, '{', &Token::kind) != 0;
  if (!hasBody || head.empty() || head.size() == tokens.size()) return false;
  if (isAny(head.front(), {"struct", "class", "extern"})) return true;
  return tokens[head.size()].kind == '(' && tokens.back().kind == '}' &&
         !isAny(head.front(), {"if", "else", "for", "while", "switch", "catch"});
}

struct Change {
  std::uint32_t dropped = 0;
  std::string added;
};
constexpr const char* kClosing = "; }";
using Changes = std::multimap<std::uint32_t, Change>;

/// How many tokens spell the dots at the start; 0 if there are none.
std::size_t dotsAt(Tokens tokens, std::string_view text) {
  if (spelling(tokens.front(), text) == "…") return 1;
  return tokens.size() > 2 && std::ranges::count(tokens.first(3), '.', &Token::kind) == 3 ? 3 : 0;
}

/// Takes the dots out of `tokens`, where they stand for statements or for a part of a launch.
void replaceDots(std::vector<Token>& tokens, std::string_view text, Changes& changes) {
  std::vector<Token> kept;
  bool inLaunch = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Tokens rest = Tokens(tokens).subspan(i);
    const char before = kept.empty() ? ';' : kept.back().kind;
    const bool opens = rest.size() > 2 && std::ranges::count(rest.first(3), '<', &Token::kind) == 3;
    inLaunch = opens || (inLaunch && before != ';');
    // In T{}... they expand a pack.
    const bool forStatements = before == ';' || before == '{' || (before == '}' && kept.back().end < rest[0].begin);
    const std::size_t dots = dotsAt(rest, text);
    if (dots == 0 || !(forStatements || (inLaunch && (before == '(' || before == ',' || before == '<')))) {
      kept.push_back(tokens[i]);
      continue;
    }
    std::string added = forStatements ? "not_shown();" : "not_shown";
    // At the start of the chevrons they stand for the grid and the block, and before a stream for the shared bytes too.
    if (before == '<') added += dots < rest.size() && rest[dots].kind == ',' ? ", not_shown, not_shown" : ", not_shown";
    changes.emplace(rest[0].begin, Change{rest[dots - 1].end - rest[0].begin, std::move(added)});
    if (forStatements) kept.push_back({rest[0].begin, rest[dots - 1].end, 0, ';'});
    i += dots - 1;
  }
  tokens = std::move(kept);
}

void wrapStatements(Tokens tokens, std::string_view text, Changes& changes) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs;
  for (bool open = false; !tokens.empty();) {
    const Tokens first = tokens.first(lengthOfFirst(tokens));
    if (first.empty()) return;
    tokens = tokens.subspan(first.size());
    const bool isStatement = !belongsOutside(first);
    // A header cannot be included within a function.
    const bool parted =
        open && text.substr(runs.back().second, first.front().begin - runs.back().second).find("#include") != text.npos;
    if (isStatement && (!open || parted)) runs.emplace_back(first.front().begin, 0);
    if (isStatement) runs.back().second = first.back().end;
    open = isStatement;
  }
  for (const auto& [begin, end] : runs) {
    if (!looksLikeCuda(text.substr(begin, end - begin))) continue;
    changes.emplace_hint(changes.lower_bound(begin), begin, Change{0, fmt::format("void fragment_at_{}() {{ ", begin)});
    changes.emplace(end, Change{0, kClosing});
  }
}

bool saysDots(const Token& token, std::string_view text) {
  const std::string_view comment = token.kind == Token::comment ? spelling(token, text) : "";
  return comment.substr(std::min(comment.find_first_not_of("/* \t"), comment.size())).starts_with("...");
}

} // namespace

Snippet completed(const Snippet& fragment) {
  std::vector<Token> tokens = lex::tokenize(fragment.text);
  Snippet whole{fragment.name};
  whole.elided = std::ranges::any_of(tokens, [&](const Token& each) { return saysDots(each, fragment.text); });
  std::erase_if(tokens, [](const Token& each) { return each.kind == Token::comment || each.inDirective; });
  Changes changes;
  replaceDots(tokens, fragment.text, changes);
  whole.elided |= std::ranges::any_of(changes, [](const auto& each) { return each.second.added.ends_with(';'); });
  wrapStatements(tokens, fragment.text, changes);
  std::size_t at = 0;
  for (const auto& [offset, change] : changes) {
    whole.append(fragment, at, offset);
    if (change.added.starts_with("void ")) whole.wrapped.emplace_back(whole.text.size(), 0);
    if (change.added == kClosing) whole.wrapped.back().second = whole.text.size();
    whole.insert(change.added, fragment.originOf(offset, offset).first);
    at = offset + change.dropped;
  }
  whole.append(fragment, at);
  return whole;
}

} // namespace warplint::snippets

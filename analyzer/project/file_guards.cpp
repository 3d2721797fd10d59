#include "project/file_guards.h"

#include <algorithm>
#include <array>
#include <span>

namespace warplint::project {
namespace {

using lex::hashName;
using lex::Token;
using Tokens = std::span<const Token>;

bool isAny(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.name == hashName(word); });
}

bool isProjectMacro(std::string_view name) {
  return !name.starts_with('_') &&
         std::ranges::none_of(std::array{"HIP", "ROCM", "WIN32", "MUSA", "SYCL", "CUDA_VERSION", "CUDART_VERSION"},
                              [&](const char* part) { return name.find(part) != std::string_view::npos; });
}

/// The macros that a test names plainly or, with `negated`, under a `!`.
void addMacros(Tokens test, bool negated, std::string_view text, std::vector<std::string>& macros) {
  negated ^= isAny(test[0], {"ifndef", "elifndef"});
  bool underNot = false;
  for (std::size_t i = 1; i < test.size(); ++i) {
    if (test[i].kind == '!') underNot = i + 1 < test.size() && test[i + 1].kind != '=';
    if (test[i].kind == '&' || test[i].kind == '|') underNot = false;
    // One side of an `or` is enough.
    if (test[i].kind == '|' && !negated && !macros.empty()) return;
    const std::string_view name = spelling(test[i], text);
    if (test[i].kind != Token::word || name == "defined" || underNot != negated || !isProjectMacro(name)) continue;
    const bool atLeast =
        i + 3 < test.size() && (test[i + 1].kind == '=' || test[i + 1].kind == '>') && test[i + 2].kind == '=';
    std::erase(macros, name);
    macros.emplace_back(name);
    if (atLeast && test[i + 3].kind == Token::literal) macros.back().append("=").append(spelling(test[i + 3], text));
  }
}

} // namespace

std::vector<Enclosure> enclosuresOfAllCode(const lex::LexedText& lexed) {
  const auto opensBody = [](const Token& first, const Token& second) {
    return first.kind == ')' && second.kind == '{';
  };
  const std::vector<Token>& code = lexed.code;
  const auto first = static_cast<std::size_t>(std::ranges::adjacent_find(code, opensBody) - code.begin());
  std::size_t last = first;
  for (std::size_t i = first; i + 1 < code.size(); ++i)
    if (opensBody(code[i], code[i + 1])) last = i;

  std::vector<Enclosure> found;
  std::vector<std::pair<Enclosure, bool>> open;
  for (std::size_t i = 0; i < lexed.directives.size(); ++i) {
    const auto& [tokens, position] = lexed.directives[i];
    if (tokens.empty()) continue;
    if (isAny(tokens[0], {"if", "ifdef", "ifndef"})) {
      const Tokens next = i + 1 < lexed.directives.size() ? Tokens(lexed.directives[i + 1].tokens) : Tokens();
      const bool includeGuard =
          next.size() > 1 && isAny(next[0], {"define"}) && std::ranges::count(tokens, next[1].name, &Token::name) != 0;
      open.emplace_back(Enclosure{tokens}, position <= first && !includeGuard);
    } else if (!open.empty() && isAny(tokens[0], {"elif", "elifdef", "elifndef", "else"})) {
      open.back().first.push_back(tokens);
    } else if (!open.empty() && isAny(tokens[0], {"endif"})) {
      if (open.back().second && position > last + 1) found.push_back(std::move(open.back().first));
      open.pop_back();
    }
  }
  return found;
}

std::vector<std::string> macrosThatSelect(const Enclosure& enclosure, std::uint32_t offset, std::string_view text) {
  std::vector<std::string> macros;
  for (std::size_t i = 0; i < enclosure.size() && enclosure[i][0].begin < offset; ++i)
    addMacros(enclosure[i], i + 1 < enclosure.size() && enclosure[i + 1][0].begin < offset, text, macros);
  return macros;
}

} // namespace warplint::project

// The cells of a Jupyter notebook: %%cuda and %%writefile, and what its Markdown and its Python hold.
#include "lex/lexer.h"
#include "model/error.h"
#include "project/files.h"
#include "snippets/snippet.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace warplint::snippets {
namespace {

struct Cell {
  std::string_view type;
  Snippet source;
};

/// The JSON library keeps no offsets, so the valid text is walked by its tokens.
std::vector<Cell> cellsOf(const Snippet& document) {
  std::vector<Cell> cells;
  std::vector<std::string_view> keys; // One for each open bracket.
  const std::vector<lex::Token> tokens = lex::tokenize(document.text);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const lex::Token& token = tokens[i];
    const std::string_view word = spelling(token, document.text);
    if (token.kind == '{' || token.kind == '[') keys.emplace_back();
    if ((token.kind == '}' || token.kind == ']') && !keys.empty()) keys.pop_back();
    if (tokens[i + 1].kind == ':' && !keys.empty()) keys.back() = word;
    if (keys.size() < 3 || keys[0] != R"("cells")" || tokens[i + 1].kind == ':') continue;
    if (token.kind == '{' && keys.size() == 3) cells.emplace_back();
    if (!word.starts_with('"') || cells.empty()) continue;
    if (keys[2] == R"("cell_type")") cells.back().type = word;
    for (std::size_t at = token.begin + 1; keys[2] == R"("source")" && at + 1 < token.end;) {
      const std::size_t plain = at + std::min(word.substr(at - token.begin).find('\\'), token.end - 1 - at);
      cells.back().source.append(document, at, plain);
      at = plain + 1 < token.end ? unescape(document, plain, cells.back().source) : plain;
    }
  }
  return cells;
}

/// False unless the cell starts with a magic, which takes all of it.
bool takeMagic(const Snippet& cell, Snippets& found) {
  const std::size_t start = std::min(cell.text.find_first_not_of(" \t\r\n"), cell.text.size());
  if (cell.text.compare(start, 2, "%%") != 0) return false;
  const std::size_t body = std::min(cell.text.find('\n', start), cell.text.size());
  std::istringstream line(cell.text.substr(start, body - start));
  std::string magic;
  line >> magic;
  const bool writes = magic == "%%writefile" || magic == "%%file";
  Snippet code;
  bool appends = false;
  bool writesPython = false;
  for (std::string word; line >> word;) {
    std::erase_if(word, [](char letter) { return letter == '"' || letter == '\''; });
    appends |= writes && (word == "-a" || word == "--append");
    writesPython |= writes && word.ends_with(".py");
    if (project::kindOf(word) != project::FileKind::Other) code.name = word.substr(word.find_last_of("/=") + 1);
  }
  if (writesPython || magic == "%%time" || magic == "%%capture") return false;
  if (writes ? code.name.empty() : magic != "%%cu" && !magic.starts_with("%%cuda")) return true;
  const auto earlier = std::ranges::find(found.rbegin(), found.rend(), code.name, &Snippet::name);
  (appends && earlier != found.rend() ? *earlier : found.emplace_back(std::move(code))).append(cell, body);
  return true;
}

} // namespace

Snippets inNotebook(const Snippet& document) {
  if (!nlohmann::json::accept(document.text)) throw Error("the notebook is not valid JSON");
  Snippets found;
  Snippet python;
  for (const auto& [type, source] : cellsOf(document)) {
    if (type == R"("markdown")") std::ranges::move(inMarkdown(source), std::back_inserter(found));
    if (type != R"("code")" || source.text.empty() || takeMagic(source, found)) continue;
    python.append(source);
    python.insert("\n", source.origins.back());
  }
  // Notebooks import a helper that calls load_inline.
  std::ranges::move(inPython(python, true), std::back_inserter(found));
  return found;
}

} // namespace warplint::snippets

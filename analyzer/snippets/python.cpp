// The strings that Python code gives to PyTorch's load_inline. Nothing is run: names are followed to the literals that
// were last assigned to them.
#include "snippets/snippet.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <span>

namespace warplint::snippets {
namespace {

struct Token {
  enum class Kind : std::uint8_t { Word, String, Mark, LineEnd };

  Kind kind = Kind::Mark;
  std::string_view text; ///< Of a string: what its quotes enclose.
  std::size_t begin = 0;
  std::size_t depth = 0; ///< The brackets around it.
  bool raw = false;
  bool formatted = false;

  bool operator==(std::string_view other) const { return kind != Kind::String && text == other; }
};

using Tokens = std::span<const Token>;

bool isWordPart(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// From the opening quote at `at`, which is left behind the closing one.
Token readString(std::string_view text, std::size_t& at, std::string_view prefix) {
  const std::string triple(3, text[at]);
  const std::string_view quote = text.substr(at, text.substr(at).starts_with(triple) ? 3 : 1);
  const std::size_t begin = at += quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote) && (quote.size() == 3 || text[at] != '\n'))
    at += text[at] != '\\' ? 1 : text.substr(at + 1).starts_with("\r\n") ? 3 : 2;
  const Token token{.kind = Token::Kind::String,
                    .text = text.substr(begin, at - begin),
                    .begin = begin,
                    .raw = prefix.find_first_of("rR") != prefix.npos,
                    .formatted = prefix.find_first_of("fF") != prefix.npos};
  at += quote.size();
  return token;
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    while (at < text.size() && isWordPart(text[at])) ++at;
    const std::string_view word = text.substr(begin, at - begin);
    const char letter = at < text.size() ? text[at] : '\n';
    if ((letter == '"' || letter == '\'') && word.find_first_not_of("rRfFbBuU") == word.npos) {
      tokens.push_back(readString(text, at, word));
      tokens.back().depth = depth;
    } else if (!word.empty()) {
      tokens.push_back({Token::Kind::Word, word, begin, depth});
    } else if (letter == '#') {
      at = text.find_first_of("\r\n", at);
    } else if (letter == '\\') {
      at += text.substr(at + 1).starts_with("\r\n") ? 3 : 2;
    } else if (++at; letter == '\n' || letter == '\r' || letter == ';') {
      if (depth == 0) tokens.push_back({Token::Kind::LineEnd});
    } else if (letter != ' ' && letter != '\t') {
      if (depth > 0 && (letter == ')' || letter == ']' || letter == '}')) --depth;
      tokens.push_back({Token::Kind::Mark, text.substr(begin, 1), begin, depth});
      if (letter == '(' || letter == '[' || letter == '{') ++depth;
    }
  }
  tokens.push_back({Token::Kind::LineEnd});
  return tokens;
}

class Reader {
public:
  explicit Reader(const Snippet& document) : document_(document), tokens_(tokenize(document.text)) {}

  Snippets run() && {
    for (std::size_t i = 0, line = 0; i + 1 < tokens_.size(); ++i) {
      if (tokens_[i].kind == Token::Kind::LineEnd) line = i + 1;
      if (tokens_[i] == "load_inline" && tokens_[i + 1] == "(") take(valueOf(cudaSources(i + 2)));
      if (tokens_[i] == "=" && tokens_[i].depth == 0 && tokens_[line].kind == Token::Kind::Word) assign(line, i);
    }
    // The call often stands in a helper, which takes the code as a parameter.
    for (auto value = assigned_.rbegin(); value != assigned_.rend(); ++value)
      if (std::ranges::any_of(*value, [&](std::size_t each) { return !taken_.contains(each) && isCode(each); }))
        take(*value);
    return std::move(found_);
  }

private:
  /// The string tokens that it is made of. kBreak parts the items of a list.
  using Value = std::vector<std::size_t>;
  static constexpr std::size_t kBreak = ~std::size_t{0};
  static constexpr std::size_t kMostParts = 4096;

  [[nodiscard]] bool isCode(std::size_t part) const { return part != kBreak && looksLikeCuda(tokens_[part].text); }

  void assign(std::size_t line, std::size_t equals) {
    const Token& before = tokens_[equals - 1];
    if (tokens_[equals + 1] == "=" || (before.kind == Token::Kind::Mark && before != "+" && before != "]")) return;
    const Tokens rest = Tokens(tokens_).subspan(equals + 1);
    const Value added = valueOf({rest.begin(), std::ranges::find(rest, Token::Kind::LineEnd, &Token::kind)});
    Value& value = names_[tokens_[tokens_[line + 1] == "." && line + 2 < equals ? line + 2 : line].text];
    if (before != "+") value.clear();
    if (value.size() < kMostParts) value.insert(value.end(), added.begin(), added.end());
    if (std::ranges::any_of(added, [&](std::size_t each) { return isCode(each); })) assigned_.push_back(value);
  }

  /// The third argument of the call whose first is at `at`, or the one of that name.
  [[nodiscard]] Tokens cudaSources(std::size_t at) const {
    const std::size_t depth = tokens_[at - 1].depth + 1;
    for (std::size_t position = 0; at + 1 < tokens_.size() && tokens_[at].depth >= depth; ++position) {
      const std::size_t begin = at;
      while (tokens_[at].depth > depth || (tokens_[at].depth == depth && tokens_[at] != ",")) ++at;
      const Tokens argument = Tokens(tokens_).subspan(begin, at - begin);
      const bool named = argument.size() > 1 && argument[1] == "=";
      if (named ? argument[0] == "cuda_sources" : position == 2) return argument.subspan(named ? 2 : 0);
      if (tokens_[at] == ",") ++at;
    }
    return {};
  }

  [[nodiscard]] Value valueOf(Tokens expression) {
    Value value;
    for (std::size_t i = 0; i < expression.size() && value.size() < kMostParts; ++i) {
      const Token& token = expression[i];
      const Token& next = i + 1 < expression.size() ? expression[i + 1] : tokens_.back();
      if (token.kind == Token::Kind::String) value.push_back(&token - tokens_.data());
      if (token == ",") value.push_back(kBreak);
      if (token.kind != Token::Kind::Word) continue;
      if (const auto known = names_.find(token.text); known != names_.end() && next != "(")
        value.insert(value.end(), known->second.begin(), known->second.end());
      if (token == "format") formatted_.insert(value.begin(), value.end());
      // What other functions are given, such as the name of a file, is not what they return.
      if (next == "(" && token != "dedent" && token != "join")
        for (i += 2; i < expression.size() && expression[i].depth > token.depth;) ++i;
    }
    return value;
  }

  /// A field of a format becomes a name that nothing declares, so its value is not known.
  void appendString(std::size_t part, Snippet& code) const {
    const Token& token = tokens_[part];
    const bool formatted = token.formatted || formatted_.contains(part);
    const std::string_view text = std::string_view(document_.text).substr(0, token.begin + token.text.size());
    for (std::size_t at = token.begin; at < text.size();) {
      if (text[at] == '\\' && !token.raw) {
        at = unescape(document_, at, code);
      } else if (formatted && text[at] == '{' && !text.substr(at).starts_with("{{")) {
        const std::size_t end = std::min(text.find('}', at), text.size());
        std::string name(text.substr(at, end - at));
        std::ranges::replace_if(name, std::not_fn(isWordPart), '_');
        code.insert(name, document_.origins[at]);
        at = end + 1;
      } else {
        code.append(document_, at, at + 1);
        at += formatted && (text.substr(at).starts_with("{{") || text.substr(at).starts_with("}}")) ? 2 : 1;
      }
    }
  }

  void take(const Value& value) {
    const auto first = std::ranges::find_if(value, [&](std::size_t each) { return isCode(each); });
    if (first == value.end() || !values_.insert(value).second) return;
    taken_.insert(value.begin(), value.end());
    Snippet& code = found_.emplace_back();
    // load_inline puts these first.
    code.insert("#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n",
                document_.origins[tokens_[*first].begin]);
    for (const std::size_t part : value)
      part == kBreak ? code.insert("\n", code.origins.back()) : appendString(part, code);
  }

  const Snippet& document_;
  std::vector<Token> tokens_;
  std::map<std::string_view, Value> names_;
  std::vector<Value> assigned_; ///< Those that hold CUDA.
  std::set<std::size_t> formatted_;
  std::set<std::size_t> taken_;
  std::set<Value> values_; ///< Those that were taken.
  Snippets found_;
};

} // namespace

Snippets inPython(const Snippet& document, bool always) {
  return always || document.text.find("load_inline") != std::string::npos ? Reader(document).run() : Snippets();
}

} // namespace warplint::snippets

#include "project/outline.h"

#include <algorithm>

namespace warplint::project {
namespace {

using Kind = Declaration::Kind;
constexpr std::size_t none = Declaration::unnamed;

void blankRepeatedBraces(LexedText& lexed, std::string_view text) {
  struct Branch {
    std::size_t begin = 0;
    long depthBefore = 0;
    bool surplus = false; ///< It is disabled, or an earlier branch has already changed the depth.
  };
  std::vector<Branch> open;
  long depth = 0;
  std::size_t counted = 0;
  for (const Directive& directive : lexed.directives) {
    if (directive.tokens.empty()) continue;
    for (; counted < directive.position; ++counted)
      depth += lexed.code[counted].kind == '{' ? 1 : lexed.code[counted].kind == '}' ? -1 : 0;
    const std::string_view word = spelling(directive.tokens.front(), text);
    if (word.starts_with("if")) {
      open.push_back({counted, depth,
                      word == "if" && spelling(directive.tokens.back(), text) == "0" && directive.tokens.size() == 2});
    } else if (!open.empty() && (word.starts_with("el") || word == "endif")) {
      Branch& branch = open.back();
      const bool unbalanced = depth != branch.depthBefore;
      if (unbalanced && branch.surplus) {
        for (Token& token : std::span(lexed.code).subspan(branch.begin, counted - branch.begin))
          if (token.kind == '{' || token.kind == '}') token.kind = ' ';
        depth = branch.depthBefore;
      }
      branch = {counted, depth, unbalanced && !branch.surplus};
      if (word == "endif") open.pop_back();
    }
  }
}

/// Words that take parentheses without naming a function.
bool isSpecifier(Name name) {
  switch (name) {
  case hashName("__attribute__"):
  case hashName("__declspec"):
  case hashName("__launch_bounds__"):
  case hashName("__cluster_dims__"):
  case hashName("__block_size__"):
  case hashName("__maxnreg__"):
  case hashName("__align__"):
  case hashName("alignas"):
  case hashName("decltype"):
  case hashName("noexcept"):
  case hashName("requires"):
  case hashName("sizeof"):
  case hashName("throw"):
  case hashName("void"): return true;
  default: return false;
  }
}

/// What has been read of a declaration. Positions index the tokens of the file.
struct Head {
  std::size_t begin = 0;
  std::size_t function = none;
  std::size_t type = none; ///< The name of the class that it opens.
  std::size_t variable = none;
  bool opensNamespace = false;
  bool opensClass = false;
  bool isOperator = false;
  bool pastName = false; ///< In base classes, member initializers or a trailing return type.
  bool initializesMembers = false;
};

class Outliner {
public:
  Outliner(std::span<const Token> tokens, std::string_view text) : tokens_(tokens), text_(text) {}

  std::vector<Declaration> run() {
    while (at_ < tokens_.size()) {
      switch (tokens_[at_].kind) {
      case ';': finishStatement(); break;
      case '}':
        finishStatement();
        if (!classes_.empty()) classes_.pop_back();
        break;
      case '{': readBrace(); break;
      case '(': at_ = pastGroup(at_, '(', ')'); break;
      case Token::word: readWord(); break;
      default: readMark();
      }
    }
    if (head_.begin < tokens_.size()) finish(Kind::Other, none, at_);
    return std::move(found_);
  }

private:
  [[nodiscard]] char kindAt(std::size_t index) const { return index < tokens_.size() ? tokens_[index].kind : '\0'; }

  /// Parentheses and angles give up at a semicolon outside braces, so that one stray mark costs one statement.
  [[nodiscard]] std::size_t pastGroup(std::size_t index, char opening, char closing) const {
    for (long depth = 0, braces = 0; index < tokens_.size(); ++index) {
      const char kind = tokens_[index].kind;
      braces += kind == '{' ? 1 : kind == '}' ? -1 : 0;
      if (opening != '{' && ((kind == ';' && braces == 0) || braces < 0 || (opening == '<' && kind == '{'))) break;
      if (opening == '<' && kind == '(') index = pastGroup(index, '(', ')') - 1;
      depth += kind == opening ? 1 : kind == closing ? -1 : 0;
      if (depth == 0) return index + 1;
    }
    return index;
  }

  [[nodiscard]] bool looksLikeMacro(std::size_t index) const {
    return std::ranges::none_of(spelling(tokens_[index], text_), [](char c) { return c >= 'a' && c <= 'z'; });
  }

  void readWord() {
    const std::size_t word = at_++;
    const Name name = tokens_[word].name;
    if (name == hashName("operator")) {
      head_.isOperator = head_.pastName = true;
      head_.function = word;
      while (at_ < tokens_.size() && std::string_view("(;{}").find(kindAt(at_)) == std::string_view::npos) ++at_;
      return;
    }
    if (head_.variable != none) return;
    if (kindAt(at_) == '<') at_ = pastGroup(at_, '<', '>');
    if (name == hashName("namespace") || (name == hashName("extern") && kindAt(at_ + 1) == '{')) {
      head_.opensNamespace = true;
    } else if (head_.pastName || isSpecifier(name) || name == hashName("final")) {
      return;
    } else if (name == hashName("class") || name == hashName("struct") || name == hashName("union")) {
      head_.opensClass = true;
      head_.function = none;
    } else if (kindAt(at_) != '(') {
      if (head_.opensClass) head_.type = word;
    } else if (!head_.opensClass || head_.type != none) {
      if (head_.function == none || looksLikeMacro(head_.function) || !looksLikeMacro(word)) head_.function = word;
    }
  }

  void readMark() {
    const char kind = tokens_[at_].kind;
    const bool labelsAccess =
        kind == ':' && at_ > 0 &&
        (tokens_[at_ - 1].name == hashName("public") || tokens_[at_ - 1].name == hashName("private") ||
         tokens_[at_ - 1].name == hashName("protected"));
    if (labelsAccess) return finishStatement();
    if (kind == ':' || kind == Token::arrow) head_.pastName = true;
    if (kind == ':' && head_.function != none) head_.initializesMembers = true;
    if (head_.variable == none && at_ > head_.begin &&
        (kind == '=' || (kind == '[' && kindAt(at_ - 1) == Token::word && kindAt(at_ + 1) != '[' && !head_.pastName)))
      head_.variable = at_ - 1;
    ++at_;
  }

  void readBrace() {
    const std::size_t brace = at_;
    const bool hasFunction = head_.function != none;
    if (head_.opensNamespace || (head_.opensClass && !hasFunction && head_.variable == none)) {
      ++at_;
      classes_.push_back(head_.type == none ? 0 : tokens_[head_.type].name);
      return finish(Kind::Class, head_.type, brace);
    }
    at_ = pastGroup(brace, '{', '}');
    if (head_.initializesMembers && (kindAt(brace - 1) == Token::word || kindAt(brace - 1) == '>')) return;
    if (head_.variable != none) return finish(Kind::Variable, head_.variable, brace);
    finish(hasFunction ? Kind::Function : Kind::Other, head_.function, brace);
  }

  void finishStatement() {
    ++at_;
    if (head_.function == none) return finish(Kind::Other, none, at_);
    const bool instantiates = tokens_[head_.begin].name == hashName("template") && kindAt(head_.begin + 1) != '<';
    finish(instantiates ? Kind::Instantiation : Kind::Prototype, head_.function, at_);
  }

  [[nodiscard]] Name ownerOf(std::size_t function) const {
    if (function < head_.begin + 2 || kindAt(function - 1) != Token::scope)
      return classes_.empty() ? 0 : classes_.back();
    std::size_t index = function - 2;
    for (long depth = 0; index > head_.begin && (depth > 0 || kindAt(index) == '>'); --index)
      depth += kindAt(index) == '>' ? 1 : kindAt(index) == '<' ? -1 : 0;
    return tokens_[index].name;
  }

  void finish(Kind kind, std::size_t nameAt, std::size_t bodyAt) {
    Declaration declaration{kind, tokens_.subspan(head_.begin, at_ - head_.begin), none, bodyAt - head_.begin};
    if (nameAt != none) {
      declaration.nameAt = nameAt - head_.begin;
      declaration.name = head_.isOperator ? ownerOf(nameAt) : tokens_[nameAt].name;
    }
    found_.push_back(declaration);
    head_ = {.begin = at_};
  }

  std::span<const Token> tokens_;
  std::string_view text_;
  std::size_t at_ = 0;
  Head head_;
  std::vector<Name> classes_; ///< One for each open scope; 0 for a namespace.
  std::vector<Declaration> found_;
};

} // namespace

std::vector<Declaration> outline(LexedText& lexed, std::string_view text) {
  blankRepeatedBraces(lexed, text);
  return Outliner(lexed.code, text).run();
}

} // namespace warplint::project

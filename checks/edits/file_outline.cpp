#include "checks/edits/file_outline.h"

#include "lex/lexer.h"

namespace warplint::checks {
namespace {

/// Pairs brackets as words are added.
class Nesting {
public:
  std::vector<std::size_t> open;

  void add(std::vector<Word>& words, const lex::Token& token, std::string_view text, std::uint32_t branch) {
    const std::string_view spelled = lex::spelling(token, text);
    if (!words.empty() && words.back().end() == token.begin && words.back().text.size() == 1 && spelled.size() == 1)
      if (const std::string_view both = text.substr(token.begin - 1, 2);
          isOneOf(both, {"==", "!=", "<=", ">=", "&&", "||", "##", "++", "--",
                         "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^="})) {
        words.back().text = both;
        return;
      }
    Word word{.text = spelled, .offset = token.begin, .branch = branch, .isName = token.kind == lex::Token::word};
    if (isOneOf(spelled, {")", "]", "}"}) && !open.empty()) {
      word.partner = -(words[open.back()].partner = static_cast<std::int32_t>(words.size() - open.back()));
      open.pop_back();
    }
    if (!open.empty()) word.parent = static_cast<std::uint32_t>(words.size() - open.back());
    if (isOneOf(spelled, {"(", "[", "{"})) open.push_back(words.size());
    words.push_back(word);
  }
};

/// `#ifndef X` and `#if !defined(X)` give the same.
std::pair<std::string, bool> testOf(Words directive) {
  const std::string_view keyword = directive[0].text;
  if (keyword.ends_with("def")) return {"defined " + std::string(textAt(directive, 1)), !keyword.ends_with("ndef")};
  Words test = withoutParentheses(directive.subspan(1));
  const bool compound = findOutside(test, "&&") < test.size() || findOutside(test, "||") < test.size();
  const bool negated = !compound && textAt(test, 0) == "!";
  if (negated) test = withoutParentheses(test.subspan(1));
  if (!compound && textAt(test, 0) == "defined")
    return {"defined " + std::string(textAt(withoutParentheses(test.subspan(1)), 0)), !negated};
  std::string text;
  for (const Word& word : test) text.append(text.empty() ? "" : " ").append(word.text);
  return {text, !negated};
}

bool isAttribute(std::string_view name) {
  return (name.starts_with("__") && name.ends_with("__")) ||
         isOneOf(name, {"__declspec", "alignas", "decltype", "noexcept", "throw", "static_assert"});
}

} // namespace

class FileOutline::Reader {
public:
  Reader(FileOutline& outline, std::string_view text) : outline_(outline), text_(text), lexed_(lex::split(text)) {}

  void run() {
    std::size_t position = 0;
    const auto addCode = [&](std::size_t end) {
      for (; position < end; ++position) nesting_.add(outline_.code, lexed_.code[position], text_, branch());
    };
    for (const lex::Directive& directive : lexed_.directives) {
      addCode(directive.position);
      std::vector<Word>& words = outline_.directives_.emplace_back();
      Nesting own;
      for (const lex::Token& token : directive.tokens) own.add(words, token, text_, branch());
      if (!words.empty()) read(words, &directive);
    }
    addCode(lexed_.code.size());
  }

private:
  struct Group {
    std::uint32_t branch = 0;
    Tests failed;                  ///< Those around it, and those of its earlier branches.
    std::vector<std::size_t> open; ///< Each branch starts from the same brackets.
  };

  [[nodiscard]] std::uint32_t branch() const { return groups_.empty() ? 0 : groups_.back().branch; }

  /// It stands before all code, and the next line defines what it tests, with no value that code could use.
  [[nodiscard]] bool isIncludeGuard(const lex::Directive* directive, const std::string& test) const {
    if (directive->position != 0 || !groups_.empty() || directive == &lexed_.directives.back()) return false;
    const std::vector<lex::Token>& next = directive[1].tokens;
    return next.size() >= 2 && lex::spelling(next[0], text_) == "define" &&
           test == "defined " + std::string(lex::spelling(next[1], text_)) &&
           (next.size() == 2 || (next.size() == 3 && lex::spelling(next[2], text_) == "1"));
  }

  void enterBranch(Words words, const lex::Directive* directive) {
    const bool first = words[0].text.starts_with("if");
    const auto [test, holds] = words[0] == "else" ? std::pair(std::string(), true) : testOf(words);
    const bool counts = !test.empty() && !(first && !holds && isIncludeGuard(directive, test));
    if (first) groups_.push_back({0, outline_.branches[branch()], nesting_.open});
    if (groups_.empty()) return;
    Group& group = groups_.back();
    nesting_.open = group.open;
    group.branch = static_cast<std::uint32_t>(outline_.branches.size());
    outline_.branches.push_back(group.failed);
    if (!counts) return;
    outline_.branches.back()[test] = holds;
    group.failed[test] = !holds;
  }

  void define(Words words) {
    TextDefinition macro{words[0] == "define" ? TextDefinition::Kind::Macro : TextDefinition::Kind::Undefined,
                         words[1].offset, branch()};
    macro.takesArguments = textAt(words, 2) == "(" && words[2].offset == words[1].end();
    if (macro.takesArguments) macro.parameters = split(inside(words, 2));
    macro.whole = macro.body = words.subspan(macro.takesArguments ? skip(words, 2) : 2);
    const Tests& tests = outline_.branches[branch()];
    const auto own = tests.find("defined " + std::string(words[1].text));
    macro.overridable = own != tests.end() && !own->second;
    outline_.definitions.emplace(words[1].text, std::move(macro));
  }

  void read(Words words, const lex::Directive* directive) {
    const std::string_view keyword = words[0].text;
    const std::string_view subject = textAt(words, 1);
    if (keyword.starts_with("if") || keyword.starts_with("el")) enterBranch(words, directive);
    if (keyword == "endif" && !groups_.empty()) groups_.pop_back();
    if (isOneOf(keyword, {"define", "undef"}) && !subject.empty()) define(words);
    if (keyword == "include" && subject.size() > 2)
      outline_.inclusions.push_back(
          {subject.substr(1, subject.size() - 2), words[0].offset, branch(), !nesting_.open.empty()});
    if (keyword == "pragma" && isOneOf(subject, {"omp", "acc"}))
      outline_.parallelStatements.push_back(outline_.code.size());
  }

  FileOutline& outline_;
  std::string_view text_;
  lex::LexedText lexed_;
  Nesting nesting_;
  std::vector<Group> groups_;
};

FileOutline::FileOutline(std::string_view text) {
  Reader(*this, text).run();
  findDefinitions(code, "");
}

std::size_t FileOutline::addFunction(Words rest, const std::string& space) {
  std::size_t open = 0;
  for (; open < rest.size() && !isOneOf(rest[open].text, {";", "{", "="}); open = skip(rest, open)) {
    if (rest[open] == "template" && textAt(rest, open + 1) == "<") open = findOutside(rest, ">", open);
    if (textAt(rest, open) == "operator") open = findOutside(rest, "(", open) - 1;
    // A macro in front of the declaration is followed by more names, and then other parentheses.
    if (open != 0 && textAt(rest, open) == "(" && !isAttribute(rest[open - 1].text) &&
        !(open == 1 && textAt(rest, skip(rest, open)) != "{" && textAt(rest, skip(rest, open)) != ";"))
      break;
  }
  if (textAt(rest, open) != "(") return 0;
  std::size_t end = skip(rest, open);
  const auto initializes = [&] { return rest[end - 1].isName && findOutside(rest.first(end), ":", open) < end; };
  while (end < rest.size() && rest[end] != ";" && (rest[end] != "{" || initializes())) end = skip(rest, end);
  std::size_t name = open - 1;
  while (rest[open - 1] == ">" && name > 0 && rest[name + 1] != "<") --name;
  definitions.emplace(rest[name].text, TextDefinition{.kind = TextDefinition::Kind::Function,
                                                      .offset = rest[name].offset,
                                                      .branch = rest[name].branch,
                                                      .whole = rest.first(skip(rest, end)),
                                                      .body = inside(rest, end),
                                                      .parameters = split(inside(rest, open)),
                                                      .space = space,
                                                      .takesArguments = true,
                                                      .hasBody = textAt(rest, end) == "{",
                                                      .isMember = textAt(rest, name - 1) == "::"});
  return skip(rest, end);
}

void FileOutline::findDefinitions(Words scope, const std::string& space) {
  constexpr std::size_t kLongestSpace = 400; // Bounds the recursion.
  while (!scope.empty()) {
    std::size_t brace = 0;
    while (brace < scope.size() && !isOneOf(scope[brace].text, {";", "{"})) brace = skip(scope, brace);
    const Words head = scope.first(brace);
    const std::size_t keyword = findOutside(head, "namespace");
    const bool linkage = head.size() >= 2 && head[head.size() - 2] == "extern";
    std::size_t end = 0;
    if (textAt(scope, brace) == "{" && (keyword < head.size() || linkage)) {
      std::string inner = space;
      for (std::size_t i = keyword + 1; i < head.size() && textAt(head, keyword - 1) != "inline"; ++i)
        if (head[i].isName) inner.append(head[i].text) += "::";
      if (inner.size() < kLongestSpace) findDefinitions(inside(scope, brace), inner);
      end = skip(scope, brace);
    } else if (end = addFunction(scope, space); end == 0) {
      const Words whole = scope.first(end = std::min(findOutside(scope, ";") + 1, scope.size()));
      const bool enumerates = mentions(head, "enum");
      for (std::size_t i = 0; i < whole.size(); i = enumerates ? i + 1 : skip(whole, i))
        if (whole[i].isName && textAt(whole, i - 1) != "=" &&
            isOneOf(textAt(whole, i + 1), {"=", ";", "[", "{", "}", ",", ":"}))
          definitions.emplace(whole[i].text,
                              TextDefinition{.offset = whole[i].offset, .branch = whole[i].branch, .whole = whole});
    }
    scope = scope.subspan(end);
  }
}

std::size_t FileOutline::wordAt(std::uint32_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(code, offset, {}, &Word::end) - code.begin());
}

Words FileOutline::between(std::uint32_t begin, std::uint32_t end) const {
  const std::size_t first = wordAt(begin);
  return Words(code).subspan(first, std::max(wordAt(end), first) - first);
}

const Tests& FileOutline::testsAt(std::uint32_t offset) const {
  const std::size_t index = wordAt(offset);
  return branches[index < code.size() ? code[index].branch : 0];
}

} // namespace warplint::checks

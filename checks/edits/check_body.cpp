#include "checks/edits/check_body.h"

#include <cctype>
#include <utility>

namespace warplint::checks {
namespace {

using Kind = TextDefinition::Kind;

constexpr unsigned kDeepest = 6;

/// What an expression is, given that the call succeeded.
enum class Value : std::uint8_t { Inert, Effect, Status, Success, Failed, Succeeded };

struct Bound {
  Value value = Value::Inert;
  bool isCall = false; ///< Each mention makes the call again.
};

/// One definition that is being read.
struct Frame {
  VisibleText::Found found;
  std::map<std::string_view, Bound> names;
  bool expands = true; ///< Its text becomes part of the function that uses the check.
  unsigned depth = 0;
  unsigned calls = 0; ///< Evaluations of a status that is a call.
};

std::string_view headerOf(std::string_view name) {
  if (isOneOf(name,
              {"printf", "fprintf", "stderr", "stdout", "puts", "fputs", "fflush", "snprintf", "sprintf", "perror"}))
    return "stdio";
  if (isOneOf(name, {"cerr", "cout", "endl"})) return "iostream";
  if (isOneOf(name, {"runtime_error", "logic_error", "invalid_argument"})) return "stdexcept";
  if (isOneOf(name, {"stringstream", "ostringstream"})) return "sstream";
  return name == "assert" ? "assert" : isOneOf(name, {"string", "to_string"}) ? "string" : "";
}

bool isKeyword(std::string_view name) {
  return name.starts_with("__") || name.starts_with("EXIT_") ||
         isOneOf(name, {"if",     "else",   "do",    "while",   "for",  "switch",      "case", "default", "sizeof",
                        "const",  "static", "auto",  "int",     "char", "bool",        "void", "long",    "unsigned",
                        "size_t", "true",   "false", "nullptr", "NULL", "static_cast", "std"});
}

class Judge {
public:
  Judge(const VisibleText& text, const RuntimeNames& names, StatusKind kind)
      : text_(text), names_(names), kind_(kind) {}

  std::optional<CheckBody> run(std::string_view name, bool wraps) && {
    body_.wraps = wraps;
    Frame outer;
    const std::vector<Bound> status{{Value::Status, true}};
    const bool only = call(outer, name, wraps ? status : std::vector<Bound>{}, true);
    return only && tests_ && readsError_ != wraps ? std::optional(std::move(body_)) : std::nullopt;
  }

private:
  [[nodiscard]] bool isSuccess(std::string_view name) const {
    return kind_ == StatusKind::Driver ? name == "CUDA_SUCCESS" : names_.meaningOf(name) == "Success";
  }

  /// `declaration` ends with the name of a variable, and `head` may declare its type as a template's parameter.
  bool holdsStatus(Words declaration, Words head) {
    return std::ranges::any_of(declaration.first(declaration.size() - 1), [&](const Word& word) {
      const bool own =
          kind_ == StatusKind::Driver ? word == "CUresult" : isOneOf(names_.meaningOf(word.text), {"Error_t", "Error"});
      body_.aboutGpu |= own;
      return own || isOneOf(word.text, {"auto", "int"}) ||
             (word.isName && textAt(head, 0) == "template" && mentions(head.first(findOutside(head, ">")), word.text));
    });
  }

  Value combine(Frame& frame, const std::vector<Words>& parts, Value decisive) {
    Value result = Value::Inert;
    for (const Words part : parts) {
      const Value value = evaluate(frame, part);
      // Behind a test that may fail, a call might not be made.
      if (value == Value::Effect || (part.data() != parts[0].data() && hasCall(frame, part))) return Value::Effect;
      if (value == decisive) result = value;
    }
    return result;
  }

  static bool hasCall(const Frame& frame, Words words) {
    return std::ranges::any_of(words, [&](const Word& word) {
      const auto bound = frame.names.find(word.text);
      return bound != frame.names.end() && bound->second.isCall;
    });
  }

  static Value compare(Value left, Value right, bool equal) {
    if (left == Value::Effect || right == Value::Effect) return Value::Effect;
    if (std::min(left, right) != Value::Status || std::max(left, right) != Value::Success) return Value::Inert;
    return equal ? Value::Succeeded : Value::Failed;
  }

  Value evaluateWord(Frame& frame, const Word& word) {
    if (const auto bound = frame.names.find(word.text); bound != frame.names.end()) {
      frame.calls += bound->second.isCall ? 1 : 0;
      return bound->second.value;
    }
    body_.aboutGpu |= isSuccess(word.text);
    if (word == "0" || isSuccess(word.text)) return Value::Success;
    if (word.isName) noteName(frame, word.text, false);
    return Value::Inert;
  }

  Value evaluateCall(Frame& frame, std::string_view name, Words arguments) {
    const std::string_view meaning = names_.meaningOf(name);
    if (isOneOf(meaning, {"GetLastError", "PeekAtLastError"})) {
      ++frame.calls;
      body_.resets |= meaning == "GetLastError";
      body_.aboutGpu = true;
      readsError_ = true;
      return Value::Status;
    }
    const bool hint = name == "__builtin_expect" || name.ends_with("LIKELY") || name.ends_with("likely");
    if (arguments.empty() || (!hint && !meaning.starts_with("GetError") && !meaning.starts_with("Error")))
      return Value::Effect;
    const Value value = evaluate(frame, split(arguments)[0]);
    return meaning.starts_with("Get") && value != Value::Effect ? Value::Inert : value;
  }

  Value evaluate(Frame& frame, Words words) {
    words = withoutParentheses(words);
    if (words.empty() || (words.size() == 2 && words[0] == "#")) return Value::Inert;
    if (const auto parts = split(words, "||"); parts.size() > 1) return combine(frame, parts, Value::Succeeded);
    if (const auto parts = split(words, "&&"); parts.size() > 1) return combine(frame, parts, Value::Failed);
    for (const std::string_view sign : {"==", "!="})
      if (const auto parts = split(words, sign); parts.size() == 2) {
        const Value left = evaluate(frame, parts[0]);
        return compare(left, evaluate(frame, parts[1]), sign == "==");
      }
    if (words[0] == "!") {
      const Value value = evaluate(frame, words.subspan(1));
      if (value == Value::Status || value == Value::Failed) return Value::Succeeded;
      return value == Value::Succeeded ? Value::Failed : value;
    }
    if (words.size() == 1) return evaluateWord(frame, words[0]);
    if (words[0] == "::") return evaluate(frame, words.subspan(1));
    const std::size_t open = findOutside(words, "(");
    if (open == 0 && skip(words, 0) < words.size() && !hasCall(frame, inside(words, 0)))
      return evaluate(frame, words.subspan(skip(words, 0))); // A cast.
    if (open < words.size() && skip(words, open) == words.size()) {
      if (words[0] == "static_cast") return evaluate(frame, words.subspan(open));
      if (open == 1) return evaluateCall(frame, words[0].text, inside(words, 1));
    }
    const bool texts = std::ranges::all_of(words, [&](const Word& word) {
      return word.text.starts_with('"') || word == "#" || word == "::" || (word.isName && !hasCall(frame, {&word, 1}));
    });
    return texts ? Value::Inert : Value::Effect;
  }

  /// A name that the definition does not declare itself.
  void noteName(const Frame& frame, std::string_view name, bool isCalled) {
    if (isKeyword(name) || !names_.meaningOf(name).empty() || name.starts_with("cuGetError")) return;
    if (isOneOf(name, {"exit", "_exit", "_Exit", "abort", "terminate", "assert"})) body_.exits = true;
    const std::string_view header = headerOf(name);
    if (!header.empty() && frame.expands) body_.headers.insert(header);
    if (!header.empty() || isOneOf(name, {"exit", "abort"})) return;
    const std::vector<VisibleText::Found> all = text_.find(name);
    if (all.empty() || std::ranges::none_of(all, [](const auto& each) { return each.definition->hasBody; })) {
      body_.throws |= isCalled;
      body_.unproved |= frame.expands || !all.empty();
      body_.usesLocals |=
          frame.expands && all.empty() && !isCalled && std::islower(static_cast<unsigned char>(name.front())) != 0;
    }
    for (const VisibleText::Found& each : all) {
      const bool macro = each.definition->kind == Kind::Macro;
      if (frame.expands && each.definition->kind == Kind::Function) body_.functions.insert(name);
      if (frame.depth >= kDeepest || !followed_.insert(each.definition).second) continue;
      Frame inner{.found = each, .expands = frame.expands && macro, .depth = frame.depth + 1};
      for (const Words parameter : each.definition->parameters)
        if (!parameter.empty()) inner.names[nameOf(parameter)] = {};
      readFailure(inner, each.definition->body);
    }
  }

  /// Anything may happen after a failure. What matters is where control goes, and what the text needs.
  void readFailure(Frame& frame, Words words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string_view name = words[i].text;
      const std::string_view before = textAt(words, i - 1);
      const std::string_view next = textAt(words, i + 1);
      if (!words[i].isName || isOneOf(before, {"#", "##", ".", "->"}) || isOneOf(next, {"::", "##"})) continue;
      const auto bound = frame.names.find(name);
      const bool declared = i > 0 && (words[i - 1].isName || before == "*" || before == "&") &&
                            !isOneOf(before, {"return", "throw", "else", "goto"}) && !frame.names.contains(before) &&
                            isOneOf(next, {"=", ";", "[", "(", "{"}) && headerOf(name).empty();
      if (name == "throw") {
        body_.throws = true;
      } else if (isOneOf(name, {"return", "goto", "break", "continue"})) {
        const auto value = frame.names.find(next);
        body_.returns |= frame.expands;
        body_.usesLocals |= frame.expands && name != "return";
        body_.returnsOther |= frame.expands && (value == frame.names.end() || value->second.value != Value::Status);
      } else if (bound != frame.names.end()) {
        frame.calls += bound->second.isCall ? 1 : 0;
      } else if (declared) {
        frame.names[name] = {};
      } else if (names_.meaningOf(name) == "GetLastError") {
        body_.resets = true;
      } else {
        noteName(frame, name, next == "(" || before == "::");
      }
    }
  }

  void noteTest(const Frame& frame, const Word& at) {
    tests_ |= frame.found.reach == nullptr || text_.isActive(*frame.found.reach, at.offset);
  }

  /// `rest` follows the statement in its block. Returns false if the check does more.
  bool readIf(Frame& frame, Words words, Words& rest) {
    const Value test = evaluate(frame, inside(words, 1));
    const std::size_t begin = skip(words, 1);
    const std::size_t end = endOfStatement(words, begin);
    Words then = words.subspan(begin, end - begin);
    Words otherwise = words.subspan(std::min(end + 1, words.size()));
    if (test == Value::Succeeded) {
      const std::string_view first = textAt(then, textAt(then, 0) == "{" ? 1 : 0);
      if (otherwise.empty() && first == (frame.expands ? "break" : "return")) {
        then = {};
        otherwise = std::exchange(rest, {});
      }
      std::swap(then, otherwise);
    } else if (test != Value::Failed && test != Value::Status) {
      return false;
    }
    noteTest(frame, words[0]);
    readFailure(frame, then);
    return readBlock(frame, otherwise, true);
  }

  bool readDeclaration(Frame& frame, Words target, Words initial, bool scoped) {
    const Value value = evaluate(frame, initial);
    const bool declares = target.size() > 1;
    // Without braces around it, a second use in the same block would declare the name again.
    if (value == Value::Effect || target.empty() || (declares ? !scoped : !frame.names.contains(target[0].text)) ||
        (declares && !target[target.size() - 2].isName && !isOneOf(target[target.size() - 2].text, {"*", "&"})) ||
        target[0] == "*" || (value == Value::Status && declares && !holdsStatus(target, {})))
      return false;
    frame.names[target.back().text] = {value};
    return true;
  }

  bool readSimple(Frame& frame, Words words, bool scoped) {
    if (words.empty()) return true;
    if (words[0] == "return")
      return frame.found.definition->kind == Kind::Function && evaluate(frame, words.subspan(1)) != Value::Effect;
    if (const std::size_t sign = findOutside(words, "="); sign < words.size())
      return readDeclaration(frame, words.first(sign), words.subspan(sign + 1), scoped);
    words = withoutParentheses(words);
    const std::size_t open = std::min(findOutside(words, "("), findOutside(words, "{"));
    if (open > 1 && words[open - 2].isName)
      return readDeclaration(frame, words.first(open), inside(words, open), scoped);
    if (open == 0 || frame.names.contains(words[0].text)) return evaluate(frame, words) != Value::Effect;
    std::vector<Bound> arguments;
    for (const Words argument : split(inside(words, open))) {
      const unsigned calls = frame.calls;
      const Value value = evaluate(frame, argument);
      arguments.push_back({value, frame.calls != calls});
    }
    // What is streamed into an assertion is evaluated when that fails.
    const Words streamed = words.subspan(skip(words, open));
    readFailure(frame, streamed);
    return (streamed.empty() || streamed[0] == "<") &&
           call(frame, words[open - 1].text, arguments, open == 1 && frame.expands);
  }

  bool readBlock(Frame& frame, Words rest, bool scoped) {
    while (!rest.empty()) {
      const std::size_t end = endOfStatement(rest, 0);
      const Words words = rest.first(end);
      rest = rest.subspan(end);
      bool only = false;
      if (words[0] == "{") {
        only = readBlock(frame, inside(words, 0), true);
      } else if (words[0] == "do") {
        const std::size_t loop = endOfStatement(words, 1);
        only = isOneOf(textAt(words, loop + 2), {"0", "false"}) && readBlock(frame, words.subspan(1, loop - 1), true);
      } else if (words[0] == "if") {
        only = readIf(frame, words, rest);
      } else {
        only = readSimple(frame, words.back() == ";" ? words.first(end - 1) : words, scoped);
      }
      if (!only) return false;
    }
    return true;
  }

  static std::string_view nameOf(Words parameter) {
    parameter = parameter.first(findOutside(parameter, "="));
    const auto name = std::find_if(parameter.rbegin(), parameter.rend(), [](const Word& word) { return word.isName; });
    return name != parameter.rend() ? name->text : "__VA_ARGS__";
  }

  /// The assertions and checks of PyTorch, glog and the C library, whose headers are not the project's.
  bool callForeign(const Frame& frame, std::string_view name, const std::vector<Bound>& arguments) {
    const Value first = arguments.empty() ? Value::Inert : arguments[0].value;
    if (name == "assert") return first != Value::Effect && !arguments.empty() && !arguments[0].isCall;
    const bool wraps = isOneOf(name, {"C10_CUDA_CHECK", "AT_CUDA_CHECK", "THCudaCheck"}) && first == Value::Status;
    const bool asserts = isOneOf(name, {"TORCH_CHECK", "TORCH_INTERNAL_ASSERT", "AT_ASSERTM", "CHECK"});
    const bool compares =
        name == "CHECK_EQ" && arguments.size() == 2 && compare(first, arguments[1].value, true) == Value::Succeeded;
    const bool reads = name == "C10_CUDA_KERNEL_LAUNCH_CHECK";
    if (kind_ != StatusKind::Runtime || (!wraps && !compares && !reads && !(asserts && first == Value::Succeeded)))
      return false;
    (name.starts_with("CHECK") ? body_.exits : body_.throws) = true;
    body_.aboutGpu |= wraps || reads;
    body_.resets |= reads;
    readsError_ |= reads;
    body_.unproved |= frame.expands;
    if (frame.found.definition != nullptr) noteTest(frame, frame.found.definition->whole.front());
    tests_ |= frame.found.definition == nullptr;
    return true;
  }

  /// Nothing if it is an overload for other arguments.
  std::optional<bool> readDefinition(const Frame& caller, VisibleText::Found found,
                                     const std::vector<Bound>& arguments) {
    const TextDefinition& definition = *found.definition;
    const bool macro = definition.kind == Kind::Macro;
    Frame frame{.found = found, .expands = caller.expands && macro, .depth = caller.depth + 1};
    unsigned calls = 0;
    for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
      const Words parameter = definition.parameters[i].first(findOutside(definition.parameters[i], "="));
      Bound given = i < arguments.size() ? arguments[i] : Bound{};
      if (!macro && given.value == Value::Effect) return false;
      if (!macro && given.value == Value::Status && (parameter.empty() || !holdsStatus(parameter, definition.whole)))
        return std::nullopt;
      given.isCall &= macro;
      calls += given.isCall ? 1 : 0;
      frame.names[nameOf(parameter)] = given;
    }
    const bool forwards = macro && !definition.takesArguments && definition.body.size() == 1 && !arguments.empty();
    if (forwards) return call(frame, definition.body[0].text, arguments, frame.expands);
    if (definition.parameters.empty() && !arguments.empty()) return std::nullopt;
    const Words head = definition.whole.first(findOutside(definition.whole, "{"));
    if (!macro && (mentions(head, "__global__") || (mentions(head, "__device__") && !mentions(head, "__host__"))))
      return std::nullopt;
    // It may read the last error in the place of a call that it was not given.
    return readBlock(frame, definition.body, !macro) && (frame.calls == calls || (calls == 0 && frame.calls == 1));
  }

  bool call(const Frame& caller, std::string_view name, const std::vector<Bound>& arguments, bool byPlainName) {
    std::vector<VisibleText::Found> all = text_.find(name);
    std::erase_if(all, [](const auto& each) {
      const Kind kind = each.definition->kind;
      return (kind != Kind::Macro && kind != Kind::Function) || !canCoincide(each.tests(), {});
    });
    if (all.empty()) return callForeign(caller, name, arguments);
    if (caller.depth >= kDeepest) return false;
    if (byPlainName && all[0].definition->kind == Kind::Function) body_.functions.insert(name);
    std::erase_if(all, [](const auto& each) { return !each.definition->hasBody || each.definition->isMember; });
    if (all.empty() && (caller.depth > 0 || mentions(text_.own().code, name))) all = findElsewhere(name);
    bool fits = false;
    for (const VisibleText::Found& each : all) {
      const std::optional<bool> only = readDefinition(caller, each, arguments);
      if (only == false) return false;
      fits |= only.has_value();
    }
    return fits;
  }

  /// Of a function that is only declared here. It may not be linked with this file.
  std::vector<VisibleText::Found> findElsewhere(std::string_view name) {
    body_.unproved = true;
    std::vector<VisibleText::Found> all;
    for (const std::string& file : text_.outlines.index.definers(std::string(name))) {
      const VisibleText::Reach& reach = elsewhere_.emplace_back(VisibleText::Reach{file, &text_.outlines.of(file)});
      for (auto [each, last] = reach.outline->definitions.equal_range(name); each != last; ++each)
        if (each->second.kind == Kind::Function && each->second.hasBody) all.push_back({&each->second, &reach});
    }
    return all;
  }

  const VisibleText& text_;
  const RuntimeNames& names_;
  StatusKind kind_;
  CheckBody body_;
  bool tests_ = false;
  bool readsError_ = false;
  std::set<const TextDefinition*> followed_;
  std::deque<VisibleText::Reach> elsewhere_;
};

} // namespace

std::optional<CheckBody> judgeCheck(const VisibleText& text, const RuntimeNames& names, std::string_view name,
                                    StatusKind kind) {
  if (auto wrapper = Judge(text, names, kind).run(name, true)) return wrapper;
  return kind == StatusKind::Runtime ? Judge(text, names, kind).run(name, false) : std::nullopt;
}

} // namespace warplint::checks

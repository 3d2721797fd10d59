#include "checks/edits/flag_dependence.h"

namespace warplint::checks {
namespace {

constexpr std::size_t kMostWords = 60'000;

/// No index or size hangs on whether `real` is float or double.
bool picksPrecision(const VisibleText::Found& found) {
  const Words words = found.definition->whole;
  return words.size() <= 5 && (mentions(words, "float") || mentions(words, "double")) && !mentions(words, "(") &&
         (words.size() == 1 || isOneOf(words[0].text, {"typedef", "using"}));
}

/// Whether the word is a variable that gets a value here.
bool isAssigned(Words words, std::size_t at) {
  const std::string_view before = textAt(words, at - 1);
  const std::string_view next = textAt(words, textAt(words, at + 1) == "." ? at + 3 : at + 1);
  if (isOneOf(next, {"(", "{"})) return at > 0 && (words[at - 1].isName || before == ",");
  return isOneOf(before, {"++", "--", "&"}) || isOneOf(next, {"++", "--"}) ||
         (next.ends_with('=') && !isOneOf(next, {"==", "!=", "<=", ">="}));
}

class Search {
public:
  Search(const VisibleText& unit, const FlagQuestion& question) : unit_(unit), question_(question) {}

  bool run() && {
    for (const Location& each : question_.code) {
      const FileOutline& file = unit_.outlines.of(each.file);
      const Words words = file.between(each.begin, each.end);
      if (words.empty()) return true;
      work_.push_back(words);
      // The definition that holds it, whose variables it may name.
      for (const auto& [name, definition] : file.definitions)
        if (!definition.whole.empty() && definition.kind != TextDefinition::Kind::Macro &&
            definition.whole.front().offset < words.front().offset &&
            words.back().offset < definition.whole.back().offset)
          scopes_.push_back({&file, definition.whole, words.front().branch});
    }
    for (std::size_t read = 0; !work_.empty();) {
      const Words words = work_.back();
      work_.pop_back();
      read += words.size();
      if (read > kMostWords) return true;
      for (const Word& word : words)
        if (word.branch != words.front().branch || (word.isName && seen_.insert(word.text).second && varies(word.text)))
          return true;
    }
    return false;
  }

private:
  struct Scope {
    const FileOutline* file = nullptr;
    Words words;
    std::uint32_t branch = 0;
  };

  [[nodiscard]] bool isEdited(const VisibleText::Found& found) const {
    const Words body = found.definition->whole;
    return found.reach->file == question_.edited.file && !body.empty() &&
           body.front().offset <= question_.edited.begin && question_.edited.begin < body.back().end();
  }

  bool variesInScope(const Scope& scope, std::string_view name) {
    for (std::size_t at = 0; at < scope.words.size(); ++at) {
      if (scope.words[at] != name || !isAssigned(scope.words, at)) continue;
      if (!isCovered({scope.file->branches[scope.words[at].branch]}, scope.file->branches[scope.branch])) return true;
      std::size_t end = at;
      while (end < scope.words.size() && !isOneOf(scope.words[end].text, {";", ",", ")", "}"}))
        end = skip(scope.words, end);
      work_.push_back(scope.words.subspan(at, end - at));
    }
    return false;
  }

  bool varies(std::string_view name) {
    const auto sets = [&](std::string_view flag) { return flag.substr(2, flag.find('=') - 2) == name; };
    if (isOneOf(name, {"asm", "__asm__", "__asm"}) || std::ranges::any_of(question_.flags, sets)) return true;
    std::vector<VisibleText::Found> all = unit_.find(name);
    std::erase_if(all, [](const auto& each) { return !each.definition->hasBody || !canCoincide(each.tests(), {}); });
    if (!std::ranges::all_of(all, picksPrecision))
      for (const VisibleText::Found& each : all) {
        const bool rival = each.definition != all[0].definition && each.tests() != all[0].tests();
        if (rival || (each.definition->overridable && !isEdited(each))) return true;
        work_.push_back(each.definition->whole);
      }
    return std::ranges::any_of(scopes_, [&](const Scope& scope) { return variesInScope(scope, name); });
  }

  const VisibleText& unit_;
  const FlagQuestion& question_;
  std::vector<Scope> scopes_;
  std::vector<Words> work_;
  std::set<std::string_view> seen_;
};

} // namespace

bool dependsOnFlags(const VisibleText& unit, const FlagQuestion& question) { return Search(unit, question).run(); }

} // namespace warplint::checks

#include "policy/suppression.h"

#include "policy/code_text.h"
#include "policy/suggestion.h"
#include "report/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace warplint::policy {
namespace {

// In two parts, so that clang-tidy does not read this file's own text as a directive.
constexpr std::string_view kKeyword = "NO"
                                      "LINT";
constexpr std::string_view kToolPrefix = "warplint-";

enum class Form : std::uint8_t { SameLine, NextLine, Begin, End };

struct Name {
  std::string text;
  RuleSet rules; ///< Empty for a name of clang-tidy's.
  bool used = false;
};

struct Directive {
  Location location;
  Form form = Form::SameLine;
  bool bare = true; ///< With no list, it covers every rule.
  std::vector<Name> names;
  std::uint32_t firstLine = 0;
  std::uint32_t lastLine = 0; ///< 0 while it covers nothing.

  [[nodiscard]] std::set<std::string> list() const {
    std::set<std::string> texts;
    for (const Name& name : names) texts.insert(name.text);
    return texts;
  }
};

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<Name> parseNames(std::string_view list) {
  std::vector<Name> names;
  for (const std::string& word : splitNames(list))
    names.push_back({word, matchRules(word.starts_with(kToolPrefix) ? word.substr(kToolPrefix.size()) : word)});
  return names;
}

/// `rest` starts behind the keyword, and is left behind the directive.
std::optional<Directive> parseDirective(std::string_view& rest) {
  const std::string_view suffix(rest.begin(), std::find_if_not(rest.begin(), rest.end(), isWordCharacter));
  rest.remove_prefix(suffix.size());
  static const std::map<std::string_view, Form> forms = {
      {"", Form::SameLine}, {"NEXTLINE", Form::NextLine}, {"BEGIN", Form::Begin}, {"END", Form::End}};
  const auto form = forms.find(suffix);
  if (form == forms.end()) return std::nullopt;
  Directive directive{.form = form->second};
  const std::size_t open = rest.find_first_not_of(' ');
  if (open == std::string_view::npos || rest[open] != '(') return directive;
  const std::size_t close = std::min(rest.find_first_of(")\r\n"), rest.size());
  std::vector<Name> names = parseNames(rest.substr(open + 1, close - open - 1));
  // After a space, the parentheses may hold a remark.
  if (open > 0 && std::all_of(names.begin(), names.end(), [](const Name& name) { return name.rules.empty(); }))
    return directive;
  directive.bare = false;
  directive.names = std::move(names);
  rest.remove_prefix(std::min(close + 1, rest.size()));
  return directive;
}

/// The directives of one file.
class FileSuppressions {
public:
  FileSuppressions(const std::string& file, const SourceText* source) : source_(source) {
    if (source == nullptr || source->text().find(kKeyword) == std::string::npos) return;
    for (const std::string_view comment : findComments(file, source->text())) read(file, comment);
  }

  bool suppress(const std::string& rule, const Location& location) {
    bool suppressed = false;
    for (Directive& directive : directives_) {
      if (!covers(directive, location)) continue;
      suppressed |= directive.bare;
      for (Name& name : directive.names)
        if (name.rules.contains(rule)) suppressed = name.used = true;
    }
    return suppressed;
  }

  void addNotices(Report& report) const {
    for (const Directive& directive : directives_) {
      const auto ours = [](const Name& name) { return !name.rules.empty(); };
      if (directive.form == Form::Begin && directive.lastLine == 0 &&
          (directive.bare || std::any_of(directive.names.begin(), directive.names.end(), ours)))
        report.notices.push_back(
            fmt::format("{0}:{1}: {2}BEGIN has no {2}END with the same rules, and suppresses nothing",
                        report::below(report.root, directive.location.file), directive.firstLine, kKeyword));
    }
  }

  /// A directive that names no rule of ours may be there for clang-tidy, and is left alone.
  void addUnused(Report& report, const RuleSet& rulesRun) const {
    for (const Directive& directive : directives_) {
      if (directive.lastLine == 0 || outOfSight(directive, report)) continue;
      for (const Name& name : directive.names) {
        std::string message;
        if (name.rules.empty()) {
          if (const std::string meant = closestName(name.text, ruleNames()); !meant.empty())
            message = fmt::format("'{}' is no rule, so it suppresses nothing; did you mean '{}'?", name.text, meant);
        } else if (!name.used && name.text != "*" &&
                   std::includes(rulesRun.begin(), rulesRun.end(), name.rules.begin(), name.rules.end())) {
          message = fmt::format("the suppression of '{}' is not needed", name.text);
        }
        if (!message.empty())
          report.findings.push_back({std::string(kUnusedSuppression), Severity::Warning, directive.location, message});
      }
    }
  }

private:
  void read(const std::string& file, std::string_view comment) {
    const auto offset = [&](const char* at) { return static_cast<std::uint32_t>(at - source_->text().data()); };
    const std::uint32_t commentEnd = offset(comment.data() + comment.size());
    for (std::size_t at = comment.find(kKeyword); at != std::string_view::npos; at = comment.find(kKeyword)) {
      const std::uint32_t begin = offset(comment.data() + at);
      comment.remove_prefix(at + kKeyword.size());
      std::optional<Directive> directive = parseDirective(comment);
      if (!directive || isWordCharacter(source_->text()[begin - 1])) continue;
      directive->location = {file, begin, offset(comment.data())};
      add(std::move(*directive), source_->position(begin).line, source_->position(commentEnd).line);
    }
  }

  void add(Directive directive, std::uint32_t line, std::uint32_t commentEndLine) {
    if (directive.form == Form::End) {
      const auto open = std::find_if(directives_.rbegin(), directives_.rend(), [&](const Directive& other) {
        return other.form == Form::Begin && other.lastLine == 0 && other.list() == directive.list();
      });
      if (open != directives_.rend()) open->lastLine = line;
      return;
    }
    directive.firstLine = directive.form == Form::NextLine ? commentEndLine + 1 : line;
    if (directive.form != Form::Begin) directive.lastLine = directive.firstLine;
    directives_.push_back(std::move(directive));
  }

  /// A directive on any line of a launch covers it.
  [[nodiscard]] bool covers(const Directive& directive, const Location& location) const {
    return location.file == directive.location.file && source_->position(location.begin).line <= directive.lastLine &&
           source_->position(std::max(location.begin + 1, location.end) - 1).line >= directive.firstLine;
  }

  /// Whether it covers code that the rules did not judge.
  [[nodiscard]] bool outOfSight(const Directive& directive, const Report& report) const {
    const auto inactive = [&](const Location& code) { return covers(directive, code); };
    const auto unjudged = [&](const LaunchSummary& launch) {
      return !launch.notAnalyzed.empty() && covers(directive, launch.location);
    };
    const auto failed = [&](const FileFailure& failure) { return failure.file == directive.location.file; };
    return std::any_of(report.inactiveCode.begin(), report.inactiveCode.end(), inactive) ||
           std::any_of(report.launches.begin(), report.launches.end(), unjudged) ||
           std::any_of(report.failures.begin(), report.failures.end(), failed);
  }

  const SourceText* source_;
  std::vector<Directive> directives_;
};

} // namespace

void suppressIf(Report& report, const std::function<bool(const Finding&)>& unwanted) {
  std::erase_if(report.findings, [&](const Finding& finding) {
    if (!unwanted(finding)) return false;
    report.hidden.suppressed.push_back(finding);
    return true;
  });
}

void applySuppressions(Report& report, const Sources& sources, const RuleSet& rulesRun, bool reportUnused) {
  std::map<std::string, FileSuppressions> files;
  const auto in = [&](const std::string& file) -> FileSuppressions& {
    return files.try_emplace(file, file, sources.find(file)).first->second;
  };
  suppressIf(report, [&](const Finding& finding) {
    const bool inMacro = finding.inMacro.valid() && in(finding.inMacro.file).suppress(finding.rule, finding.inMacro);
    return in(finding.location.file).suppress(finding.rule, finding.location) || inMacro;
  });
  for (const auto& entry : files) entry.second.addNotices(report);
  if (reportUnused)
    for (const std::string& file : report.files) in(file).addUnused(report, rulesRun);
}

Edit suppressionEdit(const Finding& finding, const SourceText& source) {
  const auto insertion = [&](std::size_t offset, std::string text) {
    const auto at = static_cast<std::uint32_t>(offset);
    return Edit{{finding.location.file, at, at}, std::move(text)};
  };
  const std::uint32_t number = source.position(finding.location.begin).line;
  const std::string_view above = number > 1 ? source.line(number - 1) : "";
  const std::string opening = fmt::format("{}NEXTLINE(", kKeyword);
  if (const std::size_t list = above.find(opening); list != std::string_view::npos)
    return insertion(source.lineStart(number - 1) + list + opening.size(), finding.rule + ", ");
  // A new line would end a macro, or fall inside a comment that closes on this one.
  const std::string_view line = source.line(number);
  if (above.ends_with('\\') || line.find("*/") < line.find("/*"))
    return insertion(finding.location.begin, fmt::format("/* {}({}) */ ", kKeyword, finding.rule));
  return insertion(source.lineStart(number),
                   fmt::format("{}// {}{}){}", line.substr(0, line.find_first_not_of(" \t")), opening, finding.rule,
                               source.lineEnd(finding.location.begin)));
}

} // namespace warplint::policy

#include "policy/config.h"

#include "model/error.h"
#include "model/source_text.h"
#include "policy/suggestion.h"
#include "project/files.h"
#include "project/flags.h"
#include "report/printable.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <algorithm>
#include <functional>
#include <map>

namespace warplint::policy {
namespace {

constexpr unsigned kConfigVersion = 1;

using llvm::yaml::Node;

bool isNull(Node* node) {
  const auto* scalar = llvm::dyn_cast<llvm::yaml::ScalarNode>(node);
  const llvm::StringRef written = scalar != nullptr ? scalar->getRawValue().trim() : "";
  return written == "~" || written == "null" || (llvm::isa<llvm::yaml::NullNode>(node) && node->getRawTag().empty());
}

/// Reads the document front to back, as the YAML parser demands.
class ConfigParser {
public:
  ConfigParser(const std::string& text, const std::string& folder, std::string_view shownName)
      : shownName_(shownName), stream_(text, manager_, false) {
    config_.folder = folder;
    manager_.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* self) {
          auto& parser = *static_cast<ConfigParser*>(self);
          if (parser.syntaxError_.empty())
            parser.syntaxError_ = fmt::format("{}:{}: invalid YAML: {}", parser.shownName_, diagnostic.getLineNo(),
                                              diagnostic.getMessage().str());
        },
        this);
  }

  Config parse() {
    for (llvm::yaml::Document& document : stream_)
      forEachEntry(document.getRoot(), "settings", [this](Node* key, Node* value) { setting(key, value); });
    checkSyntax();
    return std::move(config_);
  }

private:
  void setting(Node* key, Node* value) {
    AnalysisSettings& analysis = config_.analysis;
    const std::map<std::string, std::function<void()>> readers = {
        {"version", [&] { version(value); }},
        {"select", [&] { config_.rules.select = rules(value); }},
        {"extend-select", [&] { config_.rules.extendSelect = rules(value); }},
        {"ignore", [&] { config_.rules.ignore = rules(value); }},
        {"exclude", [&] { forEachItem(value, [&](Node* item) { config_.exclude.push_back(anchored(text(item))); }); }},
        {"include", [&] { forEachItem(value, [&](Node* item) { config_.include.push_back(anchored(text(item))); }); }},
        {"per-file-ignores", [&] { perFileIgnores(value); }},
        {"flags", [&] { flags(value); }},
        {"compile-commands", [&] { config_.database = path(text(value)); }},
        {"cuda-path", [&] { config_.cudaPath = text(value) == "none" ? "none" : path(text(value)); }},
        {"baseline", [&] { config_.baseline = path(text(value)); }},
        {"check-wrappers", [&] { analysis.checkWrappers = names(value); }},
        {"sync-wrappers", [&] { analysis.syncWrappers = names(value); }},
        {"check", [&] { analysis.check = static_cast<CheckPolicy>(choice(value, {"eventually", "immediately"})); }},
        {"sync", [&] { analysis.sync = static_cast<SyncPolicy>(choice(value, {"before-exit", "every-launch"})); }},
        {"min-idle-percent", [&] { analysis.minIdlePercent = percent(value); }},
    };
    key_ = text(key);
    keyPlace_ = place(key);
    const auto reader = readers.find(key_);
    if (reader == readers.end()) {
      std::vector<std::string> known;
      known.reserve(readers.size());
      for (const auto& entry : readers) known.push_back(entry.first);
      fail(key, fmt::format("unknown setting '{}'{}", key_,
                            didYouMean(key_, known, fmt::format("; the settings are {}", fmt::join(known, ", ")))));
    }
    if (!seen_.insert(key_).second) fail(key, fmt::format("'{}' is set twice", key_));
    if (!isNull(value)) reader->second();
  }

  void version(Node* node) {
    if (const std::string number = text(node); number != std::to_string(kConfigVersion))
      fail(node, fmt::format("this warplint reads settings of version {}, not '{}'", kConfigVersion, number));
  }

  void perFileIgnores(Node* node) {
    forEachEntry(node, "'per-file-ignores'", [this](Node* key, Node* value) {
      config_.perFileIgnores.push_back({anchored(text(key)), rules(value)});
    });
  }

  /// Each item is split as a shell would, so that "-I include" and a whole command line work too.
  void flags(Node* node) {
    forEachItem(node, [this](Node* item) {
      const std::vector<std::string> words = project::splitCommand(text(item));
      const bool pathWithSpaces = words.size() > 1 && project::exists(path(withoutOption(text(item))));
      if (pathWithSpaces)
        config_.flags.push_back(text(item));
      else
        config_.flags.insert(config_.flags.end(), words.begin(), words.end());
    });
  }

  static std::string withoutOption(const std::string& flag) { return flag.starts_with("-I") ? flag.substr(2) : flag; }

  RuleSet rules(Node* node) {
    RuleSet found;
    forEachWord(node, [&](Node* item, const std::string& word) { found.merge(requireRules(word, place(item))); });
    return found;
  }

  std::set<std::string> names(Node* node) {
    std::set<std::string> found;
    forEachWord(node, [&](Node*, const std::string& word) {
      found.insert(word.ends_with("()") ? word.substr(0, word.size() - 2) : word);
    });
    return found;
  }

  std::size_t choice(Node* node, const std::vector<std::string>& allowed) {
    const std::string word = text(node);
    const auto found = std::find(allowed.begin(), allowed.end(), word);
    if (found == allowed.end())
      fail(node, fmt::format("'{}' is '{}', not '{}'{}", key_, fmt::join(allowed, "' or '"), word,
                             didYouMean(word, allowed, "")));
    return found - allowed.begin();
  }

  std::uint32_t percent(Node* node) {
    const std::string word = text(node);
    std::uint32_t number = 0;
    if (llvm::StringRef(word).rtrim("% ").getAsInteger(10, number) || number > 100)
      fail(node, fmt::format("'{}' is a whole number from 0 to 100, not '{}'", key_, word));
    return number;
  }

  [[nodiscard]] std::string path(const std::string& relative) const {
    return project::joinPath(config_.folder, relative);
  }

  std::string text(Node* node) {
    checkSyntax();
    llvm::SmallString<64> storage;
    if (auto* scalar = llvm::dyn_cast<llvm::yaml::ScalarNode>(node)) return scalar->getValue(storage).trim().str();
    if (auto* block = llvm::dyn_cast<llvm::yaml::BlockScalarNode>(node)) return block->getValue().trim().str();
    if (llvm::isa<llvm::yaml::AliasNode>(node) || !node->getRawTag().empty())
      fail(node, "a value that starts with * or ! needs quotes");
    throw Error(keyPlace_.empty() ? place(node) + ": expected the name of a setting"
                                  : fmt::format("{}: '{}' lacks a plain value; one that starts with ! needs quotes",
                                                keyPlace_, key_));
  }

  /// A single value counts as a list of one.
  void forEachItem(Node* node, const std::function<void(Node*)>& visit) {
    if (auto* list = llvm::dyn_cast<llvm::yaml::SequenceNode>(node))
      for (Node& item : *list) visit(&item);
    else if (!isNull(node))
      visit(node);
  }

  void forEachWord(Node* node, const std::function<void(Node*, const std::string&)>& visit) {
    forEachItem(node, [&](Node* item) {
      for (const std::string& word : splitNames(text(item))) visit(item, word);
    });
  }

  void forEachEntry(Node* node, std::string_view what, const std::function<void(Node*, Node*)>& visit) {
    checkSyntax();
    if (node == nullptr || isNull(node)) return;
    auto* mapping = llvm::dyn_cast<llvm::yaml::MappingNode>(node);
    if (mapping == nullptr) fail(node, fmt::format("{} must be lines of the form 'name: value'", what));
    for (llvm::yaml::KeyValueNode& entry : *mapping) {
      Node* key = entry.getKey();
      Node* value = entry.getValue();
      checkSyntax();
      visit(key, value);
    }
  }

  std::string place(Node* node) {
    const auto* alias = llvm::dyn_cast<llvm::yaml::AliasNode>(node); // Its own range starts at the next token.
    const llvm::SMLoc start =
        alias != nullptr ? llvm::SMLoc::getFromPointer(alias->getName().begin()) : node->getSourceRange().Start;
    return fmt::format("{}:{}", shownName_,
                       manager_.FindBufferContainingLoc(start) != 0 ? manager_.FindLineNumber(start) : 1);
  }

  void checkSyntax() const {
    if (!syntaxError_.empty()) throw Error(syntaxError_);
  }

  [[noreturn]] void fail(Node* node, std::string_view message) {
    checkSyntax();
    throw Error(fmt::format("{}: {}", place(node), message));
  }

  std::string_view shownName_;
  llvm::SourceMgr manager_;
  llvm::yaml::Stream stream_;
  std::string syntaxError_;
  std::string key_; ///< The setting being read.
  std::string keyPlace_;
  std::set<std::string> seen_;
  Config config_;
};

} // namespace

RuleSet RuleChoice::appliedTo(const RuleSet& before) const {
  RuleSet rules = select.value_or(before);
  rules.insert(extendSelect.begin(), extendSelect.end());
  for (const std::string& rule : ignore) rules.erase(rule);
  return rules;
}

std::string anchored(const std::string& pattern) { return pattern.starts_with("./") ? pattern.substr(1) : pattern; }

Config parseConfig(std::string bytes, const std::string& folder, std::string_view shownName) {
  // YAML must be Unicode, but a comment in a legacy encoding should do no harm. LLVM counts lines by LF alone.
  const SourceText source = SourceText::decode(std::move(bytes));
  std::string text;
  for (std::uint32_t line = 1; line <= source.lineCount(); ++line) text += report::validUtf8(source.line(line)) + '\n';
  return ConfigParser(text, folder, shownName).parse();
}

} // namespace warplint::policy

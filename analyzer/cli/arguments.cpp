#include "cli/arguments.h"

#include "model/error.h"
#include "policy/suggestion.h"
#include "project/files.h"
#include "report/formats.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace warplint::cli {
namespace {

constexpr unsigned kMaxJobs = 1024;

struct CommandHelp {
  Command command;
  std::string_view name;
  std::string_view usage;
  std::string_view purpose;
};

constexpr CommandHelp kCommands[] = {
    {Command::Lint, "", "[PATH...] [OPTIONS] [-- COMPILER FLAGS]", "Find, and fix, faulty CUDA kernel launches."},
    {Command::Launches, "launches", "launches [PATH...] [OPTIONS]",
     "List every launch: kernel, grid, block, checked, waited for."},
    {Command::Explain, "explain", "explain [RULE]", "List the rules, or describe one."},
    {Command::Lsp, "lsp", "lsp [OPTIONS]", "Serve an editor over standard input and output."},
};

std::optional<unsigned> number(std::string_view text) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

const CommandHelp* commandNamed(std::string_view word) {
  for (const CommandHelp& command : std::span(kCommands).subspan(1))
    if (command.name == word) return &command;
  return nullptr;
}

class Parser {
public:
  Parser(const CommandHelp& command, Arguments& arguments)
      : command_(command), arguments_(arguments), request_(arguments.request), engine_(request_.engine) {
    app_.set_help_flag();
    app_.allow_extras();
    arguments.command = command.command;
    const bool lints = command.command == Command::Lint;
    if (lints || command.command == Command::Lsp) addRuleOptions();
    if (lints) addFixOptions();
    if (command.command != Command::Explain) addInputOptions();
    if (command.command != Command::Lsp) addOutputOptions();
    if (command.command != Command::Explain) addSpeedOptions();
    group_ = "Other";
    if (command.command == Command::Lsp) {
      flag("--stdio", stdio_, "Accepted for clients that pass it");
      option("--clientProcessId", "PID", "Likewise; the server ends when its input does", [](const std::string&) {});
    }
    flag("-h,--help", help_, "Print this help");
    flag("-V,--version", version_, "Print the version");
  }

  void parse(std::vector<std::string> words) {
    std::reverse(words.begin(), words.end());
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      throw Error(error.what());
    }
    if (help_ || version_) {
      arguments_.command = Command::Print;
      arguments_.text = help_ ? help() : fmt::format("warplint {}\n", report::version());
      return;
    }
    takeOperands(app_.remaining());
    if (!arguments_.newBaseline.empty() && !request_.changedSince.empty())
      throw Error("--write-baseline records every finding, so it cannot go with --changed-since");
    if (arguments_.statistics && arguments_.format != "text" && arguments_.format != "concise")
      throw Error(fmt::format("--statistics prints a table, so it cannot go with --format {}", arguments_.format));
    if (noBaseline_ || !arguments_.newBaseline.empty()) request_.baseline = "";
    engine_.useCache = !noCache_;
  }

private:
  using Take = std::function<void(const std::string&)>;

  void addRuleOptions() {
    group_ = "Choosing findings";
    policy::RuleChoice& rules = request_.rules;
    ruleList("--select", "Run these rules; a name or 'all' also judges inputs that are not ordinary",
             [&rules]() -> policy::RuleSet& { return rules.select ? *rules.select : rules.select.emplace(); });
    ruleList("--extend-select", "Run these rules too", [&rules]() -> policy::RuleSet& { return rules.extendSelect; });
    ruleList("--ignore", "Leave these rules out", [&rules]() -> policy::RuleSet& { return rules.ignore; });
    flag("--resources", engine_.analysis.resources, "Compile the kernels with the toolkit, to judge their registers");
    option("--baseline", "FILE", "Report only findings that FILE does not list",
           [this](const std::string& file) { request_.baseline = file; });
    flag("--no-baseline", noBaseline_, "Ignore the baseline that the settings name");
    if (command_.command == Command::Lint) {
      option("--write-baseline", "FILE", "Record the present findings in FILE", arguments_.newBaseline);
      option("--changed-since", "REV", "Report only findings that the change since REV touches", request_.changedSince);
    }
    flag("--report-unused-suppressions", request_.reportUnusedSuppressions, "Report NOLINT comments that hide nothing");
  }

  void addFixOptions() {
    group_ = "Fixing";
    flag("--fix", arguments_.fix, "Apply the safe fixes");
    flag("--unsafe-fixes", arguments_.unsafeFixes, "Include fixes that may change what the program computes");
    flag("--diff", arguments_.diff, "Print the fixes as a patch, and write nothing");
    option("--plan", "FILE", "Write findings and fixes for warplint-verify; change no source", arguments_.planFile);
    flag("--every-harness", arguments_.everyHarness, "Give the plan a harness for launchers with no finding, too");
  }

  void addInputOptions() {
    group_ = "Reading the project";
    option("-p", "DIR", "Where compile_commands.json is; found unaided by default", engine_.database);
    option("--cuda-path", "DIR", "The CUDA toolkit; 'none' for the built-in declarations", engine_.cudaPath);
    option("--exclude", "PATTERN", "Skip these paths, written as in .gitignore",
           [this](const std::string& pattern) { request_.exclude.push_back(policy::anchored(pattern)); });
    flag("--with-includers", engine_.withIncluders,
         "Also lint the includers of a named header, and the launches that a named file breaks");
    if (command_.command != Command::Lsp)
      option("--stdin-filename", "NAME", "Lint standard input as if it were this file", arguments_.stdinFile);
    option("--config", "FILE", "Use these settings instead of .warplint.yaml", request_.config.file);
    flag("--isolated", request_.config.isolated, "Ignore every .warplint.yaml");
  }

  void addOutputOptions() {
    group_ = "Output";
    std::vector<std::string> formats = {"text", "json"};
    if (command_.command == Command::Explain) formats.emplace_back("markdown");
    if (command_.command == Command::Lint) formats.insert(formats.end(), {"concise", "sarif", "github", "gitlab"});
    choice("--format", "FORMAT", formats, arguments_.format);
    choice("--color", "WHEN", {"auto", "always", "never"}, arguments_.colour);
    if (command_.command == Command::Explain) return;
    option("-o,--output-file", "FILE", "Write the report to FILE, and its text form to standard error",
           arguments_.outputFile);
    flag("-q,--quiet", arguments_.quiet, "No summary and no progress");
    flag("--require-complete", arguments_.requireComplete, "Exit 2 if a launch or a file could not be analyzed");
    if (command_.command != Command::Lint) return;
    flag("--exit-zero", arguments_.exitZero, "Exit 0 even with findings");
    flag("--show-all", arguments_.showAll, "Report every finding, however many share a rule or a cause");
    flag("--statistics", arguments_.statistics, "Print the count of each rule's findings in their place");
  }

  void addSpeedOptions() {
    group_ = "Speed";
    option("-j,--jobs", "N", "Workers; one for each core by default", [this](const std::string& text) {
      const std::optional<unsigned> jobs = number(text);
      if (!jobs || *jobs > kMaxJobs) throw Error(fmt::format("-j takes a number up to {}, not '{}'", kMaxJobs, text));
      engine_.jobs = *jobs;
    });
    if (command_.command != Command::Lsp)
      option("--shard", "K/N", "Lint the Kth of N shares of the files",
             [this](const std::string& text) { shard(text); });
    flag("--no-cache", noCache_, "Neither read nor keep a cache");
    option("--cache-dir", "DIR", "Keep the cache in DIR", engine_.cacheFolder);
  }

  void shard(std::string_view text) {
    const std::size_t slash = text.find('/');
    engine_.shardIndex = number(text.substr(0, slash)).value_or(0);
    engine_.shardCount = slash == std::string_view::npos ? 0 : number(text.substr(slash + 1)).value_or(0);
    if (engine_.shardIndex == 0 || engine_.shardIndex > engine_.shardCount)
      throw Error(fmt::format("--shard takes K/N with K from 1 to N, such as 2/4, not '{}'", text));
  }

  void takeOperands(const std::vector<std::string>& operands) {
    for (const std::string& word : operands)
      if (word.starts_with('-') && word != "-") throw unknownOption(word);
    if (command_.command == Command::Lint && !operands.empty() && commandNamed(operands.front()) != nullptr &&
        !project::exists(operands.front()))
      throw Error(fmt::format("the command '{}' goes before the options", operands.front()));
    const std::size_t allowed = command_.command == Command::Lsp       ? 0
                                : command_.command == Command::Explain ? 1
                                                                       : operands.size();
    if (operands.size() > allowed)
      throw Error(fmt::format("unexpected '{}'; usage: warplint {}", operands[allowed], command_.usage));
    if (command_.command == Command::Explain && !operands.empty()) arguments_.text = operands.front();
    engine_.paths = operands.empty() ? std::vector<std::string>{"."} : operands;
    if (command_.command != Command::Explain) takeStandardInput(operands);
  }

  void takeStandardInput(const std::vector<std::string>& operands) {
    std::string& name = arguments_.stdinFile;
    if (name.empty() && std::ranges::count(operands, "-") != 0) name = "stdin.cu";
    if (name.empty()) return;
    for (const std::string& word : operands)
      if (word != "-" && word != name) throw Error(fmt::format("standard input is linted alone, not with '{}'", word));
    if (!arguments_.planFile.empty()) throw Error("--plan needs files on disk, so it cannot go with standard input");
    if (project::isFolder(project::joinPath(engine_.workingFolder, name)))
      throw Error(fmt::format("--stdin-filename takes the name of a file, and {} is a folder", name));
    engine_.paths = {name};
  }

  [[nodiscard]] Error unknownOption(const std::string& word) const {
    std::vector<std::string> names;
    for (const CLI::Option* option : app_.get_options()) names.push_back(option->get_name());
    const bool compilerFlag = word.starts_with("-I") || word.starts_with("-D") || word.starts_with("-std");
    return Error{fmt::format("unknown option '{}'{}", word,
                             compilerFlag ? "; compiler flags go after '--'"
                                          : policy::didYouMean(word.substr(0, word.find('=')), names, "; see --help"))};
  }

  void option(const std::string& name, const std::string& value, const std::string& help, const Take& take) {
    const auto each = [name, value, take](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        if (text.empty() || text.starts_with("--")) throw Error(fmt::format("{} lacks its {}", name, value));
        take(text);
      }
      return true;
    };
    app_.add_option(name, each, help)->type_name(value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    describe(name + ' ' + value, help);
  }

  void option(const std::string& name, const std::string& value, const std::string& help, std::string& target) {
    option(name, value, help, [&target](const std::string& text) { target = text; });
  }

  void choice(const std::string& name, const std::string& value, const std::vector<std::string>& allowed,
              std::string& target) {
    const std::string list = fmt::format("{}", fmt::join(allowed, ", "));
    option(name, value, list, [name, allowed, list, &target](const std::string& text) {
      if (std::find(allowed.begin(), allowed.end(), text) == allowed.end())
        throw Error(
            fmt::format("{} is one of {}, not '{}'{}", name, list, text, policy::didYouMean(text, allowed, "")));
      target = text;
    });
  }

  void ruleList(const std::string& name, const std::string& help, const std::function<policy::RuleSet&()>& target) {
    option(name, "RULE,...", help, [name, target](const std::string& list) {
      for (const std::string& word : policy::splitNames(list)) target().merge(policy::requireRules(word, name));
    });
  }

  void flag(const std::string& name, bool& target, const std::string& help) {
    app_.add_flag_callback(name, [&target] { target = true; }, help);
    describe(name, help);
  }

  void describe(std::string usage, std::string_view help) {
    if (!group_.empty()) optionHelp_ += fmt::format("\n{}:\n", std::exchange(group_, ""));
    if (const std::size_t comma = usage.find(",--"); comma != std::string::npos) usage.insert(comma + 1, " ");
    optionHelp_ += fmt::format("  {:<29} {}\n", usage, help);
  }

  [[nodiscard]] std::string help() const {
    std::string text = fmt::format("{}\n\nUsage: warplint {}\n", command_.purpose, command_.usage);
    if (command_.command != Command::Lint) return text + optionHelp_;
    text += "\nPATH is a file, a folder, or - for standard input; the default is '.'.\n\nCommands:\n";
    for (const CommandHelp& other : kCommands)
      if (!other.name.empty()) text += fmt::format("  {:<29} {}\n", other.usage, other.purpose);
    return text + optionHelp_ +
           "\nExit status: 0 no error or warning; 1 some; 2 warplint could not do its job.\n"
           "Settings live in .warplint.yaml; the command line wins.\n";
  }

  const CommandHelp& command_;
  Arguments& arguments_;
  policy::Request& request_;
  engine::Options& engine_;
  CLI::App app_;
  std::string group_; ///< The heading that the next option opens.
  std::string optionHelp_;
  bool help_ = false;
  bool version_ = false;
  bool noBaseline_ = false;
  bool noCache_ = false;
  bool stdio_ = false;
};

} // namespace

Arguments parseArguments(std::vector<std::string> words, const std::string& workingFolder) {
  Arguments arguments;
  arguments.request.engine.workingFolder = workingFolder;
  if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
    arguments.request.engine.compilerFlags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  const CommandHelp* command = &kCommands[0];
  if (!words.empty() && commandNamed(words.front()) != nullptr) {
    command = commandNamed(words.front());
    words.erase(words.begin());
  }
  // A hook appends the names of files as they are.
  for (std::string& word : words)
    if (word.starts_with('-') && project::kindOf(word) != project::FileKind::Other &&
        project::isFile(project::joinPath(workingFolder, word)))
      word.insert(0, "./");
  Parser(*command, arguments).parse(std::move(words));
  return arguments;
}

} // namespace warplint::cli

#include "checks/rules.h"
#include "cli/arguments.h"
#include "cli/lint_command.h"
#include "cli/terminal.h"
#include "lsp/server.h"
#include "report/explain.h"

#include <csignal>
#include <exception>
#include <filesystem>

namespace warplint::cli {
namespace {

std::string explanation(const Arguments& arguments) {
  const bool listAll = arguments.text.empty();
  const policy::RuleSet names = policy::requireRules(listAll ? "all" : arguments.text, "explain");
  std::vector<const Rule*> rules;
  for (const Rule* rule : checks::allRules())
    if (names.contains(std::string(rule->name))) rules.push_back(rule);
  if (arguments.format == "json") return report::formatRulesJson(rules);
  if (arguments.format == "markdown") return report::formatRuleReference(rules);
  const bool colour = wantsColour(arguments.colour, stdout);
  if (listAll) return report::formatRuleList(rules, colour);
  std::string text;
  for (const Rule* rule : rules) text += (text.empty() ? "" : "\n") + report::formatRule(*rule, colour);
  return text;
}

int run(const Arguments& arguments) {
  switch (arguments.command) {
  case Command::Lint:
  case Command::Launches: return runLint(arguments);
  case Command::Lsp: return lsp::serve(arguments.request);
  case Command::Explain: printResults(explanation(arguments)); break;
  case Command::Print: printResults(arguments.text); break;
  }
  return kExitClean;
}

} // namespace
} // namespace warplint::cli

int main(int argc, char** argv) {
  using namespace warplint::cli;
  // A closed pipe or a limit on file size should fail the write, not end the process in the middle of it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run(parseArguments({argv + 1, argv + argc}, std::filesystem::current_path()));
  } catch (const std::exception& error) {
    printTrouble("error", error.what());
    return kExitTrouble;
  }
}

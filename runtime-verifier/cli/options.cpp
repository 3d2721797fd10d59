#include "cli/options.h"

#include "base/text.h"

#include <cmath>
#include <utility>

namespace warplint::verify {
namespace {

double parseSeconds(const std::string& value) {
  char* end = nullptr;
  const double seconds = std::strtod(value.c_str(), &end);
  if (*end != 0 || !std::isfinite(seconds) || seconds <= 0)
    throw Error(text("--timeout takes a number of seconds above 0, not {}", quotation(value)));
  return seconds;
}

/// `value` fetches the option's value, if it has one.
void readOption(const std::string& name, const std::function<std::string()>& value, Options& options) {
  const std::map<std::string_view, std::string*> texts = {
      {"--plan", &options.plan},      {"--root", &options.root},
      {"--before", &options.before},  {"--after", &options.after},
      {"--record", &options.record},  {"--build", &options.recipe.build},
      {"--run", &options.recipe.run}, {"--keep-harness", &options.keepHarness}};
  if (const auto found = texts.find(name); found != texts.end()) {
    *found->second = value();
  } else if (name == "--select" || name == "--ignore" || name == "-p") {
    options.lintOptions.insert(options.lintOptions.end(), {name, value()});
  } else if (name == "--unsafe-fixes" || name == "--resources") {
    options.lintOptions.push_back(name);
  } else if (name == "--timeout") {
    options.recipe.timeoutSeconds = parseSeconds(value());
  } else if (name == "--format") {
    const std::string format = value();
    if (format != "text" && format != "json")
      throw Error(text("--format takes text or json, not {}", quotation(format)));
    options.json = format == "json";
  } else if (name == "--help" || name == "-h") {
    options.help = true;
  } else if (name == "--version") {
    options.version = true;
  } else {
    throw Error(text("unknown option {}; see --help", name));
  }
}

void checkTogether(const Options& options) {
  const bool pair = !options.before.empty() || !options.after.empty();
  const int sources = (options.files.empty() ? 0 : 1) + (options.plan.empty() ? 0 : 1) + (pair ? 1 : 0);
  if (sources == 0) throw Error("nothing to verify: name source files, a --plan, or --before and --after; see --help");
  if (sources > 1) throw Error("source files, --plan, and --before with --after exclude each other");
  if (pair && (options.before.empty() || options.after.empty())) throw Error("--before and --after go together");
  if (!options.recipe.build.empty() && options.recipe.run.empty())
    throw Error("--build needs --run, which says how to run what it built");
  if (!options.keepHarness.empty() && !options.recipe.run.empty())
    throw Error("--keep-harness and --run exclude each other: with --run, no harness is made");
  if (!options.root.empty() && options.plan.empty()) throw Error("--root goes with --plan");
  if (!options.lintOptions.empty() && options.files.empty())
    throw Error(text("{} is passed on to warplint, so it goes with source files; give it when the plan is written",
                     options.lintOptions[0]));
}

} // namespace

Options parseOptions(const std::vector<std::string>& arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    if (argument == "--") {
      options.recipe.arguments.assign(next, arguments.end());
      break;
    }
    if (!argument.starts_with('-')) {
      options.files.push_back(argument);
      continue;
    }
    const std::string name = argument.substr(0, argument.find('='));
    bool attached = name.size() < argument.size();
    const auto value = [&] {
      std::string given = std::exchange(attached, false) ? argument.substr(name.size() + 1)
                          : next != arguments.end()      ? *next++
                                                         : "";
      if (given.empty()) throw Error(text("{} needs a value", name));
      return given;
    };
    readOption(name, value, options);
    if (attached) throw Error(text("{} takes no value", name));
  }
  if (!options.help && !options.version) checkTogether(options);
  return options;
}

std::string_view usage() {
  return R"(Builds a CUDA program before and after a fix, runs both on the GPU, and says whether the fix worked.
A launcher with no main gets a generated harness, and a finding with no fix is reproduced.

Usage:
  warplint-verify FILE.cu... [OPTIONS] [-- PROGRAM ARGS]   ask warplint for its fixes, and verify them
  warplint-verify --plan FILE [OPTIONS]                    verify what `warplint --plan FILE` wrote
  warplint-verify --before OLD --after NEW [OPTIONS]       verify a fix made by other means: two files or folders

Options:
  --build CMD        build with this shell command instead of nvcc; it runs in a copy of the project
  --run CMD          run this shell command instead of the program, such as the project's tests
  --format F         text (default) or json
  --timeout S        stop each run after S seconds (default 120)
  --root DIR         the checkout that the plan is for, if it is not found unaided
  --record DIR       keep all that was observed, in one file for each program
  --keep-harness DIR write each generated harness there, as one file that nvcc builds; needs no GPU
  --resources        let warplint count the kernels' registers
  --unsafe-fixes     include warplint's unsafe fixes
  --select R,...     choose warplint's rules
  --ignore R,...     leave some of them out
  -p DIR             where compile_commands.json is
  -h, --help         print this
  --version          print the version

Exit status: 0 all confirmed; 1 a fix is refuted, or a launch still fails; 2 it could not do its job;
3 no usable GPU; 4 none refuted, some inconclusive.
)";
}

} // namespace warplint::verify

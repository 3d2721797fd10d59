#pragma once

#include "policy/linter.h"

#include <cstdint>
#include <string>
#include <vector>

namespace warplint::cli {

enum class Command : std::uint8_t {
  Lint,
  Launches,
  Explain,
  Lsp,
  Print, ///< --help and --version.
};

struct Arguments {
  Command command = Command::Lint;
  std::string text; ///< What to print, or the rule to explain.
  policy::Request request;
  std::string format = "text";
  std::string colour = "auto";
  std::string outputFile;
  std::string planFile;
  std::string newBaseline;
  std::string stdinFile; ///< The file that standard input stands for; empty if that is not read.
  bool fix = false;
  bool unsafeFixes = false;
  bool diff = false;
  bool everyHarness = false;
  bool requireComplete = false;
  bool exitZero = false;
  bool quiet = false;
  bool showAll = false;
  bool statistics = false;
};

/// `words` are without the program's name. Throws Error.
Arguments parseArguments(std::vector<std::string> words, const std::string& workingFolder);

} // namespace warplint::cli

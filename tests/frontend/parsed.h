// Runs the parser with a simple observer in the place of extraction, so that its tests stand alone.
#pragma once

#include "model/ir.h"
#include "model/source_text.h"
#include "support/temp_project.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warplint::test {

/// What one pass handed over.
struct Observed {
  std::string tokens; ///< Their spellings, each followed by a blank.
  std::vector<std::string> declarations;
  std::vector<std::string> definedFunctions; ///< Top-level ones with a body, wherever they are.
  std::vector<Location> launches;
  std::map<std::string, std::int64_t> constants; ///< Global enumerators and macros that are a number; on request.
};

struct Parsed {
  /// Its damage is the number of errors, and its printfs are the tokens of that name.
  ir::Unit unit;
  std::vector<Observed> passes;

  [[nodiscard]] std::uint32_t errors() const { return unit.outcome.errors; }
  [[nodiscard]] std::vector<std::string> filesRead() const;
};

struct ParseOptions {
  Overlay overlay;
  std::string headerCache = sharedCache();
  bool faithfulRungOnly = false;
  bool withConstants = false;
};

ParseRequest requestFor(const TempProject& project, std::string_view file = "a.cu");
Parsed parse(const ParseRequest& request, const ParseOptions& options = {});
Parsed parseText(const std::string& text, std::string_view file = "a.cu");

/// Empty if the machine has none.
std::string installedToolkit();

} // namespace warplint::test

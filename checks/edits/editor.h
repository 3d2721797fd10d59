// Makes the edits that rules propose, in the style of the file. Each returns nothing where no edit is surely right.
#pragma once

#include "checks/edits/scanned_file.h"
#include "checks/launch_record.h"

#include <map>

namespace warplint::checks {

using Edits = std::vector<Edit>;

class Editor {
public:
  Editor(const std::vector<Launch>& launches, const Sources& sources) : launches_(launches), sources_(sources) {}

  // statements.cpp
  /// Null if it cannot be read.
  const ScannedFile* file(const std::string& path);
  /// Empty for a place that is not valid.
  std::string text(const Location& range);
  /// Parenthesized unless it is a single name or number.
  std::string operand(const Location& range);
  /// `range` is a whole statement, less its semicolon. Braces are added where it is the body of another.
  std::optional<Edits> insertAfter(const Location& range, const std::string& statement, bool mayAddBraces = true);
  /// `range` may also be a closing brace.
  std::optional<Edits> insertBefore(const Location& range, const std::string& statement);
  /// The statement that `range` is part of, less its semicolon.
  Location statementAround(const Location& range);
  [[nodiscard]] bool standsInBlock(const Location& range);

  // checked_calls.cpp
  /// A check of the launch's own status.
  std::optional<Fix> checkLaunch(const Launch& launch);
  /// A checked `call` before each of `places`.
  std::optional<Fix> callBefore(const Launch& launch, const std::vector<Location>& places, const std::string& call,
                                std::string title);
  std::optional<Fix> callAfter(const Launch& launch, const Location& place, const std::string& call, std::string title);
  /// Wraps a call that makes a statement of its own in the file's check.
  std::optional<Fix> checkResult(const Launch& launch, const Location& call);

  // block_size.cpp
  std::optional<Fix> resizeBlock(const Launch& launch);

private:
  /// The name to wrap a call in, and the edit that defines it if the file has none.
  struct Checker {
    std::string name;
    Edits definition;
  };
  /// How a file checks its calls.
  struct Habits {
    struct Wrapper {
      std::string name;
      bool driver = false;
      std::uint32_t declared = 0; ///< It can be used from here on.
      std::vector<std::uint32_t> uses;
    };
    std::vector<Wrapper> wrappers;
    std::string afterLaunch; ///< A macro or function that checks the last launch by itself.
    std::string afterLaunchForm;
    std::uint32_t afterLaunchDeclared = 0;
    bool peeks = false;
  };

  const Habits& habitsOf(const ScannedFile& file, const Launch& launch);
  std::optional<Checker> checkerAt(const Launch& launch, const Location& place, bool driver = false);
  std::optional<Fix> editLiterals(const Launch& launch);
  std::optional<Fix> rewriteBlock(const Launch& launch);
  bool usedOnlyIn(const Binding& binding, const std::vector<Location>& allowed);

  const std::vector<Launch>& launches_;
  const Sources& sources_;
  std::map<std::string, std::optional<ScannedFile>> files_;
  std::map<std::string, Habits> habits_;
  std::optional<std::map<Location, std::vector<const Launch*>>> usersOfLiteral_;
};

} // namespace warplint::checks

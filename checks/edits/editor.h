// Makes the edits that rules propose, in the style of the file. Each returns nothing where no edit is surely right.
#pragma once

#include "checks/edits/file_checks.h"
#include "checks/launch_record.h"

#include <map>

namespace warplint::checks {

struct RuntimeCall {
  std::string meaning = "DeviceSynchronize"; ///< Its name, less the runtime's prefix.
  std::string arguments;
};

class Editor {
public:
  /// `launches` are sorted by place.
  Editor(const std::vector<Launch>& launches, const Sources& sources, ProjectIndex index)
      : launches_(launches), sources_(sources), outlines_(sources, std::move(index)) {}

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
  /// Puts new statements around that of `range`, and all under `if (test)`. Each may be empty.
  std::optional<Edits> enclose(const Location& range, const std::string& test, const std::string& before,
                               const std::string& after);
  /// The statement that `range` is part of, less its semicolon.
  Location statementAround(const Location& range);
  /// With the `if (n > 0)` in front of it on its line, if it has one and no `else`.
  Location withGuard(const Location& statement);
  [[nodiscard]] bool standsInBlock(const Location& range);

  // checked_calls.cpp
  /// A check of the launch's own status.
  std::optional<Fix> checkLaunch(const Launch& launch);
  /// A checked `call` before each of `places`. Only a wait can be safe.
  std::optional<Fix> callBefore(const Launch& launch, const std::vector<Location>& places, const RuntimeCall& call,
                                std::string title);
  std::optional<Fix> waitAfter(const Launch& launch, const Location& place, std::string title);
  /// Wraps a call that makes a statement of its own in the file's check. It is unsafe.
  std::optional<Fix> checkResult(const Launch& launch, const Location& call);

  // block_size.cpp
  std::optional<Fix> resizeBlock(const Launch& launch);

private:
  /// How a launch would be checked if no other came before it.
  struct CheckPlan {
    std::optional<Check> check;
    std::string test; ///< Under which it is not empty, if it can be.
    std::optional<Fix> fix;
    bool meetsOwnRefusal = false; ///< It can be empty, and cannot be skipped.
    bool meetsEarlier = false;    ///< The check may read an earlier error that the program gets over.
    bool takesHandled = false;    ///< Other code gets over this launch's refusal.
  };

  const VisibleText& visibleIn(const std::string& path, const Launch& launch);
  /// Null where no check can stand.
  FileChecks* checksOf(const std::string& path, const Launch& launch);
  /// What it needs, and the statement.
  std::optional<std::pair<Edits, std::string>> checkedCall(const Launch& launch, const Location& place,
                                                           const RuntimeCall& call);
  std::optional<Edits> wrap(const Location& call, const Check& check);
  std::optional<Fix> applyCheck(const Launch& launch, const Check& check, const std::string& test, bool clears = false);
  const CheckPlan& planFor(const Launch& launch);
  /// The fixes of the earlier launches that can be empty, whose refusal this one's check would read.
  std::optional<Edits> guardsBefore(const Launch& launch);

  /// Whether the proof of a resize holds under every flag. `edited` is the one literal that changes, if that is all.
  bool holdsForAllFlags(const Launch& launch, const Location& edited);
  std::optional<Fix> editLiterals(const Launch& launch);
  std::optional<Fix> rewriteBlock(const Launch& launch);
  std::optional<Fix> roundBlockUp(const Launch& launch);
  bool usedOnlyIn(const Binding& binding, const std::vector<Location>& allowed, const Launch& launch);

  const std::vector<Launch>& launches_;
  const Sources& sources_;
  std::map<std::string, std::optional<ScannedFile>> files_;
  Outlines outlines_;
  std::map<std::string, VisibleText> visible_;
  std::map<std::string, FileChecks> checks_;
  std::map<const Launch*, CheckPlan> plans_;
  std::optional<std::map<Location, std::vector<const Launch*>>> usersOfLiteral_;
};

} // namespace warplint::checks

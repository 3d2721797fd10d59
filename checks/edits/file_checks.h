// Picks the check that fails as the code around a statement does: the project's own, the framework's, a returned
// status, and last a macro that the fix defines.
#pragma once

#include "checks/edits/check_body.h"
#include "checks/edits/scanned_file.h"
#include "checks/edits/statement_place.h"
#include "model/finding.h"

namespace warplint::checks {

using Edits = std::vector<Edit>;

struct Check {
  enum class Source : std::uint8_t { Project, Return, Added };

  Source source = Source::Project;
  std::string before; ///< The status stands between these two, unless the check reads the last error itself.
  std::string after;
  bool wraps = true;
  bool goesOn = false;
  bool needsSemicolon = true;
  Edits setUp; ///< A definition or an #include.

  [[nodiscard]] std::string statement(const std::string& status) const {
    return before + (wraps ? status : "") + after + (needsSemicolon ? ";" : "");
  }
};

struct CheckWish {
  StatusKind kind = StatusKind::Runtime;
  bool ofLastError = false; ///< Else it must wrap a call.
  bool keepsError = false;  ///< Later code reads the error, so a check that goes on must leave it there.
  bool mayReturnStatus = true;
  std::string_view function; ///< The qualified name of the function, where that is known.
};

class FileChecks {
public:
  FileChecks(const VisibleText& text, const ScannedFile& file) : text(text), names(text), file_(file) {}

  const VisibleText& text;
  const RuntimeNames names;

  std::optional<Check> choose(std::uint32_t offset, const CheckWish& wish);
  /// A macro that prints a message, and perhaps exits.
  [[nodiscard]] std::optional<Check> added(std::uint32_t offset, bool exits) const;
  /// Whether the file asks for the last error without clearing it.
  [[nodiscard]] bool peeks() const;

private:
  struct Candidate {
    std::string_view name;
    CheckBody body;
    std::string arguments; ///< Those after the status.
    bool takesArguments = true;
    bool isMacro = true;
    std::vector<std::size_t> uses; ///< Indices into the file's words.
  };

  const std::vector<Candidate>& candidates(StatusKind kind);
  [[nodiscard]] std::optional<Candidate> describe(std::string_view name, StatusKind kind) const;
  /// Whether it compiles at the place, under every flag.
  [[nodiscard]] bool isAvailable(const Candidate& candidate, const StatementPlace& place, const CheckWish& wish) const;
  [[nodiscard]] bool mayLeave(const Candidate& candidate, const StatementPlace& place) const;
  [[nodiscard]] Check borrowed(const Candidate& candidate) const;
  [[nodiscard]] std::optional<Check> ofFramework(const StatementPlace& place, const CheckWish& wish) const;
  [[nodiscard]] std::optional<Check> returned(const StatementPlace& place) const;
  [[nodiscard]] bool hasMain(std::uint32_t offset) const;
  /// Where directives can go that serve the statement at `offset`.
  [[nodiscard]] std::uint32_t placeForDirectives(std::uint32_t offset) const;
  [[nodiscard]] bool mayInclude() const;

  const ScannedFile& file_;
  std::map<StatusKind, std::vector<Candidate>> candidates_;
};

/// Whether an #include of this name declares what `header` does: stdio stands for stdio.h and cstdio.
bool isStandardHeader(std::string_view name, std::string_view header);

} // namespace warplint::checks

// Judges a macro or a function by its text, in every #if branch: does it only test a status, and how does it fail?
#pragma once

#include "checks/edits/runtime_names.h"

namespace warplint::checks {

enum class StatusKind : std::uint8_t { Runtime, Driver };

struct CheckBody {
  bool wraps = false;    ///< Its first argument is the status. Otherwise it reads the last error itself.
  bool resets = false;   ///< And clears it.
  bool aboutGpu = false; ///< It names the runtime's types or values, so it is no check of any number.
  bool exits = false;
  bool throws = false;
  bool returns = false;                 ///< From the function that uses it, or by a jump inside that.
  bool returnsOther = false;            ///< Something other than the status.
  bool usesLocals = false;              ///< Names of the function that uses it.
  bool unproved = false;                ///< Only a use in the file shows that it compiles and links there.
  std::set<std::string_view> functions; ///< Those that the expansion names, itself included.
  std::set<std::string_view> headers;   ///< Of the standard library, which the expansion needs.

  [[nodiscard]] bool goesOn() const { return !exits && !throws && !returns && !usesLocals; }
};

/// Nothing unless, on success, it does no more than evaluate the status once and test it.
std::optional<CheckBody> judgeCheck(const VisibleText& text, const RuntimeNames& names, std::string_view name,
                                    StatusKind kind);

} // namespace warplint::checks

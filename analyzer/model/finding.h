#pragma once

#include "model/location.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplint {

enum class Severity : std::uint8_t { Note, Warning, Error };

/// A safe fix cannot change what a working program computes.
enum class Applicability : std::uint8_t { Safe, Unsafe };

/// Replaces a range; an empty range inserts. Fixes may share an identical edit, which is then applied once.
struct Edit {
  Location range;
  std::string text;

  auto operator<=>(const Edit&) const = default;
  auto fields() { return std::tie(range, text); }
};

/// Applied whole or not at all.
struct Fix {
  std::string title;
  Applicability applicability = Applicability::Unsafe;
  std::vector<Edit> edits;

  auto fields() { return std::tie(title, applicability, edits); }
};

struct Note {
  Location location; ///< Not valid() for advice that has no place.
  std::string message;

  auto operator<=>(const Note&) const = default;
  auto fields() { return std::tie(location, message); }
};

/// A value that comes at run time, by its name in the source.
struct Input {
  std::string name;
  std::int64_t value = 0;

  auto fields() { return std::tie(name, value); }
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Warning;
  Location location; ///< The whole launch or printf call; inside a macro, the macro's use.
  std::string message;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  std::string function;           ///< Qualified name of the enclosing function.
  std::string kernel;             ///< Qualified name without template arguments; empty when unknown.
  std::uint32_t blockThreads = 0; ///< Set when a picture of used and idle lanes helps.
  Location inMacro;               ///< Where a macro's body spells the launch or call, so that a NOLINT there counts.
  std::vector<Input> witness;     ///< Inputs that show the fault, if it depends on any.
  std::string cause;              ///< If set, findings of a file and a rule with the same one are mended by one edit.
  std::string fingerprint;        ///< Survives moved lines and reformatting. Set by policy, not by rules.
  bool remote = false;            ///< It is in a file that a named one can break, but nothing says that one did.

  auto fields() {
    return std::tie(rule, severity, location, message, notes, fix, function, kernel, blockThreads, inMacro, witness,
                    cause, fingerprint, remote);
  }
};

} // namespace warplint

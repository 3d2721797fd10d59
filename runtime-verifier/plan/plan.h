// A plan as `warplint --plan` writes it. docs/verifier.md describes the format.
#pragma once

#include "base/system.h"

#include <map>
#include <string>
#include <vector>

namespace warplint::verify {

struct Edit {
  struct Place {
    std::size_t line = 1; ///< From 1.
    std::size_t byte = 0; ///< Within the line, from 0.
    auto operator<=>(const Place&) const = default;
  };
  std::string file;
  Place begin;
  Place end;
  std::string text;

  bool operator==(const Edit&) const = default;
};

/// A finding, as far as the verdict needs it. The lines are those of the original.
struct Subject {
  std::string rule;
  std::string file; ///< Relative to the project.
  unsigned line = 0;
  unsigned column = 0;
  unsigned firstLine = 0;
  unsigned lastLine = 0;
  std::string kernel;
  std::string fix;      ///< Its title.
  std::string notFixed; ///< Why there is nothing to verify; empty if there is.
  std::string alone;    ///< The version of the program that holds this fix and no other, if one can be built.
  bool derived = false; ///< Guessed from the runs, so that nothing is known of what the change is meant to do.
};

struct Unit {
  std::string file;
  std::vector<std::string> flags;
};

/// A generated `main` for one launcher.
struct Harness {
  struct Place {
    std::string file;
    unsigned firstLine = 0;
    unsigned lastLine = 0;
  };
  struct Input {
    std::string label;
    std::string rule; ///< Set if it is the witness of a finding.
  };
  std::string launcher;
  std::string obstacle;      ///< Why there is no code.
  std::vector<Place> places; ///< The launcher, and then its kernels.
  std::vector<Unit> units;   ///< The one that it includes, and then those to link with it.
  std::vector<Input> inputs;
  std::string support; ///< Stands before that unit,
  std::string code;    ///< and this after it.
};

/// The new texts of a project's files, by relative path.
using Texts = std::map<std::string, std::string>;

struct Plan {
  fs::path root; ///< As the plan states it, made absolute.
  std::map<std::string, std::string> fingerprints;
  std::vector<Unit> units;
  std::vector<Subject> subjects;
  std::map<std::string, std::vector<Edit>> versions; ///< "after" with all fixes, and each Subject::alone.
  std::vector<std::string> leftOut;
  std::vector<Harness> harnesses;
};

/// Throws an Error that names the file and the place in it.
Plan readPlan(const fs::path& file);

/// The first of the working folder, its parents and the plan's own root whose files are those that the plan was made
/// from. Only `chosen` is tried if it is not empty. Throws an Error that names a file that differs.
fs::path locateRoot(const Plan& plan, const fs::path& workingFolder, const fs::path& chosen);

/// Reads the files below `root`, and writes nothing.
Texts applyEdits(const std::vector<Edit>& edits, const fs::path& root);

} // namespace warplint::verify

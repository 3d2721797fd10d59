// The versions of a project that are to be compared, and the programs in it.
#pragma once

#include "gpu/scratch.h"
#include "trace/lab.h"

namespace warplint::verify {

struct Version {
  Tree tree;
  Texts texts; ///< Written over the copy of the tree.
};

struct Project {
  std::map<std::string, Version> versions; ///< Always "before" and "after".
  std::vector<Unit> units;
  std::vector<Subject> subjects;
  bool derive = false;
  std::vector<Harness> harnesses;

  [[nodiscard]] const fs::path& root() const { return versions.at("before").tree.root; }
  [[nodiscard]] std::optional<std::string> read(const std::string& version, const std::string& file) const;
};

/// `whole` as for listTree.
Project projectFromPlan(const Plan& plan, const fs::path& root, bool whole);
/// Two files or two folders.
Project projectFromPair(const fs::path& before, const fs::path& after, bool whole);

struct Program {
  std::string name;
  std::vector<Unit> units;          ///< The one with main comes first. None if the user's commands do the building.
  const Harness* harness = nullptr; ///< Set if the main is a generated one.
};

/// One for each unit that defines main, with the units in and below its folder that do not; all of these if there is
/// only one main.
std::vector<Program> findPrograms(const Project& project);

Changes changesIn(const Project& project, const std::string& name);
Case caseOf(const Project& project, const Program& program);

} // namespace warplint::verify

// Answers the linker's questions about a project.
#pragma once

#include "engine/resources.h"
#include "link/codebase.h"
#include "project/usage.h"

namespace warplint::engine {

class ProjectCodebase final : public link::Codebase {
public:
  ProjectCodebase(project::Project& project, project::Usage& usage, UnitLoader& loader, const Cache& cache);

  /// Loads the contexts of all these files at once, which keeps every worker busy.
  void prepare(const std::vector<project::FileId>& files);
  /// Loaded. A file that none of its likely includers turns out to read is tried alone.
  const std::vector<project::FileId>& contexts(project::FileId file);

  std::vector<std::string> contextsOf(const std::string& file) override;
  std::vector<std::string> unitsCalling(const std::string& name) override;
  std::vector<link::Definition> unitsDefining(const std::string& name) override;
  bool mayReadLastError(const std::string& unit) override;
  bool launches(const std::string& unit, const std::string& name) override;
  bool isDeclaredExtern(const std::string& name, const std::string& unit) override;
  bool includes(const std::string& unit, const std::string& header) override;
  std::string included(const std::string& file, std::string_view name) override;
  std::vector<std::string> includers(const std::string& file) override;
  Habits habits() override;
  const std::vector<KernelResources>& resourcesOf(const std::string& unit) override;
  link::UnitTraits traits(const std::string& unit) override;
  std::vector<std::shared_ptr<const ir::Unit>> load(const std::vector<std::string>& units) override;
  std::optional<std::string> keptRuns(const std::string& unit) override;
  void keepRuns(const std::string& unit, std::string_view bytes) override;

  /// The units that resourcesOf() could not compile.
  [[nodiscard]] std::vector<FileFailure> uncompiled() const;
  [[nodiscard]] std::vector<std::string> pathsOf(const std::vector<project::FileId>& ids) const;

private:
  project::Project& project_;
  project::IncludeGraph& graph_;
  project::Usage& usage_;
  UnitLoader& loader_;
  const Cache& cache_;
  std::map<std::string, UnitResources> resources_;
  std::map<project::FileId, std::vector<project::FileId>> contexts_;
  std::map<project::Name, std::vector<project::FileId>> callers_;
  std::set<std::string_view> foldersWithMain_;
  std::multimap<project::Name, project::FileId> externs_;
  std::optional<std::vector<project::FileId>> errorReaders_;
};

} // namespace warplint::engine

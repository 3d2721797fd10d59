// Decides from where to run the program so that every launch is seen with its callers: first from the entry points of
// its own unit, then from other files for as long as something is left to a caller.
#pragma once

#include "link/linker.h"
#include "link/site_table.h"

namespace warplint::link {

class Exploration {
public:
  Exploration(Codebase& codebase, const AnalysisSettings& settings, unsigned jobs)
      : codebase_(codebase), linker_(codebase), settings_(settings), jobs_(jobs) {}

  Facts explore(const std::vector<std::string>& files);

private:
  using Sites = std::set<flow::SiteRef>;
  /// By file and index, so that results are merged in the same order in every run.
  struct InOrder {
    bool operator()(FunctionRef left, FunctionRef right) const;
  };
  /// Entry points, and the sites for which each is run.
  using Tasks = std::map<FunctionRef, Sites, InOrder>;

  /// The functions of its unit that lead to `function`, itself included.
  [[nodiscard]] std::set<FunctionRef> ancestors(FunctionRef function, bool throughTables) const;
  void addEntries(FunctionRef function, const Sites& sites, Tasks& tasks, bool evenMentioned);
  void runAll(const std::vector<flow::RunRequest>& requests);
  void climb(Tasks tasks);
  void mergeRun(FunctionRef entry, const Sites& sites, Tasks& next);
  [[nodiscard]] Sites leftToCaller(FunctionRef entry, const Sites& sites) const;
  [[nodiscard]] bool calledInContext(FunctionRef entry, flow::SiteRef site) const;
  [[nodiscard]] bool isCalledOrphan(FunctionRef entry) const;
  [[nodiscard]] Tasks unreached() const;
  /// Whether a run for this site, from elsewhere, went through the function.
  [[nodiscard]] bool enteredFor(flow::SiteRef site, FunctionRef function) const;
  void reachTheRest();
  void mergeConfigurations(const Tasks& tasks);

  Codebase& codebase_;
  Linker linker_;
  const AnalysisSettings& settings_;
  unsigned jobs_;
  SiteTable table_;
  std::map<std::string, std::vector<std::string>> contexts_;
  Tasks holders_; ///< The functions that have the sites.
  std::map<flow::RunRequest, flow::RunResult> runs_;
  std::map<flow::SiteRef, std::set<FunctionRef>> merged_;
  /// What holds for a site unless a run from further up calls the entry through its address.
  struct Fallback {
    FunctionRef entry;
    flow::SiteRef site;
    Launch launch;
  };
  std::vector<Fallback> unlessCalled_;
  std::map<std::pair<flow::SiteRef, Location>, unsigned> instancesRun_;
  Sites handedUp_; ///< A run left their check to callers.
  Sites settled_;  ///< A run had the last word on their check.
  std::set<flow::SiteRef> behindPointer_;
  std::set<flow::SiteRef> cutOff_; ///< A run that should have reached them stopped at a limit.
};

} // namespace warplint::link

// Decides from where to run the program so that every launch is seen with its callers: first from the entry points of
// its own unit, then from other files for as long as something is left to a caller.
#pragma once

#include "link/runner.h"
#include "link/site_table.h"
#include "model/source_text.h"

namespace warplint::link {

class Exploration {
public:
  Exploration(Codebase& codebase, const AnalysisSettings& settings, const Sources& sources, unsigned jobs)
      : codebase_(codebase), linker_(codebase), runner_(codebase, linker_, settings, sources, jobs),
        settings_(settings), jobs_(jobs) {}

  checks::Records explore(const std::vector<std::string>& files);
  /// After explore(): one for each function outside a program that has a wanted launch.
  std::vector<Harness> harnesses(const std::vector<checks::Launch>& launches,
                                 const std::function<bool(const Location&)>& wanted);

private:
  /// What the runs of an entry's callees left open.
  struct Open {
    bool check = false;
    bool block = false;
    bool kernel = false;
    bool inputs = false;
    unsigned files = 0; ///< How many lie on the shortest way from the launch to the entry, its own included.
  };
  using Sites = std::set<cuda::SiteRef>;
  /// By file and index, so that results are merged in the same order in every run.
  struct InOrder {
    bool operator()(FunctionRef left, FunctionRef right) const;
  };
  /// Entry points, and the sites for which each is run.
  using Tasks = std::map<FunctionRef, Sites, InOrder>;

  /// The function around a lambda.
  static FunctionRef launcherOf(FunctionRef holder);
  /// The functions of its unit that lead to `function`, itself included.
  [[nodiscard]] std::set<FunctionRef> ancestors(FunctionRef function, bool throughTables) const;
  void addEntries(FunctionRef function, const Sites& sites, Tasks& tasks, bool evenMentioned);
  /// As addEntries(), for a caller of a function whose run has shown what is left to ask about each site.
  void addCaller(FunctionRef caller, const Sites& sites, FunctionRef callee, Tasks& tasks);
  /// Adds the entries whose runs have to be made again.
  void reopen(Tasks& tasks);
  [[nodiscard]] cuda::RunRequest requestFor(FunctionRef entry, cuda::SiteRef site) const;
  [[nodiscard]] const RunResult& runOf(FunctionRef entry, cuda::SiteRef site) const {
    return runner_.at(merged_.at(site).at(entry));
  }
  [[nodiscard]] Open openFor(FunctionRef entry, cuda::SiteRef site) const;
  void noteMissed(const RunResult& run, cuda::SiteRef site);
  /// What a run that did not get to a site still says of its check and its wait.
  void keepDoubts(const RunResult& run, FunctionRef entry, cuda::SiteRef site);
  void climb(Tasks tasks);
  void mergeRun(FunctionRef entry, const Sites& sites, Tasks& next);
  [[nodiscard]] Sites leftToCaller(FunctionRef entry, const Sites& sites) const;
  [[nodiscard]] bool calledInContext(FunctionRef entry, cuda::SiteRef site) const;
  [[nodiscard]] bool isCalledOrphan(FunctionRef entry) const;
  [[nodiscard]] bool isOutermost(FunctionRef entry);
  [[nodiscard]] Tasks unreached() const;
  /// Whether a run for this site, from elsewhere, went through the function.
  [[nodiscard]] bool enteredFor(cuda::SiteRef site, FunctionRef function) const;
  /// Likewise, and it left out nothing that bears on the launch's inputs.
  [[nodiscard]] bool decidedAbove(cuda::SiteRef site, FunctionRef function) const;
  void reachTheRest();
  void settleLocally();
  void judgeLaunchersAlone();
  void followErrors();
  void mergeConfigurations(const Tasks& tasks);

  Codebase& codebase_;
  Linker linker_;
  Runner runner_;
  const AnalysisSettings& settings_;
  unsigned jobs_;
  SiteTable table_;
  std::map<std::string, std::vector<std::string>> contexts_;
  Tasks holders_;                                                           ///< The functions that have the sites.
  std::map<cuda::SiteRef, std::map<FunctionRef, cuda::RunRequest>> merged_; ///< The run of each entry for each site.
  /// What holds for a site unless a run from further up calls the entry through its address.
  struct Fallback {
    FunctionRef entry;
    cuda::SiteRef site;
    Judgement judgement;
  };
  std::vector<Fallback> unlessCalled_;
  std::vector<Fallback> unlessDecided_; ///< Claims on inputs, which hold unless a run from further up judged the site.
  std::map<std::pair<FunctionRef, cuda::SiteRef>, Open> open_;
  std::vector<Fallback> ifOpen_; ///< Gaps that count only where open_ says so.
  std::map<std::pair<cuda::SiteRef, Location>, std::set<FunctionRef>> instancesRun_;
  std::set<cuda::SiteRef> behindPointer_;
  std::map<cuda::SiteRef, Gap> cutOff_; ///< A run that should have reached them stopped at a limit.
};

} // namespace warplint::link

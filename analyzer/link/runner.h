// Gets the result of each run as cheaply as it can: from an earlier lint, or with most other units left unread.
#pragma once

#include "link/linker.h"
#include "link/run_store.h"

namespace warplint::link {

class Runner {
public:
  Runner(Codebase& codebase, Linker& linker, const AnalysisSettings& settings, const Sources& sources, unsigned jobs)
      : codebase_(codebase), linker_(linker), settings_(settings), sources_(sources), jobs_(jobs) {}

  /// Those that have no result yet.
  void runAll(const std::vector<cuda::RunRequest>& requests);
  [[nodiscard]] const RunResult& at(const cuda::RunRequest& request) const { return runs_.at(request); }
  /// The results have nothing but Judgement::errors.
  std::vector<RunResult> followErrors(const std::vector<cuda::RunRequest>& requests);

  /// `unit` lies on the way from a caller to the launches of `focus`, so runs for them must read it.
  void noteWay(const ir::Unit& focus, const ir::Unit& unit);
  /// The runs that left unread what has since turned out to be on the way. runAll() makes them again.
  std::set<cuda::RunRequest> outdated();
  /// For later lints.
  void keep();

  [[nodiscard]] const Habits& habits() const { return habits_; }

private:
  enum class Purpose : std::uint8_t { Judge, FollowErrors };
  struct Way {
    std::set<std::string> units;
    std::set<FunctionRef> read;
    std::map<cuda::RunRequest, std::vector<FunctionRef>> unread;
    bool grown = false;
  };

  Way& wayTo(const ir::Unit& focus);
  void openStore(const ir::Unit& focus);
  std::vector<RunResult> runWhole(const std::vector<cuda::RunRequest>& requests, Purpose purpose);
  /// Thread-safe. `shared` is the excerpt of the entry, if that is at hand.
  RunResult run(const symbolic::Program& program, const cuda::RunRequest& request, Purpose purpose,
                const Excerpt* shared = nullptr);
  RunResult judge(const symbolic::Program& program, const cuda::RunRequest& request, RunStore::Solutions& solutions);

  Codebase& codebase_;
  Linker& linker_;
  const AnalysisSettings& settings_;
  const Sources& sources_;
  unsigned jobs_;
  const Habits habits_ = codebase_.habits();
  Excerpts excerpts_{sources_};
  std::map<cuda::RunRequest, RunResult> runs_;
  std::set<cuda::RunRequest> outdated_;
  std::map<const ir::Unit*, Way> ways_;
  std::map<const ir::Unit*, std::optional<RunStore>> stores_;
};

} // namespace warplint::link

// The runs for the launches of one unit, and the prover's answers to them, as they are kept between lints.
#pragma once

#include "checks/launch_record.h"
#include "link/excerpt.h"

namespace warplint::link {

struct RunResult {
  std::map<cuda::SiteRef, checks::Judgement> sites;
  std::set<symbolic::FunctionRef> entered;
  std::optional<Gap> lostPath;
  bool costly = false;    ///< A run from a caller would be longer still, which only a check is worth.
  bool abandoned = false; ///< It turned on code that was left unread.

  /// Null unless the run reached the site.
  [[nodiscard]] const checks::Judgement* find(cuda::SiteRef site) const;
};

/// Thread-safe.
class RunStore {
public:
  using Solutions = std::map<symbolic::Question, symbolic::Solution>;

  /// Starts from what save() gave; bytes that make no sense are ignored.
  explicit RunStore(std::string_view saved);
  /// Nothing if no run was added.
  std::optional<std::string> save();

  std::optional<RunResult> find(std::uint64_t key, const Excerpt& excerpt);
  void add(std::uint64_t key, const Excerpt& excerpt, const RunResult& run, const Solutions& solutions);

private:
  struct Entry {
    std::uint64_t key = 0;
    std::string bytes;

    auto fields() { return std::tie(key, bytes); }
  };
  /// The newest first.
  struct Contents {
    std::vector<Entry> runs;
    std::vector<Entry> solutions;

    auto fields() { return std::tie(runs, solutions); }
  };

  std::mutex mutex_;
  Contents earlier_;
  std::map<std::uint64_t, const std::string*> earlierRuns_;
  std::map<std::uint64_t, std::string> runs_; ///< Those of this lint.
  std::map<std::uint64_t, std::string> solutions_;
  bool added_ = false;
  bool taught_ = false;
};

} // namespace warplint::link

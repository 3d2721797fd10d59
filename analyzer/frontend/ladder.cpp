// Which passes a file gets. The choice rests on the file and the machine's headers alone, never on the cache.
#include "frontend/compiler.h"
#include "frontend/parse.h"
#include "frontend/sides.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace warplint::frontend {
namespace {

class Climb {
public:
  explicit Climb(const ParseJob& job) : job_(job), rung_(job.ladder.builtinRung()), best_(run(rung_)) {}

  ir::Unit finish() && {
    if (best_.unit.outcome.failure.empty()) {
      const std::set<std::string> implied = damaged() ? best_.clues.impliedHeaders : std::set<std::string>();
      if (!implied.empty()) attempt(including(rung_, implied));
      if ((best_.clues.needsNewerStandard || (damaged() && best_.clues.wantsNewerStandard)) &&
          job_.request.standard.empty())
        attempt(withCxx20(rung_));
      if (best_.clues.sidesDisagree) attempt(mergingSides(rung_));
      if (faithfulRungCouldHelp()) {
        std::set<std::string> headers = best_.libraryHeaders;
        headers.insert(implied.begin(), implied.end());
        Rung faithful = job_.ladder.faithfulRung(headers);
        if (job_.request.standard.empty()) faithful.prelude.standard = rung_.prelude.standard;
        attempt(rung_.mergesSides ? mergingSides(faithful) : faithful);
      }
      if (damaged()) nameAbsentLibraries();
      if (best_.needsHostPass) addHostPass();
    }
    ir::Unit unit = std::move(best_.unit);
    unit.request = job_.request;
    unit.outcome.filesRead.clear();
    for (const auto& [file, hash] : filesRead_) unit.outcome.filesRead.push_back({file, hash});
    unit.outcome.filesAbsent.assign(filesAbsent_.begin(), filesAbsent_.end());
    return unit;
  }

private:
  [[nodiscard]] bool damaged() const { return best_.unit.damage > 0; }

  /// The result depends on what every pass read, those that lost included.
  Pass run(const Rung& rung) {
    const auto start = std::chrono::steady_clock::now();
    Pass pass = parse(job_, rung);
    const ParseOutcome& outcome = pass.unit.outcome;
    for (const FileRead& read : outcome.filesRead) filesRead_.emplace(read.file, read.hash);
    filesAbsent_.insert(outcome.filesAbsent.begin(), outcome.filesAbsent.end());
    if (debugging()) {
      const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
      fmt::print(stderr, "parsed {:?} with {} headers{}: {} errors, {} damaged functions, {:.0f} ms\n",
                 job_.request.file, rung.name, pass.fromPreamble ? " from its preamble" : "", outcome.errors,
                 pass.unit.damage, time.count());
    }
    return pass;
  }

  void attempt(const Rung& rung) {
    Pass pass = run(rung);
    const auto score = [](const Pass& of) { return std::pair(of.unit.damage, of.unit.outcome.errors); };
    if (!pass.unit.outcome.failure.empty() || score(pass) >= score(best_)) return;
    best_ = std::move(pass);
    rung_ = rung;
  }

  static Rung including(Rung rung, const std::set<std::string>& headers) {
    rung.name += " implied";
    for (const std::string& header : headers) rung.settings += fmt::format("#include <{}>\n", header);
    return rung;
  }

  static Rung withCxx20(Rung rung) {
    rung.name += " C++20";
    rung.prelude.standard = "gnu++20";
    return rung;
  }

  static Rung mergingSides(Rung rung) {
    rung.name += " two-sided";
    rung.mergesSides = true;
    return rung;
  }

  /// A name that only looks like the toolkit's more likely comes from a header that is missing, or from HIP.
  [[nodiscard]] bool wantsToolkit() const {
    const bool otherSource =
        !best_.unit.outcome.missingHeaders.empty() || best_.libraryHeaders.contains("hip/hip_runtime.h");
    return best_.clues.wantsToolkit || (best_.clues.mayWantToolkit && !otherSource);
  }

  [[nodiscard]] bool faithfulRungCouldHelp() const {
    const ErrorClues& clues = best_.clues;
    const RealLibraries& real = job_.ladder.real();
    if (clues.clashesWithPrelude) return true; // The fault is the fast rung's own, and rare.
    return damaged() && ((wantsToolkit() && (real.toolkit || real.cccl)) || (clues.wantsTorch && real.torch));
  }

  /// A stand-in that fell short is a missing header to the user, who can supply the real one.
  void nameAbsentLibraries() {
    std::vector<std::string>& missing = best_.unit.outcome.missingHeaders;
    const RealLibraries& real = job_.ladder.real();
    if (best_.clues.wantsTorch && !real.torch && !best_.torchStandIns.empty())
      missing.push_back(*best_.torchStandIns.begin());
    if (wantsToolkit() && !real.cccl && !best_.toolkitStandIns.empty())
      missing.push_back(*best_.toolkitStandIns.begin());
  }

  void addHostPass() {
    Rung rung = rung_;
    rung.name += " host-side";
    rung.architecture = 0;
    rung.skipsKernels = true;
    Pass host = run(rung);
    if (host.unit.outcome.failure.empty()) joinSides(host.unit, std::move(best_.unit), job_.request);
    best_.unit = std::move(host.unit);
  }

  const ParseJob& job_;
  std::map<std::string, std::uint64_t> filesRead_;
  std::set<std::string> filesAbsent_;
  Rung rung_;
  Pass best_;
};

} // namespace

ir::Unit climb(const ParseJob& job) { return Climb(job).finish(); }

} // namespace warplint::frontend

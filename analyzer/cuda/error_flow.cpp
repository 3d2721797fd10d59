#include "cuda/error_flow.h"

#include "cuda/host_model.h"

#include <algorithm>
#include <utility>

namespace warplint::cuda {
namespace {

/// Programs ignore the results of these on purpose, and work whether they fail or not.
bool isOptional(std::string_view name) {
  return std::ranges::any_of(std::array{"Advise", "Prefetch", "PeerAccess", "egister", "SetAttribute", "Config",
                                        "SetLimit", "Flags", "PointerGet", "Query", "Profiler", "ExecUpdate"},
                             [&](const char* part) { return name.find(part) != std::string_view::npos; }) &&
         name.find("Create") == std::string_view::npos;
}

class ErrorModel : public symbolic::Model {
public:
  ErrorModel(const Program& program, const AnalysisSettings& settings, const RunRequest& request)
      : program_(program), settings_(settings), request_(request),
        interpreter_(program, memory_, *this, Interpreter::Mode::Program) {
    interpreter_.focus = request.focus;
    if (isAcross(request.mode)) interpreter_.mostTerms = symbolic::budget::kTermsOfOnwardRun;
  }

  std::map<SiteRef, ErrorFlow> run() && {
    const bool isMain = request_.entry->isMain();
    for (const Interpreter::Exit& exit : interpreter_.run(request_.entry, {})) {
      state() = exit.state;
      if (!isMain) interpreter_.useWhatCallersSee();
      const bool valued = use(exit.value) != kNoTerm;
      endings_.push_back({exit.state, isMain && valued ? succeeds(exit.value) : terms_.truth(true), true,
                          !isMain && valued && terms_.has(exit.value, trait::kStatus)});
    }
    std::unordered_map<TermId, TermId> looks;
    for (const Read& each : reads_) looks[each.looked] = terms_.truth(used_.contains(terms_.plain(each.status)));
    for (const End& ending : endings_) judgeEnding(ending, looks);
    judgeStarts();
    std::erase_if(flows_, [&](const auto& each) { return each.first.unit != request_.focus; });
    return std::move(flows_);
  }

  [[nodiscard]] std::size_t events() const override { return events_; }
  TermId extents(TermId value) override { return toDim3(terms_, value); }
  TermId load(TermId address, const ir::Unit&, const ir::Node& node) override {
    return memory_.load(state(), address, node.type);
  }
  void store(TermId address, TermId value, const ir::Unit&, const ir::Node&) override {
    memory_.store(state(), address, value);
  }

  TermId use(TermId value) override {
    const Term term = terms_.plainTerm(value);
    if ((term.traits & trait::kStatus) != 0 && used_.insert(term.plain).second)
      for (const TermId part : {term.a, term.b, term.c}) use(part);
    return value;
  }

  TermId callNamed(FunctionRef callee, const CallSite& call) override {
    if (settings_.checkWrappers.contains(callee->name) || settings_.checkWrappers.contains(callee->qualified))
      return failUnlessClear(call);
    const auto [known, added] = rows_.try_emplace(&*callee, nullptr);
    if (added) known->second = findApi(*callee);
    const ApiRow* row = known->second;
    if (row == nullptr) return kNoTerm;
    const Effect& effect = row->effect;
    if (effect.action == Action::Exit && !call.arguments.empty())
      endings_.push_back({state(), succeeds(call.arguments[0])});
    if (effect.action == Action::Exit || effect.action == Action::EventLoop) {
      state().alive = false;
      return terms_.constant(0);
    }
    if (effect.error == LastError::Returned || effect.error == LastError::Peeked)
      return read(call, effect.error == LastError::Returned);
    if (effect.error == LastError::Thrown) failUnlessClear(call);
    if (effect.error == LastError::Erased) stored() = 0;
    return row->givesStatus(*callee) ? mayFail(*callee, call) : kNoTerm;
  }

  [[nodiscard]] bool mustFollow(FunctionRef callee, const CallSite&) override {
    return (program_.effects(callee) & effect::kTouchesLastError) != 0 && stored() != 0;
  }

  void skipCall(const FunctionRef* callee, const CallSite& call) override {
    if (callee == nullptr || (*callee)->provenance == ir::Provenance::Library) return;
    // Past a budget, a function that is handed a status is taken for the check that it most often is.
    for (const TermId each : callee->hasBody() ? call.arguments : std::vector<TermId>{})
      if (terms_.plainTerm(each).type == Type::I32 && terms_.has(each, trait::kStatus))
        memory_.assume(state(), succeeds(each));
    if (callee->hasBody()) sideEnded();
    if ((program_.effects(*callee) & effect::kTouchesLastError) == 0) return;
    for (const auto& [id, failed] : memory_.maps.entries(stored())) {
      if (!callee->hasBody()) noteRead(id, failed);
      if (sources_[id].site.unit != nullptr) flows_[sources_[id].site].isRead = true;
    }
  }

  /// Most failures end the program on the spot. Forgetting those at once spares the prover long paths.
  void sideEnded() override {
    const auto isRuledOut = [&](TermId failed) { return terms_.isFalse(memory_.paths.decide(state().path, failed)); };
    constexpr std::size_t kLookedBack = 3;
    for (std::size_t id = sources_.size() - std::min(sources_.size(), kLookedBack); id < sources_.size(); ++id)
      if (sources_[id].status != kNoTerm && isRuledOut(terms_.truthOf(sources_[id].status)))
        stored() = memory_.maps.set(stored(), static_cast<std::uint32_t>(id), kNoTerm);
    if (reads_.empty() || !isRuledOut(reads_.back().failed)) return;
    const Read& last = reads_.back();
    if (seen(state()) == last.seenAfter) seen(state()) = last.seenBefore;
    if (stored() == last.stored) stored() = 0;
  }

  TermId launch(const CallSite& call) override {
    ++events_;
    const SiteRef site{&call.unit, static_cast<std::uint32_t>(call.node.value)};
    launches_.emplace_back(site, state());
    bool variable = false;
    for (const TermId extent : {call.arguments[1], call.arguments[2]})
      for (const char* axis : {"x", "y", "z"})
        variable |= !terms_.integerOf(terms_.select(extents(extent), terms_.key(axis), Type::U32));
    // The executions of a launch are one source, so that loops do not pile them up.
    const auto [known, added] = ofSite_.try_emplace(site, sources_.size());
    if (added) sources_.push_back({.site = site});
    sources_[known->second].variable |= variable;
    const TermId refused = terms_.symbol(Type::Bool);
    const auto form = static_cast<ir::LaunchForm>(call.node.detail);
    if (form != ir::LaunchForm::Driver) add(stored(), known->second, refused);
    if (form != ir::LaunchForm::Chevrons) noteRead(known->second, refused);
    return statusIf(refused);
  }

private:
  struct Source {
    SiteRef site;            ///< Of a launch.
    TermId status = kNoTerm; ///< Of a call.
    bool optional = false;
    bool variable = false;
  };
  struct Read {
    TermId failed = kNoTerm;
    TermId status = kNoTerm;
    TermId looked = kNoTerm; ///< Stands for whether anything uses the status, which shows only later.
    Maps::Map stored = 0;
    Maps::Map seenBefore = 0;
    Maps::Map seenAfter = 0;
  };
  struct End {
    State state;
    TermId success = kNoTerm;
    bool returns = false;
    bool givesStatus = false;
  };

  State& state() { return interpreter_.state; }
  /// The ledgers map each source to the condition under which it failed, and is stored or was seen.
  Maps::Map& stored() { return ledgerOf(state(), Ledger::ErrorStored); }
  static Maps::Map& seen(State& state) { return ledgerOf(state, Ledger::Unchecked); }

  TermId succeeds(TermId code) { return terms_.negate(terms_.truthOf(code)); }

  void add(Maps::Map& ledger, std::uint32_t id, TermId condition) {
    const TermId earlier = memory_.maps.find(ledger, id);
    ledger = memory_.maps.set(ledger, id, earlier == kNoTerm ? condition : terms_.either(earlier, condition));
  }

  /// One of the codes with which launches are refused.
  TermId statusIf(TermId failed) {
    TermId code = terms_.constant(1, Type::I32);
    for (const std::int64_t other : {9, 701})
      code = terms_.ite(terms_.symbol(Type::Bool, trait::kStatus), terms_.constant(other, Type::I32), code);
    return terms_.ite(failed, code, terms_.constant(0, Type::I32));
  }

  void noteRead(std::uint32_t id, TermId failed) {
    if (sources_[id].site.unit == nullptr) return;
    flows_[sources_[id].site].isRead = true;
    add(seen(state()), id, failed);
  }

  TermId read(const CallSite& call, bool resets) {
    ++events_;
    Read read{terms_.truth(false), kNoTerm, terms_.symbol(Type::Bool), stored(), seen(state())};
    for (const auto& [id, failed] : memory_.maps.entries(stored())) {
      read.failed = terms_.either(read.failed, failed);
      if (call.node.detail == 0) noteRead(id, terms_.both(failed, read.looked));
    }
    if (resets) stored() = 0;
    read.status = statusIf(read.failed);
    read.seenAfter = seen(state());
    return reads_.emplace_back(read).status;
  }

  TermId failUnlessClear(const CallSite& call) {
    const CallSite used{call.unit, kUsedCall, {}};
    memory_.assume(state(), succeeds(read(used, true)));
    sideEnded();
    return terms_.constant(0, call.node.type);
  }

  TermId mayFail(const ir::Function& callee, const CallSite& call) {
    ++events_;
    for (std::size_t i = 0; i < call.arguments.size() && i < 64; ++i)
      if (const Term given = terms_.plainTerm(use(call.arguments[i]));
          ((callee.writes >> i) & 1U) != 0 && given.kind >= Kind::Symbol && given.type == Type::Pointer)
        memory_.forget(state(), given.plain, trait::kNoInput);
    // Only the runtime keeps a last error.
    const bool optional = isOptional(callee.name);
    if (!callee.name.starts_with("cuda") || (call.node.detail != 0 && !optional)) return terms_.constant(0, Type::I32);
    sources_.push_back({.status = terms_.symbol(Type::I32, trait::kStatus), .optional = optional});
    add(stored(), static_cast<std::uint32_t>(sources_.size() - 1), terms_.truthOf(sources_.back().status));
    return sources_.back().status;
  }

  bool canHold(const Conditions& goal, const State& at) {
    return !memory_.prover.find(goal, memory_.paths.conditions(at.path)).refuted();
  }

  void judgeEnding(End ending, std::unordered_map<TermId, TermId>& looks) {
    for (const auto& [id, failed] : memory_.maps.entries(seen(ending.state))) {
      ErrorFlow& flow = flows_[sources_[id].site];
      const bool news = (ending.returns && !flow.outlived) || (!ending.givesStatus && !flow.absorbed);
      if (!news || !canHold({terms_.rewrite(failed, looks), ending.success}, ending.state)) continue;
      flow.outlived |= ending.returns;
      flow.absorbed |= !ending.givesStatus;
    }
  }

  /// Whether an error of this source, left from before a launch, bears on the launch's check.
  bool isNotable(const Source& source) {
    return source.site.unit != nullptr ? source.variable || flows_[source.site].outlived
                                       : source.optional || used_.contains(source.status);
  }

  void judgeStarts() {
    std::map<std::uint32_t, TermId> notable;
    Maps::Map last = 0;
    for (const auto& [site, before] : launches_) {
      const Maps::Map now = ledgerOf(before, Ledger::ErrorStored);
      for (const std::uint32_t id : memory_.maps.differences(std::exchange(last, now), now)) {
        notable.erase(id);
        if (const TermId failed = memory_.maps.find(now, id); failed != kNoTerm && isNotable(sources_[id]))
          notable[id] = failed;
      }
      if (site.unit == request_.focus) judgeStart(flows_[site], before, notable);
    }
  }

  void judgeStart(ErrorFlow& flow, const State& before, const std::map<std::uint32_t, TermId>& stored) {
    constexpr std::size_t kMostWeighed = 256;
    if (stored.size() > kMostWeighed) {
      flow.followsHandledCall = flow.followsHandledLaunch = true;
      return;
    }
    TermId handled = terms_.truth(false);
    for (const auto& [id, failed] : stored) {
      const Source& source = sources_[id];
      if (source.site.unit == nullptr) {
        handled = terms_.either(handled, failed);
        continue;
      }
      flow.followsHandledLaunch |= flows_[source.site].outlived;
      if (source.variable) flow.followsVariable.insert(source.site.unit->locate((*source.site).span));
    }
    if (!flow.followsHandledCall && !terms_.isFalse(handled)) flow.followsHandledCall = canHold({handled}, before);
  }

  static constexpr ir::Node kUsedCall{.op = ir::Op::Call};

  const Program& program_;
  const AnalysisSettings& settings_;
  RunRequest request_;
  Memory memory_;
  Terms& terms_ = memory_.terms;
  Interpreter interpreter_;
  std::size_t events_ = 0;
  std::vector<Source> sources_;
  std::map<SiteRef, std::uint32_t> ofSite_;
  std::unordered_set<TermId> used_;
  std::unordered_map<const ir::Function*, const ApiRow*> rows_;
  std::vector<std::pair<SiteRef, State>> launches_;
  std::vector<Read> reads_;
  std::vector<End> endings_;
  std::map<SiteRef, ErrorFlow> flows_;
};

} // namespace

void ErrorFlow::absorb(ErrorFlow other) {
  for (const auto flag : {&ErrorFlow::isRead, &ErrorFlow::outlived, &ErrorFlow::absorbed,
                          &ErrorFlow::followsHandledCall, &ErrorFlow::followsHandledLaunch})
    this->*flag |= other.*flag;
  followsVariable.merge(other.followsVariable);
}

std::map<SiteRef, ErrorFlow> followErrors(const Program& program, const AnalysisSettings& settings,
                                          const RunRequest& request) {
  return ErrorModel(program, settings, request).run();
}

} // namespace warplint::cuda

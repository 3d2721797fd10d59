#include "cuda/host_model.h"

#include "cuda/containers.h"
#include "symbolic/budget.h"

#include <algorithm>
#include <cctype>

namespace warplint::cuda {
namespace {

struct NeedsUnreadCode : std::exception {};

bool has(std::string_view name, std::string_view part) { return name.find(part) != std::string_view::npos; }

/// OpenGL, Vulkan, MPI and their kind, whose headers are often missing and which know nothing of CUDA errors.
bool belongsToOtherApi(std::string_view name) {
  if (name.starts_with('~')) name.remove_prefix(1);
  static constexpr std::array<std::string_view, 10> kPrefixes{"gl", "glut",  "glfw",    "glew", "egl",
                                                              "vk", "NvSci", "NvMedia", "nvtx", "MPI_"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
    return name.size() > prefix.size() && name.starts_with(prefix) &&
           std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0 && !has(name, "CHECK");
  });
}

/// CV_Assert and cudaSafeCall do; reference and hipfftExecC2C do not.
bool soundsLikeMacro(std::string_view name) {
  return std::islower(static_cast<unsigned char>(name.front())) == 0 ||
         std::ranges::any_of(std::array{"cuda", "Cuda", "CUDA", "gpu", "Safe", "safe", "ssert", "sync"},
                             [&](const char* part) { return has(name, part); });
}

/// Whether a function that cannot be seen may well read the last error.
bool soundsLikeCheck(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  // The end of a status or error object checks nothing; that of a checker may.
  return has(lower, "check") || has(lower, "chk") ||
         (!name.starts_with('~') && (has(lower, "error") || has(lower, "status")));
}

} // namespace

std::uint8_t effectsOfCalling(const ir::Function& function) {
  const ApiRow* row = findApi(function);
  if (row == nullptr) {
    const bool unseen =
        function.provenance == ir::Provenance::Project || function.provenance == ir::Provenance::Undeclared;
    if (!unseen) return 0;
    return soundsLikeCheck(function.name) ? effect::kMayWait | effect::kModelled | effect::kTouchesLastError
                                          : effect::kMayWait;
  }
  const Effect& does = row->effect;
  if (does.action == Action::ReadHost || (does.action == Action::Allocate && row->basis == Basis::Standard)) return 0;
  if (does.action == Action::AwaitThread) return effect::kMayWait;
  std::uint8_t effects = does.action != Action::None || row->givesStatus(function) ? effect::kModelled : 0;
  const bool waits = does.waits != Wait::No || does.action == Action::Copy || does.action == Action::Free ||
                     does.action == Action::Query;
  if (waits) effects |= does.waits == Wait::Maybe ? effect::kMayWait : effect::kMayWait | effect::kModelled;
  if (does.error != LastError::Kept)
    effects |= effect::kTouchesLastError | (does.error == LastError::Unknown ? 0 : effect::kModelled);
  return effects;
}

HostModel::HostModel(const Program& program, HostView& view, const RunRequest& request)
    : program_(program), view_(view), mode_(request.mode),
      interpreter_(program, memory_, *this, Interpreter::Mode::Program) {
  interpreter_.entersHandlers = mode_ == RunMode::Failures;
  interpreter_.focus = request.focus;
  view_.kernels.enabled = mode_ != RunMode::Local;
  if (isAcross(mode_)) view_.kernels.termsLeft = symbolic::budget::kTermsToRereadKernels;
  if (mode_ == RunMode::Onward) interpreter_.mostTerms = symbolic::budget::kTermsOfOnwardRun;
}

void HostModel::run() {
  const FunctionRef entry = view_.entry;
  if (!entry->isMain()) queues_.setDevice(state(), terms_.symbol(Type::I32, trait::kNoInput));
  for (std::size_t i = 0; i < entry->parameters && i < entry->locals.size(); ++i)
    view_.parameters.push_back(terms_.symbol(entry->locals[i].type));
  for (const Interpreter::Exit& exit : interpreter_.run(entry, view_.parameters)) {
    state() = exit.state;
    const State beforeUse = state();
    const TermId value = use(exit.value);
    if (!entry->isMain()) interpreter_.useWhatCallersSee();
    for (const WorkId id :
         memory_.maps.differences(ledgerOf(beforeUse, Ledger::Unchecked), ledgerOf(state(), Ledger::Unchecked)))
      view_.statusLeftToCaller.insert(view_.work[id].site);
    const bool codeMatters = entry->isMain() && value != kNoTerm;
    const ir::Span last{entry->span.file, entry->span.end - 1, entry->span.end};
    end(entry.unit->locate(exit.span.file != 0 ? exit.span : last),
        codeMatters ? terms_.negate(terms_.truthOf(value)) : terms_.truth(true), false, exit.eventsBefore);
  }
  for (const auto& [function, visits] : interpreter_.entered()) view_.entered.insert(function);
  if (const auto& cause = interpreter_.lostPath()) view_.lostPath = cause->gap();
  view_.costly = isAcross(mode_) && terms_.size() > symbolic::budget::kTermsOfCostlyRun;
}

void HostModel::end(const Location& place, TermId success, bool exits, std::size_t eventsBefore) {
  if (terms_.isFalse(success) || mode_ == RunMode::Failures) return;
  const bool endsProgram = view_.entry->isMain();
  if (endsProgram) {
    exiting_ = true;
    for (const TermId handler : std::vector<TermId>(exitHandlers_)) interpreter_.invoke(handler);
    interpreter_.runFinalizers(*view_.entry.unit);
    exiting_ = false;
  }
  if (state().alive)
    view_.endings.push_back({{place, state()}, success, endsProgram, !exits && !endsProgram, eventsBefore});
}

void HostModel::noteCall(const CallSite& call, bool isLaunch) {
  if (view_.settings.check == CheckPolicy::Immediately || (isLaunch && view_.settings.sync == SyncPolicy::EveryLaunch))
    view_.calls.push_back({{call.location(), state()}, isLaunch});
}

const ApiRow* HostModel::rowOf(const ir::Function& function) {
  const auto [known, added] = rows_.try_emplace(&function, nullptr);
  if (added) known->second = findApi(function);
  return known->second;
}

TermId HostModel::callNamed(FunctionRef callee, const CallSite& call) {
  const AnalysisSettings& settings = view_.settings;
  const auto listed = [&](const std::set<std::string>& names) {
    return names.contains(callee->name) || names.contains(callee->qualified);
  };
  if (listed(settings.checkWrappers) || listed(settings.syncWrappers)) {
    for (const TermId each : call.arguments) use(each);
    if (listed(settings.syncWrappers)) ledgerOf(state(), Ledger::Running) = 0;
    if (listed(settings.checkWrappers)) use(readLastError(call, true));
    return terms_.constant(0, call.node.type);
  }
  const ApiRow* row = callee.hasBody() ? nullptr : rowOf(*callee);
  if (const TermId result = followContainer(memory_, state(), *callee, call)) {
    if (row != nullptr) apply(*row, *callee, call);
    return result;
  }
  if (row == nullptr) return kNoTerm;
  // The rest first go the way of any unseen call, which invokes callbacks and forgets what they may write.
  const Action action = row->effect.action;
  const bool ownResult = action != Action::None && action != Action::Enqueue && action != Action::AwaitThread &&
                         action != Action::ReadHost && action != Action::GuardDevice;
  return ownResult || row->givesStatus(*callee) ? apply(*row, *callee, call) : kNoTerm;
}

bool HostModel::mustFollow(FunctionRef callee, const CallSite& call) {
  const std::uint8_t effects = program_.effects(callee);
  if ((effects & effect::kTouchesLastError) != 0 && ledgerOf(state(), Ledger::ErrorStored) != 0) return true;
  if (ledgerOf(state(), Ledger::Running) == 0) return false;
  if ((effects & effect::kMayWait) != 0 && view_.entry->isMain() && (effects & effect::kLaunches) == 0) return true;
  return hostVisibleWrites_ && std::ranges::any_of(call.arguments, [&](TermId each) {
           return terms_.plainTerm(each).kind == Kind::Item && writers_.contains(memory_.place(each).object);
         });
}

void HostModel::leave(FunctionRef callee, std::size_t firstEvent) {
  if ((program_.effects(callee) & effect::kLaunches) == 0) return;
  Visited& visited = visited_[callee.unit->locate(callee->span)];
  visited.followed = true;
  for (const Ledger ledger : {Ledger::Unchecked, Ledger::Running})
    for (const WorkId id : state().alive ? view_.listed({{}, state()}, ledger) : std::vector<WorkId>{})
      if (view_.work[id].event > firstEvent && view_.work[id].isLaunch)
        visited.leftOwed.emplace(view_.work[id].site, ledger);
}

/// Its launches may be left owed, unless the visits that were followed met their duties.
void HostModel::skipBody(FunctionRef callee, const CallSite& call) {
  const bool givesNumber = ir::isInteger(call.node.type) && call.node.detail == 0 && !callee.hasBody();
  if (program_.isSpared(callee) && (givesNumber || ledgerOf(state(), Ledger::ErrorStored) != 0 ||
                                    (hostVisibleWrites_ && ledgerOf(state(), Ledger::Running) != 0)))
    throw NeedsUnreadCode();
  const Cause cause{GapKind::Limit,
                    "a call of '{}' was not followed, since the program is too long",
                    {&call.unit, call.node.span, {}, callee->name}};
  const std::uint8_t effects = program_.effects(callee);
  if ((effects & effect::kModelled) != 0) queues_.markDeviceChosen(state());
  if ((effects & (effect::kMayWait | effect::kCallsUnknown)) != 0) {
    doubtWaits(cause);
    queues_.blur();
  }
  if ((effects & effect::kTouchesLastError) != 0) doubtChecks(cause);
  if ((effects & effect::kLaunches) == 0) return;
  const auto [behind, added] = sitesBehind_.try_emplace(callee);
  if (added) behind->second = program_.sitesBehind(callee, *interpreter_.focus, false);
  const Visited& visited = visited_[callee.unit->locate(callee->span)];
  const bool news = interpreter_.bringsNews(callee, call);
  for (const std::uint32_t index : behind->second) {
    const SiteRef site{interpreter_.focus, index};
    view_.skipped.try_emplace(site, cause.gap());
    if (news) view_.unjudged.try_emplace(site, cause.gap());
    std::optional<WorkId> id;
    for (const Ledger ledger : {Ledger::Unchecked, Ledger::Running}) {
      if (mode_ == RunMode::Failures || (visited.followed && !visited.leftOwed.contains({site, ledger}))) continue;
      if (!id) {
        const TermId anywhere = terms_.apply(terms_.key("#any stream"), kNoTerm, Type::Pointer);
        id = addWork({.site = site, .location = call.location(), .ticket = queues_.enqueue(state(), anywhere)});
        absorbEarlier(*id);
      }
      owe(ledger, *id, terms_.truth(true));
      if (ledger == Ledger::Unchecked) owe(Ledger::ErrorStored, *id, terms_.truth(true));
      doubt(ledger, *id, cause);
    }
  }
}

void HostModel::skipUnseen(const ir::Function& function, const CallSite& call) {
  const bool unseen =
      function.provenance == ir::Provenance::Undeclared || function.provenance == ir::Provenance::Project;
  if (!unseen || belongsToOtherApi(function.name)) return;
  const Origin origin{&call.unit, call.node.span, {}, function.name};
  // An undeclared name that makes a statement of its own may be a macro, and hold anything.
  const bool macro = function.provenance == ir::Provenance::Undeclared && call.node.detail == 1 && !function.method &&
                     !function.name.empty() && soundsLikeMacro(function.name);
  if (macro || has(function.name, "evice") || has(function.name, "uard")) queues_.markDeviceChosen(state());
  if (macro || soundsLikeCheck(function.name))
    doubtChecks({GapKind::UnseenCode,
                 "'{}' may check it, but its definition was not found; if it does, list it under check-wrappers",
                 origin});
  if (function.pure && !soundsLikeCheck(function.name)) return;
  doubtWaits({GapKind::UnseenCode,
              "'{}' may wait for it, but its definition was not found; if it does, list it under sync-wrappers",
              origin});
  queues_.blur();
}

void HostModel::skipCall(const FunctionRef* callee, const CallSite& call) {
  if (callee == nullptr) {
    if (call.node.op == ir::Op::CallIndirect)
      doubtWaits({GapKind::UnseenCode, "a call through a pointer may wait for it", {&call.unit, call.node.span}});
  } else if (callee->hasBody() || program_.isSpared(*callee)) {
    skipBody(*callee, call);
  } else if (const ApiRow* row = rowOf(**callee)) {
    apply(*row, **callee, call);
  } else {
    skipUnseen(**callee, call);
  }
}

void HostModel::hostReads(TermId address, bool whole, const Location& place) {
  if (!hostVisibleWrites_ || ledgerOf(state(), Ledger::Running) == 0 || terms_.plainTerm(address).type != Type::Pointer)
    return;
  const Place at = memory_.place(address);
  const Space space = memory_.object(at.object).space;
  const auto writers = writers_.find(at.object);
  if (writers == writers_.end() || (space != Space::Managed && space != Space::Pinned)) return;
  HostRead read{{place, state()}, {at.object, fieldOf(terms_, at), memory_.byteOffset(at)}};
  if (whole) read.footprint.end = terms_.constant(std::int64_t{1} << 62);
  std::ranges::copy_if(writers->second, std::back_inserter(read.writers),
                       [&](WorkId id) { return owed(Ledger::Running, id) != kNoTerm; });
  if (read.footprint.start != kNoTerm && !read.writers.empty()) view_.reads.push_back(std::move(read));
}

TermId HostModel::load(TermId address, const ir::Unit& unit, const ir::Node& node) {
  if (hostVisibleWrites_) hostReads(address, false, unit.locate(node.span));
  return memory_.load(state(), address, node.type);
}

TermId HostModel::readClock(const CallSite& call) {
  ++events_;
  readings_.push_back({{call.location(), state()}, static_cast<WorkId>(view_.work.size())});
  const TermId reading = terms_.make({.kind = Kind::Clock,
                                      .traits = trait::kClock | trait::kNoInput,
                                      .value = static_cast<std::int64_t>(readings_.size() - 1)});
  const auto target = std::ranges::find_if(call.arguments, [&](TermId each) {
    return terms_.plainTerm(each).type == Type::Pointer && !terms_.integerOf(each);
  });
  if (target == call.arguments.end()) return terms_.apply(reading, kNoTerm, call.node.type);
  memory_.store(state(), *target, reading);
  return terms_.constant(0, Type::I32);
}

TermId HostModel::onlyClockIn(TermId value) {
  std::set<TermId> seen;
  std::vector<TermId> work{terms_.plain(value)};
  TermId found = kNoTerm;
  while (!work.empty()) {
    const Term term = terms_[work.back()];
    work.pop_back();
    if ((term.traits & trait::kClock) == 0 || !seen.insert(term.plain).second) continue;
    if (term.kind == Kind::Clock && std::exchange(found, term.plain) != kNoTerm) return kNoTerm;
    work.insert(work.end(), {term.a, term.b, term.c});
  }
  return found;
}

TermId HostModel::compute(Kind kind, TermId left, TermId right, TermId result) {
  if (kind == Kind::Rem) view_.remainders.push_back({kind, left, right});
  if (kind == Kind::BitAnd)
    view_.remainders.push_back({kind, left, terms_.arithmetic(Kind::Add, right, terms_.constant(1), Type::I64)});
  // As in n - n / b * b.
  for (auto [factor, other] : {std::pair(left, right), std::pair(right, left)}) {
    while (kind == Kind::Mul && (terms_[factor].kind == Kind::Named || terms_[factor].kind == Kind::Cast))
      factor = terms_[factor].a;
    if (const Term quotient = terms_[factor];
        kind == Kind::Mul && quotient.kind == Kind::Div && terms_.same(quotient.b, other))
      view_.remainders.push_back({kind, quotient.a, quotient.b});
  }
  if (kind > Kind::Sub || !terms_.has(left, trait::kClock) || !terms_.has(right, trait::kClock)) return result;
  const TermId later = onlyClockIn(left);
  const TermId earlier = onlyClockIn(right);
  if (later == kNoTerm || earlier == kNoTerm) return result;
  const auto [first, last] = std::minmax({terms_[earlier].value, terms_[later].value});
  const Reading& stop = readings_[static_cast<std::size_t>(last)];
  const WorkId begin = readings_[static_cast<std::size_t>(first)].firstLater;
  if (begin != stop.firstLater) view_.intervals.push_back({stop, begin, stop.firstLater, state().path});
  return result;
}

std::unique_ptr<HostView> runHost(const Program& program, const AnalysisSettings& settings, const RunRequest& request) {
  auto view = std::make_unique<HostView>(program, settings, request.entry);
  try {
    HostModel(program, *view, request).run();
  } catch (const NeedsUnreadCode&) {
    return nullptr;
  }
  return view;
}

} // namespace warplint::cuda

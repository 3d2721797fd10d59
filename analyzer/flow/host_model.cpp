#include "flow/host_model.h"

#include "model/gpu_limits.h"

#include <algorithm>

namespace warplint::flow {
using ir::LaunchForm;
namespace {

constexpr std::size_t kHostFuel = 600'000;
constexpr std::size_t kTermsOfCostlyRun = 50'000;
constexpr unsigned kExecutionsKeptApart = 3;

// Values of the runtime's enumerations, which the driver's share.
constexpr std::int64_t kNonBlocking = 1;
constexpr std::int64_t kHostToHost = 0;
constexpr std::int64_t kHostToDevice = 1;
constexpr std::int64_t kDeviceToDevice = 3;
constexpr std::int64_t kMaxDynamicSharedSize = 8;

bool wantsBreakingInputs(const AnalysisSettings& settings) {
  return settings.rules.contains("maybe-empty-launch") || settings.rules.contains("unbounded-launch-size");
}

} // namespace

HostModel::HostModel(const Program& program, const AnalysisSettings& settings, const RunRequest& request)
    : program_(program), settings_(settings), mode_(request.mode), interpreter_(program, memory_, *this, kHostFuel),
      observer_(program, memory_, interpreter_, wantsBreakingInputs(settings)) {
  interpreter_.entersHandlers = mode_ == RunMode::Failures;
  interpreter_.focus = request.focus;
}

RunResult HostModel::run(FunctionRef entry) {
  entry_ = entry;
  for (const Interpreter::Exit& exit : interpreter_.run(entry, {})) {
    state() = exit.state;
    for (const auto& [work, owed] : memory_.maps.entries(state().duty(Duty::Check)))
      work_[work].site->statusLeftToCaller = true;
    const TermId value = use(exit.value);
    if (!entry->isMain()) interpreter_.useWhatCallersSee();
    const bool codeMatters = entry->isMain() && value != kNoTerm;
    const ir::Span end{entry->span.file, entry->span.end - 1, entry->span.end};
    judgeExit(entry.unit->locate(exit.span.file != 0 ? exit.span : end),
              codeMatters ? terms_.negate(terms_.truthOf(value)) : terms_.truth(true), Ending::Return,
              exit.eventsBefore);
  }
  observer_.finish();
  reportTimings();
  for (const auto& [function, visits] : interpreter_.entered()) result_.entered.insert(function);
  result_.cutShort = interpreter_.cutShort();
  result_.costly = mode_ == RunMode::Across && terms_.size() > kTermsOfCostlyRun;
  return std::move(result_);
}

TermId HostModel::queueOf(const CallSite& call, std::size_t argument) const {
  const TermId value = argument < call.arguments.size() ? call.arguments[argument] : terms_.truth(false);
  return queues_.resolve(value, call.unit.request.perThreadStream);
}

HostModel::WorkId HostModel::addWork(Work work) {
  work.event = ++events_;
  work_.push_back(std::move(work));
  return static_cast<WorkId>(work_.size() - 1);
}

/// After a few executions of a site, the latest stands for the rest, so that loops and templates do not pile up work.
HostModel::WorkId HostModel::addLaunch(Work work) {
  auto& [count, latest] = executions_[{work.site, work.ticket.stream}];
  // One that is still open on another branch must stay as it is.
  const bool elsewhere =
      count != 0 && !work_[latest].everChecked && memory_.maps.find(state().duty(Duty::Check), latest) == kNoTerm;
  if (count < kExecutionsKeptApart * (elsewhere ? 4 : 1)) {
    ++count;
    return latest = addWork(std::move(work));
  }
  Work& kept = work_[latest];
  kept.event = ++events_;
  kept.everChecked = kept.everWaited = false;
  kept.repeated = true;
  kept.footprints = std::move(work.footprints);
  return latest;
}

TermId HostModel::launch(const CallSite& call) {
  if (&call.unit != interpreter_.focus && mode_ == RunMode::Across && !interpreter_.isShort()) {
    observer_.passOver(call);
    ++events_;
    return status();
  }
  const auto form = static_cast<LaunchForm>(call.node.detail);
  const auto index = static_cast<std::uint32_t>(call.node.value);
  Launch& launch = result_.sites[{&call.unit, index}];
  const FunctionRef function = interpreter_.current();
  launch.reached = true;
  launch.damaged |= function->damaged;
  launch.inLoop |= interpreter_.inLoop();
  launch.onDevice |= entry_->deviceOnly;
  if (settings_.check == CheckPolicy::Immediately)
    noteLate(Duty::Check, &Launch::checkedLate, call.location(), "this launch comes first");
  if (settings_.sync == SyncPolicy::EveryLaunch)
    noteLate(Duty::Wait, &Launch::waitedLate, call.location(), "this launch comes first");

  const TermId stream = queueOf(call, 4);
  const WorkId work = addLaunch({.site = &launch,
                                 .location = call.location(),
                                 .ticket = {stream},
                                 .function = function,
                                 .stream = call.unit.locate(call.unit.sites[index].arguments[3]),
                                 .footprints = observer_.observe(call, launch)});
  if (mode_ == RunMode::Failures) return terms_.symbol(Type::I32);
  owe(Duty::Check, work, terms_.truth(true));
  if (form != LaunchForm::Driver) owe(Duty::ErrorStored, work, terms_.truth(true));
  const bool captured =
      capture_ && (capture_->queues.contains(stream) || capture_->queues.contains(kNoTerm) || stream == kNoTerm);
  launch.captured |= captured;
  if (capture_ && captured) {
    capture_->work.push_back(work);
  } else if (!launch.onDevice) {
    work_[work].ticket = queues_.enqueue(stream);
    findRace(work_[work]);
    start(work);
  }
  return status(memory_.maps.set(0, work, terms_.truth(true)));
}

void HostModel::fillOutputs(const ir::Function& callee, const CallSite& call) {
  for (std::size_t i = 0; i < call.arguments.size() && i < 64; ++i) {
    const Term argument = terms_.plainTerm(call.arguments[i]);
    if (((callee.writes >> i) & 1U) != 0 && argument.kind >= Kind::Symbol && argument.type == Type::Pointer)
      memory_.forget(state(), argument.plain, trait::kNoInput);
  }
}

TermId HostModel::deviceAttribute(TermId attribute) {
  static constexpr std::array<std::int64_t, 10> kByNumber{
      gpu::kMaxThreads, gpu::kMaxBlock[0], gpu::kMaxBlock[1],        gpu::kMaxBlock[2],   gpu::kMaxGrid[0],
      gpu::kMaxGrid[1], gpu::kMaxGrid[2],  gpu::kDefaultSharedBytes, 64 * gpu::kKilobyte, gpu::kWarpSize};
  const std::int64_t number = terms_.integerOf(attribute).value_or(0);
  if (number < 1 || number > std::ssize(kByNumber)) return terms_.symbol(Type::I32, trait::kNoInput);
  return terms_.constant(kByNumber[static_cast<std::size_t>(number - 1)], Type::I32);
}

void HostModel::streamCall(Api api, const CallSite& call) {
  const std::vector<TermId>& given = call.arguments;
  const TermId first = queueOf(call, 0);
  const TermId second = queueOf(call, 1);
  switch (api) {
  case Api::CreateStream:
  case Api::CreateEvent: {
    const auto flags = api == Api::CreateStream && given.size() > 1 ? terms_.integerOf(given[1]) : 0;
    memory_.store(state(), given[0],
                  queues_.create(api == Api::CreateStream && (flags.value_or(0) & kNonBlocking) == 0));
    break;
  }
  case Api::RecordEvent:
  case Api::StreamWaitEvent:
    queues_.enqueue(api == Api::RecordEvent ? second : first);
    queues_.order(second, first);
    if (api == Api::RecordEvent && !readings_.empty()) markPending(second, &Work::timedWhole);
    if (capture_ && capture_->queues.contains(second)) capture_->queues.insert(first);
    break;
  case Api::BeginCapture: capture_ = Capture{{first}, {}}; break;
  case Api::EndCapture: {
    const TermId graph = queues_.create(false);
    if (capture_) graphs_[graph] = capture_->work;
    capture_.reset();
    if (given.size() > 1) memory_.store(state(), given[1], graph);
    break;
  }
  case Api::InstantiateGraph:
    if (given.size() > 1) memory_.store(state(), given[0], given[1]);
    break;
  default:
    for (const WorkId captured : graphs_[first]) {
      Work replay = work_[captured];
      replay.ticket = queues_.enqueue(second);
      start(addWork(std::move(replay)));
    }
  }
}

void HostModel::memoryCall(Api api, const ir::Function& callee, const CallSite& call) {
  const std::vector<TermId>& given = call.arguments;
  if (api == Api::RegisterHost) {
    memory_.object(memory_.place(given[0]).object).registered = true;
  } else if (api == Api::DevicePointerOfHost) {
    memory_.store(state(), given[0], given[1]);
  } else {
    Storage storage = api == Api::AllocateManaged ? Storage::Managed : Storage::Pinned;
    if (api == Api::AllocateDevice) storage = Storage::Device;
    memory_.store(state(), given[0],
                  memory_.allocate({storage, {&call.unit, call.node.span, Origin::Role::Text, callee.name}, given[1]}));
  }
}

void HostModel::copy(Api api, const ir::Function& callee, const CallSite& call) {
  const std::vector<TermId>& given = call.arguments;
  const Place target = memory_.place(given[0]);
  const Place source = memory_.place(given[1]);
  const auto onDevice = [&](const Place& place) { return memory_.object(place.object).storage == Storage::Device; };
  const bool known = memory_.maps.find(state().cells, target.object) != kNoTerm;
  if (((callee.writes & 1U) != 0) && (known || !onDevice(target))) memory_.forget(state(), given[0], trait::kNoInput);
  // A record that is copied to the device takes its pointers along.
  if (onDevice(target) && target.steps.size() == 1 && terms_.plainTerm(given[1]).kind == Kind::Object)
    if (const TermId record = memory_.load(state(), given[1], Type::Other); terms_.plainTerm(record).kind == Kind::With)
      memory_.store(state(), given[0], record);
  if (api == Api::Copy) {
    const auto kind =
        callee.name.starts_with("cuda") && given.size() > 3 ? terms_.integerOf(given.back()) : std::nullopt;
    const bool staysPut = kind == kDeviceToDevice || kind == kHostToHost || (onDevice(target) && onDevice(source));
    const TermId stream = queueOf(call, given.size());
    queues_.enqueue(stream);
    if (!staysPut) wait(stream, call, true);
    return;
  }
  const TermId stream = queueOf(call, api == Api::SetAsync ? 3 : 4);
  const TermId first = memory_.byteOffset(target);
  // A copy into pageable memory returns only once it is done.
  const Object& destination = memory_.object(target.object);
  const auto kind = given.size() > 3 ? terms_.integerOf(given[3]) : std::nullopt;
  if (api == Api::CopyAsync && destination.storage <= Storage::Static && !destination.registered &&
      kind != kHostToDevice && kind != kDeviceToDevice)
    markPending(stream, &Work::everWaited);
  if (capture_ || first == kNoTerm || given.size() < 3) return;
  const auto end = terms_.integerOf(terms_.arithmetic(Kind::Add, first, given[2], Type::I64));
  Work work{.isLaunch = false,
            .location = call.location(),
            .ticket = queues_.enqueue(stream),
            .function = interpreter_.current(),
            .footprints = {{target.object, kNoTerm, first, end, true}}};
  if (const auto writers = writers_.find(source.object); writers != writers_.end())
    for (const WorkId each : writers->second)
      if (work_[each].site != nullptr) work.site = work_[each].site;
  start(addWork(std::move(work)));
}

TermId HostModel::cudaCall(Api api, const ir::Function& callee, const CallSite& call) {
  const std::vector<TermId>& given = call.arguments;
  if (api == Api::GetLastError || api == Api::PeekLastError) return readLastError(call, api == Api::GetLastError);
  if (settings_.check == CheckPolicy::Immediately)
    noteLate(Duty::Check, &Launch::checkedLate, call.location(), "this CUDA call comes first");
  if (api == Api::WaitDevice || api == Api::Free) {
    wait(kNoTerm, call, true);
  } else if (api == Api::WaitQueue || api == Api::QueryQueue) {
    if (queues_.isDefault(queueOf(call, 0))) queues_.enqueue(queueOf(call, 0));
    // A query waits only if the program acts on its answer.
    if (api == Api::WaitQueue || call.node.detail == 0) wait(queueOf(call, 0), call, api == Api::WaitQueue);
    if (api == Api::QueryQueue) return terms_.symbol(Type::I32, trait::kNoInput);
  } else if (api >= Api::CreateStream && api <= Api::LaunchGraph && !given.empty()) {
    streamCall(api, call);
  } else if (api >= Api::AllocateDevice && api <= Api::DevicePointerOfHost && given.size() >= 2) {
    memoryCall(api, callee, call);
  } else if ((api == Api::Copy || api == Api::CopyAsync || api == Api::SetAsync) && given.size() >= 2) {
    copy(api, callee, call);
  } else if (api == Api::DeviceAttribute && given.size() >= 2) {
    memory_.store(state(), given[0], deviceAttribute(given[1]));
  } else if (api == Api::FunctionAttribute && given.size() >= 3) {
    if (terms_.integerOf(given[1]).value_or(kMaxDynamicSharedSize) == kMaxDynamicSharedSize)
      observer_.optIn(given[0], given[2]);
  } else {
    if (mayWait(api)) wait(kNoTerm, call, false);
    fillOutputs(callee, call);
    // A handle that was made is not null.
    const bool makes =
        callee.name.find("Create") != std::string::npos || callee.name.find("ModuleLoad") != std::string::npos;
    if (makes && !given.empty() && isAddress(terms_.plainTerm(given[0]).kind))
      memory_.store(state(), given[0], queues_.create(false));
  }
  return status();
}

TermId HostModel::callNamed(FunctionRef callee, const CallSite& call) {
  const auto listed = [&](const std::set<std::string>& names) {
    return names.contains(callee->name) || names.contains(callee->qualified);
  };
  if (listed(settings_.checkWrappers) || listed(settings_.syncWrappers)) {
    for (const TermId argument : call.arguments) use(argument);
    if (listed(settings_.syncWrappers)) wait(kNoTerm, call, false);
    if (listed(settings_.checkWrappers)) use(readLastError(call, true));
    return terms_.constant(0, call.node.type);
  }
  if (callee.hasBody()) return kNoTerm;
  const auto [known, added] = apis_.try_emplace(&*callee, Api::None);
  if (added) known->second = classify(*callee);
  const Api api = known->second;
  switch (api) {
  case Api::None:
  case Api::LibraryWait: return kNoTerm;
  case Api::Allocate:
    return memory_.allocate({Storage::Heap, {&call.unit, call.node.span, Origin::Role::Text, callee->name}});
  case Api::Clock: return readClock(call);
  case Api::AtExit:
    exitHandlers_.insert(exitHandlers_.begin(), call.arguments.begin(), call.arguments.end());
    return terms_.constant(0, Type::I32);
  case Api::Exit: {
    const TermId code = call.arguments.empty() ? terms_.constant(1) : use(call.arguments[0]);
    if (!exiting_) judgeExit(call.location(), terms_.negate(terms_.truthOf(code)), Ending::ExitCall, events_);
    state().alive = false;
    return terms_.constant(0);
  }
  default: ++events_; return cudaCall(api, *callee, call);
  }
}

void HostModel::skipCall(const FunctionRef* callee, const CallSite& call) {
  if (callee == nullptr) {
    if (call.node.op == ir::Op::CallIndirect) wait(kNoTerm, call, false);
    return;
  }
  const ir::Function& function = **callee;
  const std::uint8_t effects = program_.effects(*callee);
  if (const auto read = hostVisibleWrites_ ? argumentRead(function) : std::nullopt;
      read && *read < call.arguments.size())
    hostReads(call.arguments[*read], true, call.location());
  if ((effects & effect::kMayWait) != 0 && !(function.pure && !soundsLikeCheck(function.name)))
    wait(kNoTerm, call, false);
  if (callee->hasBody()) {
    if ((effects & effect::kReadsLastError) != 0) use(readLastError(call, true));
    return;
  }
  // An undeclared name that makes a statement of its own is most likely a macro, and may hold anything.
  const bool macro = function.provenance == ir::Provenance::Undeclared && call.node.detail == 1 && !function.method;
  const bool unseen =
      function.provenance == ir::Provenance::Undeclared || function.provenance == ir::Provenance::Project;
  if ((macro || (unseen && soundsLikeCheck(function.name))) && !belongsToOtherApi(function.name))
    doubtChecks(function.name);
}

void HostModel::compute(Kind kind, TermId left, TermId right) {
  observer_.noteArithmetic(kind, left, right);
  if ((kind == Kind::Sub || kind == Kind::Add) && terms_.has(left, trait::kClock) && terms_.has(right, trait::kClock))
    judgeInterval(left, right);
}

RunResult runHost(const Program& program, const AnalysisSettings& settings, const RunRequest& request) {
  return std::make_unique<HostModel>(program, settings, request)->run(request.entry);
}

} // namespace warplint::flow

// Carries out the rows of the table of effects.
#include "cuda/host_model.h"

#include "model/gpu_limits.h"

#include <algorithm>

namespace warplint::cuda {
namespace {

// Values of the runtime's enumerations, which the driver's share.
constexpr std::int64_t kNonBlocking = 1;
constexpr std::int64_t kHostToHost = 0;
constexpr std::int64_t kHostToDevice = 1;
constexpr std::int64_t kDeviceToHost = 2;
constexpr std::int64_t kDeviceToDevice = 3;
constexpr std::int64_t kMaxDynamicSharedSize = 8;

constexpr const char* kStreamField = "#stream";

Cause causeOf(const ApiRow& row, const ir::Function& callee, const CallSite& call, bool ofCheck) {
  const Origin origin{&call.unit, call.node.span, {}, callee.name};
  if (callee.name == ir::kUnseenDeleter)
    return {GapKind::UnseenCode, "the deleter of a smart pointer or a container may wait for it", origin};
  return {row.basis == Basis::Unlisted ? GapKind::UnlistedCall : GapKind::UnknownQueue,
          ofCheck ? "'{}' may check it, but what that call does is not known"
                  : "'{}' may wait for it, but what that call does is not known",
          origin};
}

} // namespace

TermId HostModel::argument(const CallSite& call, Argument position) const {
  if (position == kLast && !call.arguments.empty()) return call.arguments.back();
  return position >= 0 && position < std::ssize(call.arguments) ? call.arguments[static_cast<std::size_t>(position)]
                                                                : kNoTerm;
}

TermId HostModel::streamOf(const Effect& effect, const CallSite& call) {
  TermId value = argument(call, effect.stream);
  const TermId first = terms_.plain(argument(call, 0));
  if (effect.stream == kOfHandle) {
    // A handle from elsewhere may be bound to any stream.
    value = queues_.context(state(), terms_.apply(terms_.key(kStreamField), first, Type::Pointer));
    if (terms_.integerOf(value) == 0 && terms_[first].kind != Kind::Handle)
      return terms_.apply(terms_.key(kStreamField), first, Type::Pointer);
  } else if (effect.stream == kOfPolicy || terms_.plainTerm(value).kind == Kind::Object) {
    const TermId held = terms_[first].kind == Kind::Object ? memory_.load(state(), first, Type::Other) : first;
    const Term policy = terms_.plainTerm(held);
    if (effect.stream != kOfPolicy) value = held;
    if (policy.kind == Kind::With && terms_.keyName(policy.b) == kStreamField) value = policy.c;
  }
  return queues_.resolve(state(), value != kNoTerm ? value : terms_.constant(0), call.unit.request.perThreadStream);
}

TermId HostModel::bytesOf(const Effect& effect, const CallSite& call) {
  const TermId bytes = argument(call, effect.bytes);
  const TermId rows = argument(call, effect.rows);
  return bytes != kNoTerm && rows != kNoTerm ? terms_.arithmetic(Kind::Mul, bytes, rows, Type::U64) : bytes;
}

void HostModel::fillOutputs(const ir::Function& callee, const CallSite& call) {
  for (std::size_t i = 0; i < call.arguments.size() && i < 64; ++i) {
    const Term given = terms_.plainTerm(call.arguments[i]);
    if (((callee.writes >> i) & 1U) != 0 && given.kind >= Kind::Symbol && given.type == Type::Pointer)
      memory_.forget(state(), given.plain, trait::kNoInput);
  }
}

TermId HostModel::deviceAttribute(TermId attribute) {
  static constexpr std::array<std::int64_t, 10> kByNumber{
      gpu::kMaxThreads, gpu::kMaxBlock[0], gpu::kMaxBlock[1],        gpu::kMaxBlock[2],   gpu::kMaxGrid[0],
      gpu::kMaxGrid[1], gpu::kMaxGrid[2],  gpu::kDefaultSharedBytes, 64 * gpu::kKilobyte, gpu::kWarpSize};
  static const std::map<std::int64_t, const char*> kMembers{{16, "multiProcessorCount"},
                                                            {75, "major"},
                                                            {76, "minor"},
                                                            {88, "pageableMemoryAccess"},
                                                            {89, "concurrentManagedAccess"},
                                                            {97, "sharedMemPerBlockOptin"},
                                                            {100, "pageableMemoryAccessUsesHostPageTables"}};
  const std::int64_t number = terms_.integerOf(attribute).value_or(0);
  if (kMembers.contains(number)) return view_.deviceProperty(kMembers.at(number));
  if (number < 1 || number > std::ssize(kByNumber)) return terms_.symbol(Type::I32, trait::kNoInput);
  return terms_.constant(kByNumber[static_cast<std::size_t>(number - 1)], Type::I32);
}

TermId HostModel::allocate(const Effect& effect, const ir::Function& callee, const CallSite& call) {
  const TermId pointer = memory_.allocate({.storage = effect.space == Space::Host ? Storage::Heap : Storage::Allocated,
                                           .origin = {&call.unit, call.node.span, Origin::Role::Text, callee.name},
                                           .bytes = bytesOf(effect, call),
                                           .space = effect.space,
                                           .device = queues_.device(state())});
  if (effect.pooled) pooled_.insert(memory_.place(pointer).object);
  const TermId target = argument(call, effect.target);
  if (target == kNoTerm) return pointer;
  if (effect.bytes == kNone) fillOutputs(callee, call);
  memory_.store(state(), target, pointer);
  return effect.space == Space::Host ? terms_.constant(0, Type::I32) : kNoTerm;
}

void HostModel::free(TermId pointer, const CallSite& call) {
  const auto choices = memory_.alternatives(pointer);
  if (std::ranges::all_of(choices, [&](const auto& each) {
        return terms_.integerOf(each.first) == 0 || pooled_.contains(memory_.place(each.first).object);
      }))
    return;
  wait(kNoTerm, call, true);
}

void HostModel::copy(const Effect& effect, const ir::Function& callee, const CallSite& call) {
  const TermId to = argument(call, effect.target);
  const TermId from = argument(call, effect.source);
  const Place target = to != kNoTerm ? memory_.place(terms_.bare(to)) : Place{};
  const Place source = from != kNoTerm ? memory_.place(terms_.bare(from)) : Place{};
  const Object destination = memory_.object(target.object);
  const bool onDevice = destination.space == Space::Device;
  if (to != kNoTerm && (memory_.maps.find(state().cells, target.object) != kNoTerm || !onDevice))
    memory_.forget(state(), terms_.bare(to), trait::kNoInput);
  // A record that is copied to the device takes its pointers along.
  if (onDevice && target.steps.size() == 1 && terms_.plainTerm(from).kind == Kind::Object)
    if (const TermId record = memory_.load(state(), from, Type::Other); terms_.plainTerm(record).kind == Kind::With)
      memory_.store(state(), to, record);

  TermId direction = argument(call, effect.kind);
  if (effect.kind == 0) // It is a member of the parameters.
    direction = terms_.select(memory_.load(state(), direction, Type::Other), terms_.key("kind"), Type::I32);
  const auto kind = terms_.integerOf(direction);
  const bool staysOnDevice =
      kind == kDeviceToDevice || (onDevice && memory_.object(source.object).space == Space::Device);
  const bool toHost = !staysOnDevice && !onDevice && kind != kHostToDevice && effect.space != Space::Device;
  const TermId stream = streamOf(effect, call);
  const bool blocks = effect.action == Action::Fill ? effect.stream == kNone && (destination.space == Space::Pinned ||
                                                                                 destination.space == Space::Managed)
                                                    : effect.waits == Wait::Stream && !staysOnDevice;
  // A copy into pageable memory returns only once it is done.
  const bool pageable = effect.action == Action::Copy && toHost && destination.space == Space::Host && !capture_;
  if (blocks || (pageable && destination.storage != Storage::Unknown)) {
    queues_.enqueue(state(), stream);
    return wait(stream, call, true);
  }
  const TermId first = to != kNoTerm ? memory_.byteOffset(target) : kNoTerm;
  const TermId bytes = callee.name.find("Symbol") == std::string::npos ? bytesOf(effect, call) : kNoTerm;
  Work work{.isLaunch = false, .location = call.location(), .function = interpreter_.current()};
  if (first != kNoTerm)
    work.footprints = {
        {target.object, kNoTerm, first,
         bytes != kNoTerm ? terms_.plain(terms_.arithmetic(Kind::Add, first, bytes, Type::I64)) : kNoTerm, true}};
  if (const TermId start = from != kNoTerm && effect.action == Action::Copy ? memory_.byteOffset(source) : kNoTerm)
    work.footprints.push_back({source.object, kNoTerm, start});
  for (const WorkId each : writers_[source.object])
    if (view_.work[each].site.unit != nullptr) work.site = view_.work[each].site;
  for (const WorkId each : capture_ ? capture_->work : std::vector<WorkId>{})
    if (const KernelTrace* trace = view_.work[each].trace;
        trace != nullptr && std::ranges::any_of(trace->accesses, [&](const Access& access) {
          return access.writes && access.place.object == source.object;
        }))
      work.site = view_.work[each].site;
  if (pageable && (kind == kDeviceToHost || kind == kHostToHost || !kind)) {
    queues_.enqueue(state(), stream);
    for (const WorkId id : memory_.maps.differences(ledgerOf(state(), Ledger::Running), 0))
      if (const Coverage covered = queues_.covers(state(), stream, view_.work[id].ticket);
          covered.maybe || !terms_.isFalse(covered.surely))
        doubt(Ledger::Running, id,
              {GapKind::UnknownQueue,
               "a copy waits for it unless its target is pinned, which is not known",
               {&call.unit, call.node.span}});
  }
  const WorkId id = addWork(std::move(work));
  view_.work[id].ticket.stream = stream;
  if (view_.work[id].site.unit == nullptr) absorbEarlier(id);
  submit(id, stream);
}

void HostModel::followGraph(const Effect& effect, const CallSite& call) {
  if (effect.action == Action::BeginCapture) {
    capture_ = Capture{{streamOf(effect, call)}, {}};
  } else if (effect.action == Action::EndCapture) {
    const TermId graph = queues_.createHandle();
    if (capture_) graphs_[graph] = capture_->work;
    capture_.reset();
    if (const TermId target = argument(call, effect.target)) memory_.store(state(), target, graph);
  } else {
    const TermId stream = streamOf(effect, call);
    queues_.enqueue(state(), stream);
    for (const WorkId node : std::vector(graphs_[terms_.plain(argument(call, effect.source))])) {
      Work replay = view_.work[node];
      replay.duties = {};
      submit(addWork(std::move(replay)), stream);
    }
  }
}

/// Each handler runs once. What is unchecked after all of them stays so, but the program does not end there.
void HostModel::runEventLoop(const CallSite& call) {
  for (const TermId handler : std::exchange(eventHandlers_, {})) {
    const State before = state();
    interpreter_.invoke(handler);
    if (!state().alive) state() = before;
  }
  if (mode_ != RunMode::Failures)
    view_.endings.push_back({{call.location(), state()}, terms_.truth(true), false, false, events_});
  state().alive = false;
}

TermId HostModel::act(const Effect& effect, const ir::Function& callee, const CallSite& call) {
  const TermId target = argument(call, effect.target);
  const TermId source = argument(call, effect.source);
  const auto give = [&](TermId value) {
    if (target != kNoTerm) memory_.store(state(), target, value);
  };
  const auto setting = [&](const char* name) { return terms_.apply(terms_.key(name), target, Type::Pointer); };
  if (effect.action >= Action::GetDevice && effect.action <= Action::GuardDevice) queues_.markDeviceChosen(state());
  switch (effect.action) {
  case Action::Notify: notifies_ = true; [[fallthrough]];
  case Action::Enqueue: queues_.enqueue(state(), streamOf(effect, call)); break;
  case Action::AwaitThread:
    if (notifies_)
      doubtWaits({GapKind::UnknownQueue,
                  "the host may wait for it through a stream's callback",
                  {&call.unit, call.node.span}});
    break;
  case Action::Copy:
  case Action::Fill: copy(effect, callee, call); break;
  case Action::Allocate: return allocate(effect, callee, call);
  case Action::Free: free(target, call); break;
  case Action::RegisterHost: memory_.object(memory_.place(target).object).space = Space::Pinned; break;
  case Action::Alias: give(source); return target == kNoTerm ? source : kNoTerm;
  case Action::Unwrap: return memory_.load(state(), argument(call, 0), Type::Pointer);
  case Action::ReadHost: hostReads(source, true, call.location()); break;
  case Action::CreateStream: {
    const auto flags = argument(call, effect.kind) != kNoTerm ? terms_.integerOf(argument(call, effect.kind)) : 0;
    give(flags ? queues_.createStream(state(), (*flags & kNonBlocking) == 0)
               : terms_.symbol(Type::Pointer, trait::kNoInput));
    break;
  }
  case Action::CreateHandle: give(queues_.createHandle()); break;
  case Action::RecordEvent: {
    const TermId stream = streamOf(effect, call);
    queues_.record(state(), stream, terms_.plain(target));
    if (capture_ && capture_->queues.contains(stream)) capture_->queues.insert(terms_.plain(target));
    for (const WorkId id : readings_.empty() ? std::vector<WorkId>{} : view_.listed({{}, state()}, Ledger::Running))
      view_.work[id].timedByEvent = true;
    break;
  }
  case Action::AwaitEvent: {
    const TermId stream = streamOf(effect, call);
    queues_.enqueue(state(), stream);
    queues_.order(state(), terms_.plain(source), stream);
    if (capture_ && capture_->queues.contains(terms_.plain(source))) capture_->queues.insert(stream);
    break;
  }
  case Action::Reorder: queues_.blur(); break;
  case Action::Query:
    if (call.node.detail == 0) wait(streamOf(effect, call), call, false);
    return terms_.symbol(Type::I32, trait::kNoInput);
  case Action::BeginCapture:
  case Action::EndCapture:
  case Action::LaunchGraph: followGraph(effect, call); break;
  case Action::BindStream: queues_.setContext(state(), setting(kStreamField), argument(call, effect.stream)); break;
  case Action::PointerMode: queues_.setContext(state(), setting("#mode"), source); break;
  case Action::OnStream:
    return terms_.with(terms_.make({.kind = Kind::Zero}), terms_.key(kStreamField), argument(call, effect.stream));
  case Action::CurrentStream: return queues_.currentStream();
  case Action::GetDevice: give(queues_.device(state())); break;
  case Action::SetDevice: queues_.setDevice(state(), terms_.bare(source)); break;
  case Action::GuardDevice: queues_.setDevice(state(), terms_.symbol(Type::I32, trait::kNoInput)); break;
  case Action::DeviceAttribute: give(deviceAttribute(argument(call, effect.kind))); break;
  case Action::DeviceProperties: give(view_.deviceProperties()); break;
  case Action::OptIn:
    if (terms_.integerOf(argument(call, effect.kind)).value_or(kMaxDynamicSharedSize) == kMaxDynamicSharedSize)
      view_.optIns.emplace_back(terms_.bare(target), terms_.plain(argument(call, effect.bytes)));
    break;
  case Action::Clock: return readClock(call);
  case Action::AtExit:
    exitHandlers_.insert(exitHandlers_.begin(), call.arguments.begin(), call.arguments.end());
    return terms_.constant(0, Type::I32);
  case Action::Exit:
    if (!exiting_)
      end(call.location(),
          terms_.negate(terms_.truthOf(call.arguments.empty() ? terms_.constant(1) : use(call.arguments[0]))), true,
          events_);
    state().alive = false;
    return terms_.constant(0);
  case Action::OnEvent:
    // Any other event is followed by a new frame.
    eventHandlers_.insert(callee.name == "glutDisplayFunc" ? eventHandlers_.end() : eventHandlers_.begin(),
                          call.arguments.begin(), call.arguments.end());
    return terms_.constant(0);
  case Action::EventLoop: runEventLoop(call); return terms_.constant(0);
  case Action::None: break;
  }
  return kNoTerm;
}

TermId HostModel::apply(const ApiRow& row, const ir::Function& callee, const CallSite& call) {
  const Effect& effect = row.effect;
  const bool givesStatus = row.givesStatus(callee);
  const bool asksForError =
      effect.action == Action::None && (effect.error == LastError::Returned || effect.error == LastError::Peeked);
  const bool acts = effect.action != Action::None && effect.action != Action::Alias && effect.action != Action::Unwrap;
  if (givesStatus || effect.waits != Wait::No || effect.error != LastError::Kept ||
      (acts && row.basis != Basis::Standard))
    ++events_;
  if (givesStatus && !asksForError) noteCall(call, false);
  // Damaged code may have fewer arguments than the row names.
  for (const Argument position : {effect.target, effect.source})
    if (position != kNone && argument(call, position) == kNoTerm) return givesStatus ? status() : kNoTerm;
  if (givesStatus && effect.action <= Action::Notify) {
    for (const TermId each : call.arguments) use(each);
    fillOutputs(callee, call);
  }
  // With no scratch memory, an algorithm of CUB only says how much it needs.
  if (effect.error == LastError::Returned && !asksForError && terms_.integerOf(argument(call, 0)) == 0) return status();

  TermId result = act(effect, callee, call);
  if (effect.error == LastError::Unknown) {
    doubtChecks(causeOf(row, callee, call, true));
  } else if (effect.error != LastError::Kept) {
    const TermId error = readLastError(call, effect.error != LastError::Peeked);
    if (effect.error == LastError::Thrown) use(error);
    if (effect.error == LastError::Returned || effect.error == LastError::Peeked) result = error;
  }

  Wait waits = effect.action == Action::Copy ? Wait::No : effect.waits;
  if (waits == Wait::ForResult) {
    const TermId handle = terms_.plain(argument(call, 0));
    const auto mode =
        terms_.integerOf(queues_.context(state(), terms_.apply(terms_.key("#mode"), handle, Type::Pointer)));
    const Object& target = memory_.object(memory_.place(argument(call, kLast)).object);
    const bool onHost = target.space == Space::Host && target.storage != Storage::Unknown;
    waits = onHost || (mode == 0 && terms_[handle].kind == Kind::Handle) ? Wait::Stream : Wait::Maybe;
    if (mode == 1 || target.space == Space::Device) waits = Wait::No;
  }
  if (waits == Wait::Maybe) {
    doubtWaits(causeOf(row, callee, call, false));
    queues_.blur();
  } else if (waits != Wait::No) {
    const TermId queue = waits == Wait::Stream ? streamOf(effect, call) : kNoTerm;
    if (queues_.isDefault(queue)) queues_.enqueue(state(), queue);
    wait(queue, call, givesStatus && row.basis != Basis::Cublas && !callee.name.starts_with("cublas"));
  }
  return result == kNoTerm && givesStatus ? status() : result;
}

} // namespace warplint::cuda

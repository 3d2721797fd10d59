// What a launch does to the host's state.
#include "cuda/host_model.h"

#include <algorithm>

namespace warplint::cuda {
using ir::LaunchForm;
namespace {

constexpr std::size_t kExecutionsKeptApart = 3;
constexpr std::size_t kWritersKept = 16;
constexpr std::size_t kFirstArgument = 5;

} // namespace

WorkId HostModel::addWork(Work work) {
  work.event = ++events_;
  work.state = state();
  view_.work.push_back(std::move(work));
  return static_cast<WorkId>(view_.work.size() - 1);
}

/// Whatever checks or waits for the latest execution of a launch does so for those before it, so loops and templates
/// need not pile up work.
void HostModel::absorbEarlier(WorkId id) {
  const Work& work = view_.work[id];
  std::vector<WorkId>& earlier = executions_[{work.site, work.ticket.stream}];
  if (earlier.size() >= kExecutionsKeptApart) {
    const WorkId last = earlier.back();
    if (owed(Ledger::Unchecked, last) == owed(Ledger::ErrorStored, last))
      for (const Ledger ledger : {Ledger::Unchecked, Ledger::ErrorStored}) owe(ledger, last, terms_.truth(false));
    for (const Ledger ledger : {Ledger::Running, Ledger::Unconfirmed}) owe(ledger, last, terms_.truth(false));
    earlier.pop_back();
  }
  earlier.push_back(id);
}

void HostModel::submit(WorkId id, TermId stream) {
  Work& work = view_.work[id];
  const auto isKnown = [&](TermId queue) { return terms_[queue].kind == Kind::Handle; };
  if (capture_ &&
      (capture_->queues.contains(stream) || !isKnown(stream) || !std::ranges::all_of(capture_->queues, isKnown))) {
    capture_->work.push_back(id);
    return;
  }
  work.ticket = queues_.enqueue(state(), stream);
  work.state = state();
  std::set<std::pair<std::uint32_t, bool>> touched;
  for (const Footprint& each : work.footprints) touched.emplace(each.object, each.writes);
  if (work.trace != nullptr)
    for (const Access& access : work.trace->accesses)
      if (!access.inBlock())
        touched.insert({{access.place.object, access.writes}, {access.place.object, access.writes && !access.atomic}});
  for (const auto& [object, writes] : touched) {
    std::vector<WorkId>& writers = writers_[object];
    if (!writes) {
      std::ranges::copy_if(writers, std::back_inserter(work.earlier), [&](WorkId each) {
        return view_.work[each].ticket.stream != stream && owed(Ledger::Running, each) != kNoTerm;
      });
      continue;
    }
    writers.push_back(id);
    if (writers.size() > kWritersKept) writers.erase(writers.begin());
    const Space space = memory_.object(object).space;
    hostVisibleWrites_ |= space == Space::Managed || space == Space::Pinned;
  }
  owe(Ledger::Running, id, terms_.truth(true));
}

std::vector<TermId> HostModel::argumentsOf(const CallSite& call, const ir::Function* kernel) {
  std::vector<TermId> arguments;
  const auto given = std::span(call.arguments).subspan(kFirstArgument);
  const auto form = static_cast<LaunchForm>(call.node.detail);
  if (form != LaunchForm::RuntimeArray && form != LaunchForm::GraphNode) {
    for (const TermId each : given) arguments.push_back(terms_.plain(each));
    return arguments;
  }
  for (std::size_t i = 0;
       kernel != nullptr && !given.empty() && i < std::min<std::size_t>(kernel->parameters, kernel->locals.size());
       ++i) {
    const TermId slot = memory_.offset(given[0], terms_.constant(static_cast<std::int64_t>(i)), sizeof(void*));
    const TermId address = memory_.load(state(), slot, Type::Pointer);
    arguments.push_back(terms_.plain(memory_.load(state(), address, kernel->locals[i].type)));
  }
  return arguments;
}

/// Of the records that the arguments point to, only the fields that lead back to the host are worth passing on.
std::vector<std::pair<TermId, TermId>> HostModel::storedFor(const std::vector<TermId>& arguments) {
  std::vector<std::pair<TermId, TermId>> stored;
  const auto objectOf = [&](TermId pointer) {
    const bool known = terms_[pointer].kind == Kind::Item || terms_[pointer].kind == Kind::Object;
    return known ? memory_.object(memory_.place(pointer).object) : Object{};
  };
  for (const TermId argument : arguments) {
    if (objectOf(argument).space == Space::Host) continue;
    for (Term link = terms_.plainTerm(memory_.load(state(), argument, Type::Other)); link.kind == Kind::With;
         link = terms_[link.a])
      if (const Storage storage = objectOf(link.c).storage;
          terms_[link.b].kind == Kind::Key && (storage == Storage::Heap || storage == Storage::Stack))
        stored.emplace_back(terms_.make({.kind = Kind::FieldOf, .type = Type::Pointer, .a = argument, .b = link.b}),
                            link.c);
  }
  return stored;
}

void HostModel::forgetResults(const ir::Function* kernel, const KernelTrace* trace,
                              const std::vector<TermId>& arguments) {
  const auto forget = [&](TermId address) {
    const std::uint32_t index = memory_.place(address).object;
    const Object& object = memory_.object(index);
    const bool mayBeWritten = object.storage == Storage::Unknown || object.space == Space::Device;
    if (object.space == Space::Managed || object.space == Space::Pinned ||
        (mayBeWritten && memory_.maps.find(state().cells, index) != kNoTerm))
      memory_.forget(state(), address, trait::kNoInput);
  };
  if (trace != nullptr) {
    for (const Access& access : trace->accesses)
      if (access.writes && !access.inBlock()) forget(access.address);
    if (trace->showsAll()) return;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool writable = kernel == nullptr || ((kernel->writes >> std::min<std::size_t>(i, 63)) & 1U) != 0;
    if (writable && terms_[arguments[i]].type == Type::Pointer) forget(arguments[i]);
  }
}

void HostModel::noteSurroundings(Execution& execution, const CallSite& call) {
  execution.tracedArguments.assign(call.arguments.begin() + kFirstArgument, call.arguments.end());
  // A variable that holds the default stream is its setter's choice.
  const ir::Node* stream = &call.unit.nodes[call.unit.childrenOf(call.node)[4]];
  while (stream->op == ir::Op::Cast) stream = &call.unit.nodes[call.unit.childrenOf(*stream)[0]];
  execution.onDefaultStream = stream->op != ir::Op::Load && stream->op != ir::Op::Call &&
                              terms_.integerOf(call.arguments[4]) == 0 &&
                              static_cast<LaunchForm>(call.node.detail) != LaunchForm::GraphNode;
  execution.deviceChosen = queues_.isDeviceChosen(state());
  for (const auto& [function, locals, site] : interpreter_.frames()) {
    // The statement that chooses may be among those that did not parse.
    execution.deviceChosen |= function->damaged;
    if (function->takesTensors) execution.takesTensors = function;
    const auto position = static_cast<std::size_t>(function->streamParameter);
    if (position >= locals.size() || locals[position] == kNoTerm) continue;
    execution.givenStream = terms_.plain(memory_.load(state(), locals[position], Type::Pointer));
    execution.streamParameter = {function.unit, function->span, Origin::Role::Parameter,
                                 function->locals[position].name, &*function};
  }
}

TermId HostModel::launch(const CallSite& call) {
  const auto kernel = interpreter_.functionOf(call.arguments[0]);
  const ir::Function* definition = kernel ? &**kernel : nullptr;
  std::vector<TermId> arguments = argumentsOf(call, definition);
  if (&call.unit != interpreter_.focus && (!isAcross(mode_) || !interpreter_.isShort())) {
    forgetResults(definition, nullptr, arguments);
    ++events_;
    return status();
  }
  noteCall(call, true);
  const auto form = static_cast<LaunchForm>(call.node.detail);
  const TermId stream = queues_.resolve(state(), call.arguments[4], call.unit.request.perThreadStream);
  Execution& execution =
      view_.executions.emplace_back(Execution{.site = {&call.unit, static_cast<std::uint32_t>(call.node.value)},
                                              .function = interpreter_.current(),
                                              .stored = storedFor(arguments),
                                              .ticket = {stream, queues_.device(state())},
                                              .state = state(),
                                              .locals = interpreter_.locals(),
                                              .optIns = view_.optIns.size(),
                                              .loops = interpreter_.openLoops(),
                                              .calls = interpreter_.calls()});
  execution.arguments = std::move(arguments);
  noteSurroundings(execution, call);
  static constexpr std::array kAxes{"x", "y", "z"};
  const std::array dimensions{extents(call.arguments[1]), extents(call.arguments[2])};
  for (std::size_t i = 0; i < Execution::kShared; ++i)
    execution.traced[i] = terms_.select(dimensions[i / 3], terms_.key(kAxes[i % 3]), Type::U32);
  execution.traced[Execution::kShared] = call.arguments[3];
  execution.traced[Execution::kKernel] = call.arguments[0];

  const KernelTrace* trace =
      kernel ? &view_.kernels.read({*kernel, execution.arguments, execution.stored}, *execution.site) : nullptr;
  forgetResults(definition, trace, execution.arguments);
  const WorkId work =
      addWork({execution.site, &execution, trace, true, call.location(), execution.function, execution.ticket});
  if (mode_ == RunMode::Failures) return terms_.symbol(Type::I32);
  absorbEarlier(work);
  owe(Ledger::Unchecked, work, terms_.truth(true));
  if (form != LaunchForm::Driver) owe(Ledger::ErrorStored, work, terms_.truth(true));
  if (form == LaunchForm::GraphNode)
    graphs_[terms_.plain(call.arguments[4])].push_back(work);
  else if (!view_.entry->deviceOnly)
    submit(work, stream);
  execution.captured = !view_.entry->deviceOnly && owed(Ledger::Running, work) == kNoTerm;
  return status(memory_.maps.set(0, work, terms_.truth(true)));
}

} // namespace warplint::cuda

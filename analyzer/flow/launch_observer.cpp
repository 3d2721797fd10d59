#include "flow/launch_observer.h"

#include "flow/thread_space.h"
#include "model/gpu_limits.h"

#include <algorithm>

namespace warplint::flow {
namespace {

constexpr unsigned kMostLeaves = 96;
constexpr unsigned kMostDeadEnds = 480;
constexpr std::size_t kMostConfigurations = 48;
constexpr unsigned kMostTracesOfSite = 8;
constexpr std::size_t kShared = 6;
constexpr std::size_t kKernel = 7;
constexpr std::size_t kFirstArgument = 5;

} // namespace

TermId LaunchObserver::firstChoice(TermId value) const {
  const Term& term = terms_[value];
  if ((term.traits & trait::kChoice) == 0) return kNoTerm;
  if (term.kind != Kind::Ite) {
    const TermId inFirst = firstChoice(term.a);
    return inFirst != kNoTerm ? inFirst : firstChoice(term.b);
  }
  if (term.value == 1) return firstChoice(terms_.integerOf(term.b) ? term.c : term.b);
  // A clamp against a device's own limit takes that limit, whatever constant it is written with.
  const bool deviceDecides = terms_.has(term.a, trait::kNoInput) &&
                             (terms_.has(term.b, trait::kNoInput) || terms_.has(term.c, trait::kNoInput));
  return deviceDecides || terms_.has(term.a, trait::kLoop) ? kNoTerm : term.a;
}

/// Once an input is known, so is every other test of it: a chain of ifs on one mode takes one step a case.
void LaunchObserver::settleChoicesOn(TermId atom, std::int64_t value, const Values& values,
                                     std::unordered_map<TermId, TermId>& decided) {
  const Assignment known{{atom, value}};
  std::set<TermId> seen;
  for (std::vector<TermId> work(values.begin(), values.end()); !work.empty();) {
    const Term term = terms_[work.back()];
    work.pop_back();
    if ((term.traits & trait::kChoice) == 0 || !seen.insert(term.plain).second) continue;
    if (const auto taken = term.kind == Kind::Ite ? memory_.solver.evaluate(term.a, known) : std::nullopt)
      decided[term.a] = terms_.truth(*taken != 0);
    work.insert(work.end(), {term.a, term.b, term.c});
  }
}

bool LaunchObserver::canChoose(Pending& pending, std::unordered_map<TermId, TermId>& decided) {
  constexpr std::size_t kNearConditions = 24;
  std::vector<TermId> near = memory_.paths.conditions(interpreter_.state.path);
  near.resize(std::min(near.size(), kNearConditions));
  if (std::ranges::any_of(near, [&](TermId each) {
        return terms_.has(each, trait::kChoice) && terms_.isFalse(terms_.rewrite(each, decided));
      }))
    return false;
  const Verdict verdict = memory_.feasible(interpreter_.state, pending.choices);
  if (verdict != Verdict::Undecided) return verdict == Verdict::Possible;
  // Where the whole path is beyond the solver, the choices must at least agree with the tests of the same value.
  pending.launch.everyConfiguration = false;
  std::erase_if(near, [&](TermId each) { return !terms_.has(each, trait::kChoice) && terms_[each].depth > 4; });
  near.insert(near.begin(), pending.choices.begin(), pending.choices.end());
  return memory_.solver.solve(near) == Verdict::Possible;
}

void LaunchObserver::split(Pending& pending, const Values& values) {
  TermId choice = kNoTerm;
  for (const std::size_t index : {3U, 4U, 5U, 7U, 6U, 2U, 1U, 0U})
    if (choice == kNoTerm) choice = firstChoice(values[index]);
  if (choice == kNoTerm || pending.leaves >= kMostLeaves || pending.deadEnds >= kMostDeadEnds) {
    pending.launch.everyConfiguration &= choice == kNoTerm;
    ++pending.leaves;
    return record(pending, values);
  }
  for (const bool taken : {true, false}) {
    pending.choices.push_back(taken ? choice : terms_.negate(choice));
    std::unordered_map<TermId, TermId> decided{{choice, terms_.truth(taken)}};
    if (const Term test = terms_[choice];
        taken && test.kind == Kind::Equal && isAtom(terms_[test.a].kind) && terms_.integerOf(test.b))
      settleChoicesOn(test.a, terms_[test.b].value, values, decided);
    if (canChoose(pending, decided)) {
      Values next = values;
      for (TermId& each : next) each = terms_.rewrite(each, decided);
      const std::vector<TermId> arguments = pending.arguments;
      for (TermId& each : pending.arguments) each = terms_.rewrite(each, decided);
      split(pending, next);
      pending.arguments = arguments;
    } else {
      ++pending.deadEnds;
    }
    pending.choices.pop_back();
  }
}

/// Of the records that the arguments point to, only the fields that lead back to the host are worth passing on.
KernelInput LaunchObserver::inputOf(FunctionRef kernel, const std::vector<TermId>& arguments) {
  KernelInput input{kernel, arguments};
  const auto storageOf = [&](TermId pointer) {
    return terms_[pointer].kind == Kind::Item || terms_[pointer].kind == Kind::Object
               ? memory_.object(memory_.place(pointer).object).storage
               : Storage::Unknown;
  };
  for (const TermId argument : arguments) {
    if (storageOf(argument) < Storage::Device) continue;
    for (Term link = terms_.plainTerm(memory_.load(interpreter_.state, argument, Type::Other)); link.kind == Kind::With;
         link = terms_[link.a])
      if (terms_[link.b].kind == Kind::Key &&
          (storageOf(link.c) == Storage::Heap || storageOf(link.c) == Storage::Stack))
        input.stored.emplace_back(
            terms_.make({.kind = Kind::FieldOf, .type = Type::Pointer, .a = argument, .b = link.b}), link.c);
  }
  return input;
}

const KernelTrace* LaunchObserver::traceOf(const Launch& launch, const KernelInput& input) {
  if (const auto known = traces_.find(input); known != traces_.end()) return &known->second;
  if (++tracesOfSite_[&launch] > kMostTracesOfSite) return nullptr;
  return &traces_.emplace(input, traceKernel(program_, memory_, input)).first->second;
}

std::vector<Footprint> LaunchObserver::footprintsOf(const KernelTrace& trace, const Configuration& configuration) {
  std::vector<Footprint> footprints;
  std::optional<ThreadSpace> space;
  std::unordered_map<TermId, TermId> firstThread;
  for (const KernelTrace::Access& access : trace.accesses) {
    const Storage storage = memory_.object(access.place.object).storage;
    const bool visible = storage == Storage::Managed || storage == Storage::Pinned;
    if (access.place.object == 0 || storage == Storage::Shared || storage == Storage::DynamicShared) continue;
    if (!space) {
      space.emplace(memory_, trace, configuration.grid, configuration.block);
      for (std::size_t axis = 0; axis < 3; ++axis)
        for (const auto kind : {ir::BuiltinKind::ThreadIdx, ir::BuiltinKind::BlockIdx})
          firstThread[space->builtin(kind, axis)] = terms_.constant(0, Type::U32);
    }
    const TermId offset = memory_.byteOffset(access.place);
    if (offset == kNoTerm || terms_.isFalse(terms_.rewrite(access.condition, firstThread))) continue;
    // Atomic updates from several streams agree with each other; only the host must wait for them.
    const bool writes = access.writes && (visible || !access.atomic);
    const auto field =
        std::ranges::find(access.place.steps, Kind::FieldOf, [&](TermId step) { return terms_[step].kind; });
    footprints.push_back({access.place.object, field != access.place.steps.end() ? terms_[*field].b : kNoTerm,
                          terms_.rewrite(offset, firstThread),
                          visible && writes ? space->furthestByte(access) : std::nullopt, writes});
  }
  return footprints;
}

std::optional<std::int64_t> LaunchObserver::allowedBytes(TermId kernel) const {
  if (const auto own = optIns_.find(kernel); own != optIns_.end()) return terms_.integerOf(own->second);
  const bool anyUnknown =
      std::ranges::any_of(optIns_, [&](const auto& each) { return terms_[each.first].kind != Kind::Function; });
  return anyUnknown || terms_[kernel].kind != Kind::Function ? std::nullopt : std::optional<std::int64_t>(0);
}

void LaunchObserver::record(Pending& pending, const Values& values) {
  Launch& launch = pending.launch;
  std::vector<TermId> key(values.begin(), values.end());
  key.insert(key.end(), pending.arguments.begin(), pending.arguments.end());
  // The same number may be written in several places, and each is then one to fix.
  Explainer peeler(memory_, noInputs_, *interpreter_.current());
  key.push_back(terms_.origin(peeler.peel(pending.traced[3])).span.begin);
  if (const auto known = seen_.find({&launch, key}); known != seen_.end()) {
    pending.footprints = known->second;
    return;
  }

  Configuration configuration{.sharedBytes = terms_.integerOf(values[kShared]),
                              .optIn = allowedBytes(values[kKernel]),
                              .architectures = pending.call.unit.request.architectures};
  LaunchShape shape{memory_, *interpreter_.current()};
  shape.shared = {pending.traced[kShared], values[kShared]};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    shape.grid[axis] = {pending.traced[axis], values[axis]};
    shape.block[axis] = {pending.traced[3 + axis], values[3 + axis]};
    configuration.grid.axes[axis] = terms_.integerOf(values[axis]);
    configuration.block.axes[axis] = terms_.integerOf(values[3 + axis]);
  }
  const auto kernel = interpreter_.functionOf(values[kKernel]);
  if (kernel) {
    configuration.kernel = (*kernel)->qualified;
    configuration.maxThreads = (*kernel)->maxThreads;
    configuration.bounds = kernel->unit->locate((*kernel)->boundsSpan);
  }
  const bool familiar = std::ranges::any_of(launch.configurations, [&](const Configuration& each) {
    return each.block == configuration.block && each.refused() == configuration.refused();
  });
  if (launch.configurations.size() >= (familiar ? kMostConfigurations / 3 : kMostConfigurations) &&
      (familiar || launch.configurations.size() >= 3 * kMostConfigurations ||
       !(configuration.refused() || configuration.hasPartialWarp()))) {
    launch.everyConfiguration = false;
    return;
  }
  const Verdict verdict = memory_.feasible(interpreter_.state, pending.choices, &shape.witness);
  if (verdict == Verdict::NoWitness) return;
  // A zero among the choices is usually a placeholder, so it takes a witness.
  if (verdict == Verdict::Undecided && configuration.empty() && !pending.choices.empty()) {
    launch.everyConfiguration = false;
    return;
  }

  shape.conditions = memory_.paths.conditions(interpreter_.state.path);
  shape.conditions.insert(shape.conditions.begin(), pending.choices.begin(), pending.choices.end());
  shape.locals = [this] { return interpreter_.namedLocals(); };
  describeShape(shape, configuration);
  const KernelTrace* trace = kernel ? traceOf(launch, inputOf(*kernel, pending.arguments)) : nullptr;
  pending.footprints.clear();
  if (trace != nullptr && !configuration.refused()) {
    describeThreads(shape, *trace, configuration);
    if (const auto quotient = describeCoverage(shape, *trace, configuration))
      truncations_.push_back({&launch, launch.configurations.size(), *quotient});
    pending.footprints = footprintsOf(*trace, configuration);
  }
  if (trace != nullptr) configuration.body.prints = trace->prints;
  if (trace != nullptr) configuration.resize = proposeResize(shape, *trace, configuration);
  if (wantsBreakingInputs_ && !configuration.refused()) findBreakingInputs(shape, configuration);
  if (kernel && configuration.optIn == 0) withoutOptIn_.emplace_back(&launch, *kernel);
  seen_[{&launch, std::move(key)}] = pending.footprints;
  launch.configurations.push_back(std::move(configuration));
}

std::vector<TermId> LaunchObserver::argumentsOf(const CallSite& call, const ir::Function* kernel) {
  std::vector<TermId> arguments;
  const auto given = std::span(call.arguments).subspan(kFirstArgument);
  if (static_cast<ir::LaunchForm>(call.node.detail) != ir::LaunchForm::RuntimeArray) {
    for (const TermId each : given) arguments.push_back(terms_.plain(each));
    return arguments;
  }
  for (std::size_t i = 0;
       kernel != nullptr && !given.empty() && i < std::min<std::size_t>(kernel->parameters, kernel->locals.size());
       ++i) {
    const TermId slot = memory_.offset(given[0], terms_.constant(static_cast<std::int64_t>(i)), sizeof(void*));
    const TermId address = memory_.load(interpreter_.state, slot, Type::Pointer);
    arguments.push_back(terms_.plain(memory_.load(interpreter_.state, address, kernel->locals[i].type)));
  }
  return arguments;
}

void LaunchObserver::forgetResults(std::optional<FunctionRef> kernel, const std::vector<TermId>& arguments) {
  const auto forget = [&](TermId address) {
    const std::uint32_t index = memory_.place(address).object;
    const Storage storage = memory_.object(index).storage;
    const bool written = storage == Storage::Unknown || storage == Storage::Device || memory_.object(index).registered;
    if (storage == Storage::Managed || storage == Storage::Pinned ||
        (written && memory_.maps.find(interpreter_.state.cells, index) != kNoTerm))
      memory_.forget(interpreter_.state, address, trait::kNoInput);
  };
  const auto trace = kernel ? traces_.find(inputOf(*kernel, arguments)) : traces_.end();
  if (trace != traces_.end()) {
    for (const KernelTrace::Access& access : trace->second.accesses)
      if (access.writes && access.place.object != 0) forget(access.address);
    if (trace->second.complete) return;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool writable = !kernel || (((*kernel)->writes >> std::min<std::size_t>(i, 63)) & 1U) != 0;
    if (writable && terms_[arguments[i]].type == Type::Pointer) forget(arguments[i]);
  }
}

std::vector<Footprint> LaunchObserver::observe(const CallSite& call, Launch& launch) {
  static constexpr std::array kAxes{"x", "y", "z"};
  const auto kernel = interpreter_.functionOf(call.arguments[0]);
  Pending pending{call, launch};
  pending.arguments = argumentsOf(call, kernel ? &**kernel : nullptr);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    pending.traced[axis] = terms_.select(interpreter_.toDim3(call.arguments[1]), terms_.key(kAxes[axis]), Type::U32);
    pending.traced[3 + axis] =
        terms_.select(interpreter_.toDim3(call.arguments[2]), terms_.key(kAxes[axis]), Type::U32);
  }
  pending.traced[kShared] = call.arguments[3];
  pending.traced[kKernel] = call.arguments[0];
  Values values{};
  std::ranges::transform(pending.traced, values.begin(), [&](TermId each) { return terms_.plain(each); });
  split(pending, values);
  forgetResults(kernel, pending.arguments);
  return std::move(pending.footprints);
}

void LaunchObserver::passOver(const CallSite& call) {
  const auto kernel = interpreter_.functionOf(call.arguments[0]);
  forgetResults(kernel, argumentsOf(call, kernel ? &**kernel : nullptr));
}

void LaunchObserver::optIn(TermId kernel, TermId bytes) {
  const auto [entry, added] = optIns_.try_emplace(terms_.plain(kernel), terms_.plain(bytes));
  if (!added) entry->second = terms_.plain(terms_.arithmetic(Kind::Max, entry->second, bytes, Type::I64));
}

void LaunchObserver::noteArithmetic(Kind kind, TermId left, TermId right) {
  if (kind == Kind::Rem) remainders_.emplace_back(left, right);
  if (kind == Kind::BitAnd)
    remainders_.emplace_back(left, terms_.arithmetic(Kind::Add, right, terms_.constant(1), Type::I64));
  if (kind != Kind::Mul) return;
  Explainer peeler(memory_, noInputs_, *interpreter_.current());
  for (const auto& [factor, other] : {std::pair(left, right), std::pair(right, left)})
    if (const Term quotient = terms_[peeler.peel(factor)]; quotient.kind == Kind::Div && terms_.same(quotient.b, other))
      remainders_.emplace_back(quotient.a, quotient.b);
}

void LaunchObserver::finish() {
  for (const Truncation& each : truncations_)
    if (std::ranges::any_of(remainders_, [&](const auto& rest) {
          return terms_.same(rest.first, each.quotient.extent) && terms_.same(rest.second, each.quotient.divisor);
        }))
      each.launch->configurations[each.configuration].body.leftover.reset();

  // A function that this run never entered, such as an init(), may have opted in.
  for (const auto& [launch, kernel] : withoutOptIn_) {
    const auto wasEntered = [&, unit = kernel.unit](std::uint32_t index) {
      return interpreter_.entered().contains({unit, index});
    };
    if (std::ranges::all_of(kernel.unit->outline.optingIn, wasEntered)) continue;
    for (Configuration& configuration : launch->configurations) {
      if (configuration.optIn == 0) configuration.optIn.reset();
      if (configuration.exceeds && configuration.exceeds->what.starts_with("bytes")) configuration.exceeds.reset();
    }
  }
}

} // namespace warplint::flow

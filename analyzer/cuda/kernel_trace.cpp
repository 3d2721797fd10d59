#include "cuda/kernel_trace.h"

#include "cuda/containers.h"
#include "model/gpu_limits.h"
#include "symbolic/budget.h"

#include <algorithm>
#include <set>

namespace warplint::cuda {
namespace budget = symbolic::budget;
namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

Cause whyUnread(FunctionRef function, Origin place) {
  place.name = function->name;
  if (function.hasBody() || function->overLimit)
    return {GapKind::Limit, "the device code in '{}' is too long to read", place};
  if (function->ofOtherSide)
    return {GapKind::Unparsed, "'{}' is another function when __CUDA_ARCH__ is defined", place};
  if (function->damaged) return {GapKind::Unparsed, "the device code in '{}' could not be parsed", place};
  if (function->pattern) return {GapKind::Unparsed, "the template arguments of '{}' are not known", place};
  return {GapKind::UnseenCode, "the definition of '{}' was not found", place};
}

/// Of the libraries, only mathematics, number types and accessors are known to be the same for every thread.
bool mayReadPosition(const ir::Function& function) {
  const std::string& name = function.qualified;
  if (name.find("::") == std::string::npos) return startsWithAny(name, {"__cluster", "__my", "__lane", "__warp"});
  return !startsWithAny(name, {"std::", "cuda::std::", "__half", "__nv_", "thrust::complex", "c10::", "at::", "dim3"});
}

/// What lowering tells of the cooperative group that a call is on: a tile's size, or 0 for the block.
std::optional<std::int64_t> groupOf(const Terms& terms, const ir::Function& function, const CallSite& call) {
  const bool told = function.qualified.starts_with("cooperative_groups::") && !call.arguments.empty() &&
                    terms[call.arguments.back()].type == Type::I16;
  return told ? terms.integerOf(call.arguments.back()) : std::nullopt;
}

/// A thread's own pipeline waits for that thread's copies alone.
bool isOfOwnPipeline(const ir::Function& function) {
  return startsWithAny(function.qualified, {"cuda::__own_pipeline::", "cuda::pipeline_consumer_wait_prior",
                                            "__pipeline_commit", "__pipeline_wait_prior"});
}

std::optional<Barrier::Scope> barrierIn(const ir::Function& function, bool grouped, std::optional<std::int64_t> group) {
  const std::string& name = function.name;
  if (isOfOwnPipeline(function)) return std::nullopt;
  if (name == "sync" && group == 0) return Barrier::Scope::Block;
  if (function.qualified.starts_with("nvcuda"))
    return name.ends_with("_sync") ? std::optional(Barrier::Scope::Warp) : std::nullopt;
  if (name.starts_with("__syncthreads") || function.qualified == "cooperative_groups::thread_block::sync")
    return Barrier::Scope::Block;
  if (startsWithAny(name, {"__syncwarp", "__shfl", "__ballot", "__any", "__all", "__match", "__reduce", "WARP_"}))
    return Barrier::Scope::Warp;
  const bool onlyAsks = startsWithAny(name, {"this_", "thread_rank", "thread_index", "group_", "size", "num_", "meta_",
                                             "dim_", "tiled_partition", "assembly", "thread_block"});
  if (!onlyAsks && group > 0 && group <= gpu::kWarpSize) return Barrier::Scope::Warp;
  if ((grouped && !onlyAsks) || name.find("wait") != std::string::npos ||
      startsWithAny(name, {"__threadfence", "__pipeline", "__mbarrier", "__barrier", "__cluster", "arrive",
                           "memcpy_async", "consumer_", "producer_", "acquire"}))
    return Barrier::Scope::Unknown;
  return std::nullopt;
}

class KernelModel : public symbolic::Model {
public:
  KernelModel(const Program& program, Memory& memory)
      : memory_(memory), terms_(memory.terms), interpreter_(program, memory, *this, Interpreter::Mode::Thread) {}

  KernelTrace run(const KernelInput& input) {
    trace_.arguments = input.arguments;
    trace_.firstTerm = static_cast<TermId>(terms_.size());
    if (!input.kernel.hasBody()) {
      leaveGap(whyUnread(input.kernel, {input.kernel.unit, input.kernel->span}));
      return std::move(trace_);
    }
    enter(input.kernel);
    for (const auto& [address, value] : input.stored) memory_.store(interpreter_.state, address, value);
    interpreter_.run(input.kernel, input.arguments);
    if (const auto& cause = interpreter_.lostPath()) leaveGap(*cause);
    return std::move(trace_);
  }

  [[nodiscard]] std::size_t steps() const { return interpreter_.steps(); }
  [[nodiscard]] std::size_t events() const override { return 0; }
  TermId extents(TermId value) override { return toDim3(terms_, value); }

  TermId use(TermId value) override {
    trace_.reads |= terms_.reads(value);
    return value;
  }

  TermId load(TermId address, const ir::Unit& unit, const ir::Node& node) override {
    const std::size_t first = trace_.accesses.size();
    const bool shared = record(address, kNoTerm, false, {&unit, node.span});
    if (shared && node.op == ir::Op::Load && node.detail != 0) {
      notePoll(address);
      for (Access& each : std::span(trace_.accesses).subspan(first)) each.isVolatile = true;
    }
    const TermId value = memory_.load(interpreter_.state, address, node.type);
    const Kind kind = terms_.plainTerm(value).kind;
    if (!shared || kind == Kind::Constant || kind == Kind::With || symbolic::isAddress(kind)) return value;
    return terms_.select(terms_.apply(data_, value, Type::Other), terms_.constant(0), node.type);
  }

  void store(TermId address, TermId value, const ir::Unit& unit, const ir::Node& node) override {
    if (node.op == ir::Op::Declare) noteWideVariable(value, {&unit, node.span});
    // Another thread may overwrite it at once.
    if (record(address, use(value), true, {&unit, node.span}))
      memory_.forget(interpreter_.state, address, trait::kNoInput);
    else
      memory_.store(interpreter_.state, address, value);
  }

  TermId callNamed(FunctionRef callee, const CallSite& call) override {
    if (callee.hasBody()) enter(callee);
    if (callee->provenance != ir::Provenance::Library) return kNoTerm;
    if (const TermId result = followContainer(memory_, interpreter_.state, *callee, call)) return result;
    const std::string& name = callee->name;
    if ((name.starts_with("atomic") || name.starts_with("gpuAtomic")) && call.arguments.size() >= 2) {
      record(call.arguments[0], use(call.arguments.back()), true, {&call.unit, call.node.span}, true);
      memory_.forget(interpreter_.state, call.arguments[0], trait::kNoInput);
      if (!name.starts_with("atomicCAS")) notePoll(call.arguments[0]);
      return terms_.apply(terms_.symbol(Type::Other, trait::kNoInput | trait::kData), call.arguments[0],
                          call.node.type);
    }
    if (copiesForThread(*callee, call)) {
      // The copy lands at some time after this, and its first item stands for all.
      trace_.collective = true;
      record(call.arguments[0], use(call.arguments[1]), true, {&call.unit, call.node.span});
      const std::size_t first = trace_.accesses.size();
      record(call.arguments[1], kNoTerm, false, {&call.unit, call.node.span});
      // A copy of no bytes, or of zeros alone, reads nothing.
      for (Access& each : std::span(trace_.accesses).subspan(first)) each.presumed = true;
      memory_.forget(interpreter_.state, call.arguments[0], trait::kNoInput);
      return terms_.symbol(call.node.type, trait::kNoInput);
    }
    if (const TermId position = positionInGroup(*callee, call)) {
      trace_.usesLibrary = true;
      return use(terms_.cast(position, call.node.type));
    }
    if (name.starts_with("__shfl") && name.ends_with("_sync") && call.arguments.size() >= 3) shuffle(name, call);
    return kNoTerm;
  }

  void skipCall(const FunctionRef* callee, const CallSite& call) override {
    const Origin origin{&call.unit, call.node.span};
    if (callee == nullptr || (*callee)->provenance != ir::Provenance::Library)
      addBarrier(Barrier::Scope::Unknown, origin);
    if (callee == nullptr)
      return leaveGap({GapKind::UnseenCode,
                       call.node.op == ir::Op::Unknown ? "the kernel has assembly that calls other code"
                                                       : "the kernel calls through a pointer that is not known",
                       origin});
    const ir::Function& function = **callee;
    if (function.provenance != ir::Provenance::Library) return leaveGap(whyUnread(*callee, origin));
    const bool grouped =
        startsWithAny(function.qualified, {"cooperative_groups", "cub::", "nvcuda", "__nvvm", "__builtin_nvvm"});
    if (function.name.starts_with("__sync") || (grouped && function.name == "sync")) {
      trace_.collective = true;
      data_ = newData();
    }
    if (const auto scope = barrierIn(function, grouped, groupOf(terms_, function, call))) addBarrier(*scope, origin);
    // Of a warp's matrix, the first item stands for all.
    if (function.name.ends_with("_matrix_sync") && call.arguments.size() > 2) {
      const bool stores = function.name.starts_with("store");
      record(call.arguments[stores ? 0 : 1], kNoTerm, stores, origin);
      addBarrier(Barrier::Scope::Warp, origin);
    }
    trace_.usesLibrary |= grouped || mayReadPosition(function);
    if (!call.arguments.empty() && startsWithAny(function.name, {"load", "wait", "__ldcv", "__nanosleep", "operator "}))
      ++polls_;
    // Converting an address touches no memory.
    if (grouped || startsWithAny(function.name, {"__cvta", "__is"})) return;
    trace_.collective |= startsWithAny(function.name, {"__shfl", "__ballot", "__any", "__all", "__match", "__reduce",
                                                       "__uni", "__activemask", "__threadfence", "__pipeline",
                                                       "__mbarrier", "arrive", "wait", "WARP_"});
    trace_.prints |= function.name == "printf";
    const bool acts = startsWithAny(
        function.name, {"printf", "surf", "__assert", "__trap", "__builtin_trap", "cuda", "malloc", "free"});
    std::uint32_t reads = 0;
    const std::size_t first = trace_.accesses.size();
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const TermId argument = call.arguments[i];
      reads |= terms_.reads(argument);
      if (!acts && terms_.plainTerm(argument).type == Type::Pointer && !terms_.integerOf(argument))
        record(argument, call.arguments.back(), ((function.writes >> std::min<std::size_t>(i, 63)) & 1U) != 0, origin);
    }
    for (Access& each : std::span(trace_.accesses).subspan(first))
      each.presumed = !startsWithAny(function.name, {"__ld", "__st"});
    if (acts) trace_.sideEffects.push_back({reads, guard()});
  }

  TermId launch(const CallSite& call) override {
    leaveGap(
        {GapKind::UnseenCode, "the kernel launches another, which is judged by itself", {&call.unit, call.node.span}});
    return terms_.symbol(call.node.type);
  }

  TermId compute(Kind kind, TermId left, TermId right, TermId result) override {
    if (kind == Kind::BitAnd || kind == Kind::Rem) trace_.remainders.push_back({kind, left, right});
    return kind == Kind::Add || kind == Kind::Mul ? recognizePosition(terms_, result) : result;
  }

  void widen(TermId value, const ir::Unit& unit, const ir::Node& node) override {
    const Term term = terms_.plainTerm(use(value));
    const bool computed = ir::bitsOf(term.type) == 32 && terms_[terms_.bare(value)].kind != Kind::Builtin;
    if (computed && ((term.reads & kAnyPosition) != 0 || (term.traits & trait::kLoop) != 0) &&
        isNew({term.plain, guard(), kNoTerm, 0}))
      trace_.indices.push_back({value, guard(), {&unit, node.span}});
  }

  void loopBegins() override { open_.push_back({.loop = {.guard = guard()}, .start = sizes(), .polls = polls_}); }

  void generalTripBegins(bool again) override {
    Sizes& mark = open_.back().trip;
    if (!again) mark = sizes();
    trace_.accesses.resize(mark.accesses);
    trace_.sideEffects.resize(mark.sideEffects);
    trace_.remainders.resize(mark.remainders);
    trace_.barriers.resize(mark.barriers);
    trace_.shuffles.resize(mark.shuffles);
    trace_.indices.resize(mark.indices);
    trace_.loops.resize(mark.loops);
    data_ = newData();
  }

  void loopEnds(const symbolic::LoopSummary& summary) override {
    auto [loop, start, trip, polls] = std::move(open_.back());
    open_.pop_back();
    if (summary.condition == kNoTerm) return;
    const bool counted = !summary.leftEarly && !terms_.has(summary.condition, trait::kData) &&
                         std::ranges::any_of(summary.variables, [&](const symbolic::LoopVariable& each) {
                           const Term test = terms_[summary.condition];
                           return test.kind == Kind::Less && terms_.bare(test.a) == each.general;
                         });
    trace_.polls |= polls != polls_ ? !counted : !summary.leftEarly && !terms_.has(summary.condition, trait::kLoop);
    loop.summary = summary;
    loop.accesses = {start.accesses, trace_.accesses.size()};
    loop.sideEffects = {start.sideEffects, trace_.sideEffects.size()};
    loop.tripSteps = {trip.accesses + trip.barriers, trace_.accesses.size() + trace_.barriers.size()};
    loop.remainders = {start.remainders, trace_.remainders.size()};
    trace_.loops.push_back(std::move(loop));
  }

private:
  struct Sizes {
    std::size_t accesses = 0, sideEffects = 0, remainders = 0, barriers = 0, shuffles = 0, indices = 0, loops = 0;
  };
  struct OpenLoop {
    Loop loop;
    Sizes start;
    Sizes trip;
    std::size_t polls = 0;
  };

  [[nodiscard]] Sizes sizes() const {
    return {trace_.accesses.size(), trace_.sideEffects.size(), trace_.remainders.size(), trace_.barriers.size(),
            trace_.shuffles.size(), trace_.indices.size(),     trace_.loops.size()};
  }
  TermId newData() { return terms_.symbol(Type::Other, trait::kNoInput | trait::kData); }

  bool copiesForThread(const ir::Function& function, const CallSite& call) {
    return (function.qualified == "__pipeline_memcpy_async" || function.qualified == "cuda::memcpy_async") &&
           call.arguments.size() == 4 && memory_.object(memory_.place(call.arguments[0]).object).space != Space::Thread;
  }

  TermId positionInGroup(const ir::Function& function, const CallSite& call) {
    if (!function.qualified.starts_with("cooperative_groups::")) return kNoTerm;
    const auto compute = [&](Kind kind, TermId left, TermId right) {
      return terms_.arithmetic(kind, left, right, Type::I64);
    };
    const auto extent = [&](std::size_t axis) { return builtinTerm(terms_, BuiltinKind::BlockDim, axis); };
    const TermId threads = compute(Kind::Mul, compute(Kind::Mul, extent(0), extent(1)), extent(2));
    const std::string& name = function.name;
    if (function.qualified.starts_with("cooperative_groups::thread_block::"))
      return name == "thread_rank" ? rankInBlock(terms_) : name == "size" || name == "num_threads" ? threads : kNoTerm;
    const std::int64_t size = groupOf(terms_, function, call).value_or(0);
    if (size > 0 && name == "thread_rank") return compute(Kind::Rem, rankInBlock(terms_), terms_.constant(size));
    // A smaller tile may be part of another tile.
    if (size < gpu::kWarpSize) return kNoTerm;
    if (name == "meta_group_rank") return compute(Kind::Div, rankInBlock(terms_), terms_.constant(size));
    return name == "meta_group_size"
               ? compute(Kind::Div, compute(Kind::Add, threads, terms_.constant(size - 1)), terms_.constant(size))
               : kNoTerm;
  }

  void addBarrier(Barrier::Scope scope, const Origin& origin) {
    trace_.barriers.push_back({scope, guard(), origin, trace_.accesses.size()});
  }

  void noteWideVariable(TermId value, const Origin& origin) {
    while (terms_[value].kind == Kind::Named) value = terms_[value].a;
    const Term widened = terms_[value];
    const Term narrow = terms_[widened.a];
    if (widened.kind == Kind::Cast && ir::isInteger(widened.type) && ir::bitsOf(widened.type) == 64 &&
        ir::bitsOf(narrow.type) == 32 && (narrow.kind <= Kind::Shl || narrow.kind == Kind::Label) &&
        (terms_.reads(value) & kAnyPosition) != 0)
      trace_.indices.push_back({widened.a, guard(), origin, true});
  }

  void notePoll(TermId address) {
    const Space space = memory_.object(memory_.place(address).object).space;
    polls_ += space != Space::Shared && space != Space::DynamicShared ? 1 : 0;
  }

  void leaveGap(const Cause& cause) {
    Gap gap = cause.gap();
    if (std::ranges::count(trace_.gaps, gap.reason, &Gap::reason) == 0) trace_.gaps.push_back(std::move(gap));
  }

  void enter(FunctionRef function) {
    trace_.conditional |= function->conditional;
    trace_.byArchitecture |= function->byArchitecture;
    if (function->recovered || function->damaged)
      leaveGap({GapKind::Unparsed,
                "the device code in '{}' could not be parsed",
                {function.unit, function->span, {}, function->name}});
  }

  TermId guard() {
    const symbolic::Path path = interpreter_.state.path;
    if (path != lastPath_ || lastGuard_ == kNoTerm) lastGuard_ = memory_.paths.conjunction(lastPath_ = path);
    return lastGuard_;
  }

  /// A void trip's steps have guards of their own, so they never hide those of the trip that replaces it.
  bool isNew(const std::array<TermId, 4>& step) {
    if (seen_.size() < budget::kKernelRecords) return seen_.insert(step).second;
    const FunctionRef function = interpreter_.current();
    leaveGap(whyUnread(function, {function.unit, function->span}));
    return false;
  }

  /// Returns whether other threads can see the memory.
  bool record(TermId pointer, TermId stored, bool writes, Origin origin, bool atomic = false) {
    const Term term = terms_.plainTerm(pointer);
    if (term.kind == Kind::Object && memory_.object(static_cast<std::uint32_t>(term.value)).space == Space::Thread)
      return false;
    bool shared = false;
    for (const auto& [address, taken] : memory_.alternatives(use(pointer))) {
      Place place = memory_.place(address);
      const Space space = memory_.object(place.object).space;
      if (space == Space::Thread) continue;
      shared = true;
      const TermId condition = terms_.both(guard(), taken);
      const auto interval = static_cast<std::uint32_t>(trace_.barriers.size());
      // Code that was lowered from its tokens has guesses for addresses.
      if (interpreter_.current()->recovered || terms_.isFalse(condition) ||
          !isNew(
              {address, condition, terms_.reads(stored) + 1, (interval * 4) + (writes ? 2U : 0U) + (atomic ? 1U : 0U)}))
        continue;
      const Term last = terms_[place.steps.empty() ? kNoTerm : place.steps.back()];
      const TermId offset = memory_.byteOffset(place);
      trace_.accesses.push_back({std::move(place), space, address, offset,
                                 last.kind == Kind::Item ? std::max<std::int64_t>(last.value, 1) : 1,
                                 terms_.plain(stored), condition, writes, atomic, interval, origin});
    }
    return shared;
  }

  void shuffle(std::string_view name, const CallSite& call) {
    using enum Shuffle::Source;
    const Shuffle::Source source = name.starts_with("__shfl_up")     ? Up
                                   : name.starts_with("__shfl_down") ? Down
                                   : name.starts_with("__shfl_xor")  ? Xor
                                                                     : Lane;
    const TermId width = call.arguments.size() > 3 ? call.arguments[3] : terms_.constant(32);
    trace_.shuffles.push_back(
        {source, call.arguments[0], call.arguments[2], width, guard(), {&call.unit, call.node.span}});
  }

  Memory& memory_;
  Terms& terms_;
  Interpreter interpreter_;
  KernelTrace trace_;
  std::vector<OpenLoop> open_;
  std::set<std::array<TermId, 4>> seen_;
  TermId data_ = newData(); ///< Stands for what shared memory holds until the next barrier or trip.
  std::size_t polls_ = 0;   ///< Reads that see what others write meanwhile.
  symbolic::Path lastPath_ = 0;
  TermId lastGuard_ = kNoTerm;
};

} // namespace

bool KernelTrace::cooperates() const { return collective || std::ranges::any_of(accesses, &Access::inBlock); }

void KernelReader::generalize(KernelInput& input) {
  Terms& terms = memory_.terms;
  input.stored.clear();
  for (std::size_t i = 0; i < input.arguments.size(); ++i) {
    const Term given = terms[input.arguments[i]];
    const TermId code =
        given.kind == Kind::With ? terms.select(given.plain, terms.key(ir::kClosureField), Type::Pointer) : given.plain;
    if (terms.plainTerm(code).kind == Kind::Function) continue;
    TermId& unknown = unknownArguments_[{i, given.type}];
    if (unknown == kNoTerm)
      unknown =
          terms.gap(given.type, {GapKind::Limit, "its kernel gets too many different arguments to judge each", {}});
    input.arguments[i] = unknown;
  }
}

const KernelTrace& KernelReader::read(const KernelInput& given, const ir::Site& site) {
  static const KernelTrace kSkipped{.generic = true};
  if (!enabled) return kSkipped;
  KernelInput input = given;
  input.kernel = program_.forThreads(input.kernel);
  // No rule asks about floating-point arguments, so they are no reason to read a kernel again.
  for (std::size_t i = 0; i < input.arguments.size(); ++i)
    if (Terms& terms = memory_.terms; terms[input.arguments[i]].type == Type::Float)
      input.arguments[i] =
          terms.apply(terms.make({.kind = Kind::Symbol, .traits = trait::kNoInput | trait::kData, .value = -4}),
                      terms.constant(static_cast<std::int64_t>(i)), Type::Float);
  if (const auto known = traces_.find(input); known != traces_.end()) return known->second;
  std::size_t& steps = steps_[{&site, input.kernel}];
  const bool generic = steps > budget::kStepsToRereadKernel;
  if (generic) generalize(input);
  if (const auto known = traces_.find(input); known != traces_.end()) return known->second;
  if (steps > 3 * budget::kKernelSteps || termsLeft == 0 || memory_.terms.size() > budget::kTermsToReadKernel) {
    static const KernelTrace kUnread{
        .gaps = {{GapKind::Limit, "its kernel is launched in too many ways to read each"}}};
    return kUnread;
  }
  const std::size_t termsBefore = memory_.terms.size();
  KernelModel model(program_, memory_);
  KernelTrace& trace = traces_.emplace(input, model.run(input)).first->second;
  trace.generic = generic;
  steps += model.steps();
  termsLeft -= std::min(termsLeft, memory_.terms.size() - termsBefore);
  return trace;
}

} // namespace warplint::cuda

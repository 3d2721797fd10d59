#include "flow/kernel_trace.h"

#include "flow/interpreter.h"
#include "flow/thread_space.h"

#include <algorithm>

namespace warplint::flow {
namespace {

constexpr std::size_t kKernelFuel = 24'000;
constexpr std::size_t kMostRecords = 600;
constexpr std::int64_t kEveryLane = 0xFFFFFFFF;

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

class KernelModel : public Model {
public:
  KernelModel(const Program& program, Memory& memory)
      : memory_(memory), terms_(memory.terms), interpreter_(program, memory, *this, kKernelFuel) {}

  KernelTrace run(const KernelInput& input) {
    note(*input.kernel);
    trace_.arguments = input.arguments;
    for (const auto& [address, value] : input.stored) memory_.store(interpreter_.state, address, value);
    interpreter_.run(input.kernel, input.arguments);
    trace_.complete &= !interpreter_.cutShort();
    return std::move(trace_);
  }

  [[nodiscard]] bool onDevice() const override { return true; }
  [[nodiscard]] std::size_t events() const override { return 0; }

  TermId use(TermId value) override {
    trace_.reads |= terms_.reads(value);
    return value;
  }

  void access(TermId address, TermId stored, const ir::Unit& unit, const ir::Node& node) override {
    use(stored);
    const Term term = terms_.plainTerm(address);
    if (term.kind == Kind::Object && memory_.object(static_cast<std::uint32_t>(term.value)).storage == Storage::Thread)
      return;
    record(address, stored, stored != kNoTerm, {&unit, node.span});
  }

  TermId callNamed(FunctionRef callee, const CallSite& call) override {
    if (callee.hasBody()) note(*callee);
    if (callee->provenance != ir::Provenance::Library) return kNoTerm;
    const std::string& name = callee->name;
    const Origin origin{&call.unit, call.node.span};
    if (name.starts_with("atomic") && call.arguments.size() >= 2) {
      if (KernelTrace::Access* access = record(call.arguments[0], use(call.arguments.back()), true, origin))
        access->atomic = true;
      memory_.forget(interpreter_.state, call.arguments[0], trait::kNoInput);
      return terms_.apply(terms_.symbol(Type::Other, trait::kNoInput), call.arguments[0], call.node.type);
    }
    if (callee->qualified == "cooperative_groups::thread_block::thread_rank") {
      // How the group is used is still out of sight.
      trace_.complete = false;
      return use(terms_.cast(rankInBlock(terms_), Type::U32));
    }
    if (name.starts_with("__shfl")) shuffle(name, call);
    return kNoTerm;
  }

  void skipCall(const FunctionRef* callee, const CallSite& call) override {
    const bool library = callee != nullptr && (*callee)->provenance == ir::Provenance::Library;
    // These work out a thread's position for themselves.
    if (!library ||
        startsWithAny((*callee)->qualified, {"cooperative_groups", "cub::", "nvcuda", "__nvvm", "__builtin_nvvm"})) {
      trace_.complete = false;
      return;
    }
    const ir::Function& function = **callee;
    trace_.cooperates |=
        startsWithAny(function.name, {"__sync", "__shfl", "__ballot", "__any", "__all", "__match", "__reduce", "__uni",
                                      "__activemask", "__threadfence", "__pipeline", "__mbarrier", "arrive", "wait"});
    const bool prints = function.name == "printf";
    trace_.prints |= prints;
    const bool acts = prints || startsWithAny(function.name, {"surf", "__assert", "__trap", "cuda", "malloc", "free"});
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const TermId argument = call.arguments[i];
      if (acts)
        recordUse(argument, true);
      else if (terms_.plainTerm(argument).type == Type::Pointer && !terms_.integerOf(argument))
        record(argument, call.arguments.back(), ((function.writes >> std::min<std::size_t>(i, 63)) & 1U) != 0,
               {&call.unit, call.node.span});
    }
  }

  TermId launch(const CallSite& call) override {
    trace_.complete = false;
    return terms_.symbol(call.node.type);
  }

  void compute(Kind kind, TermId, TermId right) override {
    const auto operand = terms_.integerOf(right);
    testsParity_ |= (kind == Kind::BitAnd && operand == 1) || (kind == Kind::Rem && operand == 2);
  }

  void widen(TermId value, const ir::Unit& unit, const ir::Node& node) override {
    const Term term = terms_.plainTerm(use(value));
    const bool computed = ir::bitsOf(term.type) == 32 && terms_[terms_.bare(value)].kind != Kind::Builtin;
    if (computed && ((term.reads & kAnyPosition) != 0 || (term.traits & trait::kLoop) != 0) &&
        trace_.indices.size() < kMostRecords)
      trace_.indices.push_back({value, condition(), node.op == ir::Op::Cast, {&unit, node.span}});
  }

  void loopBegins() override {
    loops_.push_back({trace_.accesses.size(), trace_.accesses.size(), condition()});
    testsParity_ = false;
  }
  void loopRepeats() override { loops_.back().general = trace_.accesses.size(); }

  void loopEnds(const LoopSummary& summary) override {
    const OpenLoop loop = loops_.back();
    loops_.pop_back();
    std::vector<LoopSummary::Variable> carried;
    std::ranges::copy_if(summary.variables, std::back_inserter(carried),
                         [&](const auto& each) { return memory_.object(each.object).storage == Storage::Thread; });
    trace_.loopReads |= terms_.reads(summary.condition);
    const TermId trips = terms_.symbol(Type::I64);
    trace_.tripCounts.push_back(trips);
    bool strides = false;
    for (const LoopSummary::Variable& variable : carried) {
      trace_.loopReads |= terms_.reads(variable.before);
      findHalving(variable, loop, summary);
      const TermId step = summary.leftEarly ? kNoTerm : stepOf(variable, summary);
      if (step == kNoTerm) continue;
      trace_.inductions.emplace_back(terms_.plain(variable.general),
                                     terms_.arithmetic(Kind::Add, variable.before,
                                                       terms_.arithmetic(Kind::Mul, trips, step, Type::I64),
                                                       Type::I64));
      strides = carried.size() == 1 && markStride(variable, step, loop, summary);
    }
    // The general trip hides what these depend on.
    if (strides) return;
    recordUse(summary.condition, false);
    for (const LoopSummary::Variable& variable : carried)
      for (const TermId value : {variable.before, variable.afterFirst, variable.afterGeneral}) recordUse(value, false);
  }

private:
  struct OpenLoop {
    std::size_t first = 0;
    std::size_t general = 0;
    TermId condition = kNoTerm;
  };

  void note(const ir::Function& function) {
    trace_.complete &= !function.conditional && !function.recovered && !function.damaged;
  }

  TermId condition() {
    const Path path = interpreter_.state.path;
    if (path != lastPath_ || lastCondition_ == kNoTerm) lastCondition_ = memory_.paths.conjunction(lastPath_ = path);
    return lastCondition_;
  }

  KernelTrace::Access* append(KernelTrace::Access access) {
    trace_.complete &= trace_.accesses.size() < kMostRecords;
    return trace_.accesses.size() < kMostRecords ? &trace_.accesses.emplace_back(std::move(access)) : nullptr;
  }

  KernelTrace::Access* record(TermId address, TermId stored, bool writes, Origin origin) {
    Place place = memory_.place(use(address));
    const Storage storage = memory_.object(place.object).storage;
    // Code that was lowered from its tokens has guesses for addresses.
    if (storage == Storage::Thread || interpreter_.current()->recovered) return nullptr;
    trace_.cooperates |= storage == Storage::Shared || storage == Storage::DynamicShared;
    return append({.place = std::move(place),
                   .address = terms_.plain(address),
                   .condition = condition(),
                   .reads = terms_.reads(address) | terms_.reads(stored),
                   .writes = writes,
                   .origin = origin});
  }

  void recordUse(TermId value, bool acts) {
    if (acts || terms_.reads(value) != 0)
      append({.condition = acts ? condition() : terms_.truth(true), .reads = terms_.reads(value), .writes = acts});
  }

  void shuffle(std::string_view name, const CallSite& call) {
    const auto mask =
        call.arguments.size() >= 3 && name.ends_with("_sync") ? terms_.integerOf(call.arguments[0]) : std::nullopt;
    // Shuffling up reads only lower lanes, which exist.
    if (!mask || (*mask & kEveryLane) != kEveryLane || name.starts_with("__shfl_up") ||
        trace_.shuffles.size() > kMostRecords)
      return;
    trace_.shuffles.push_back({condition(),
                               call.arguments.size() > 3 ? call.arguments[3] : kNoTerm,
                               name == "__shfl_sync" ? call.arguments[2] : kNoTerm,
                               {&call.unit, call.node.span}});
  }

  /// What each trip adds to the variable, if that is always the same.
  TermId stepOf(const LoopSummary::Variable& variable, const LoopSummary& summary) {
    const Term sum = terms_[terms_.bare(variable.afterGeneral)];
    if (sum.kind != Kind::Add) return kNoTerm;
    const TermId general = terms_.plain(variable.general);
    if (terms_.bare(sum.a) != general && terms_.bare(sum.b) != general) return kNoTerm;
    const TermId step = terms_.bare(sum.a) == general ? sum.b : sum.a;
    const bool steady = std::ranges::all_of(memory_.solver.atomsOf(step), [&](TermId atom) {
      return atom < summary.firstNewTerm || terms_[atom].kind == Kind::Builtin;
    });
    return steady ? step : kNoTerm;
  }

  bool markStride(const LoopSummary::Variable& variable, TermId step, const OpenLoop& loop,
                  const LoopSummary& summary) {
    const Term start = terms_[terms_.bare(variable.before)];
    const Term stride = terms_[terms_.bare(step)];
    const Term bound = terms_[summary.condition];
    if (start.kind != Kind::Position || stride.kind != Kind::Position || stride.value != start.value + 3) return false;
    if (bound.kind != Kind::Less || terms_.bare(bound.a) != terms_.plain(variable.general) ||
        terms_.reads(bound.b) != 0)
      return false;
    for (std::size_t i = loop.first; i < trace_.accesses.size(); ++i) {
      if (i < loop.general)
        trace_.accesses[i].inFirstStride = true;
      else
        trace_.accesses[i].strideAxes |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(start.value));
    }
    return true;
  }

  [[nodiscard]] TermId halved(TermId value) const {
    const Term term = terms_[terms_.bare(value)];
    const auto by = terms_.integerOf(term.b);
    return (term.kind == Kind::Div && by == 2) || (term.kind == Kind::Shr && by == 1) ? terms_.bare(term.a) : kNoTerm;
  }

  void findHalving(const LoopSummary::Variable& variable, const OpenLoop& loop, const LoopSummary& summary) {
    if (halved(variable.afterGeneral) != terms_.plain(variable.general) || testsParity_) return;
    const bool writes = std::any_of(trace_.accesses.begin() + static_cast<std::ptrdiff_t>(loop.first),
                                    trace_.accesses.end(), [](const KernelTrace::Access& each) { return each.writes; });
    const TermId half = halved(variable.before);
    const Term start = terms_[half != kNoTerm ? half : terms_.bare(variable.before)];
    for (std::size_t axis = 0; writes && axis < 3; ++axis)
      if (start.kind == Kind::Builtin && start.reads == builtinBit(ir::BuiltinKind::BlockDim, axis))
        trace_.halvings.push_back({loop.condition, axis, summary.origin});
    if (const auto first = terms_.integerOf(variable.before); writes && first && (terms_.reads(summary.condition) == 0))
      trace_.halvings.push_back({loop.condition, 0, summary.origin, first});
  }

  Memory& memory_;
  Terms& terms_;
  Interpreter interpreter_;
  KernelTrace trace_;
  std::vector<OpenLoop> loops_;
  Path lastPath_ = 0;
  TermId lastCondition_ = kNoTerm;
  bool testsParity_ = false;
};

} // namespace

KernelTrace traceKernel(const Program& program, Memory& memory, const KernelInput& input) {
  if (!input.kernel.hasBody()) return {.complete = false};
  return KernelModel(program, memory).run(input);
}

} // namespace warplint::flow

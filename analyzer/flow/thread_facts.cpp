#include "flow/launch_shape.h"
#include "flow/thread_space.h"
#include "model/gpu_limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <set>

namespace warplint::flow {
using Access = KernelTrace::Access;
namespace {

constexpr std::int64_t kExampleInput = 256;
constexpr std::int64_t kLargestStride = std::int64_t{1}
                                        << 24; ///< Larger factors are those of hashes, which mean to wrap.

class ThreadQuestions {
public:
  ThreadQuestions(const LaunchShape& shape, const KernelTrace& trace, Configuration& configuration)
      : shape_(shape), memory_(shape.memory), terms_(memory_.terms), trace_(trace), configuration_(configuration),
        facts_(configuration.body), space_(memory_, trace, configuration.grid, configuration.block) {}

  void answer() {
    facts_.prints = trace_.prints;
    std::set<std::uint32_t> counted;
    std::set<std::tuple<std::uint32_t, std::vector<TermId>, TermId, bool>> asked;
    std::vector<const Access*> dynamic;
    for (const Access& access : trace_.accesses) {
      if (access.place.object == 0 ||
          !asked.emplace(access.place.object, access.place.steps, access.condition, access.writes).second)
        continue;
      const Object& object = memory_.object(access.place.object);
      if (object.storage == Storage::DynamicShared)
        dynamic.push_back(&access);
      else if (object.storage != Storage::Shared)
        findHostPointer(access, object);
      else
        findOverrun(access, object);
      // The compiler drops an array that is never read.
      if (object.storage == Storage::Shared && !access.writes && counted.insert(access.place.object).second)
        facts_.staticSharedBytes += terms_.integerOf(object.bytes).value_or(0);
    }
    if (!dynamic.empty()) measureDynamicShared(dynamic);
    if (configuration_.hasPartialWarp()) findPartialShuffle();
    findHalving();
    findOverflow();
  }

private:
  /// No unknown switch stands before it: only tests of sizes and of a thread's position.
  bool surelyReached(TermId condition) {
    std::vector<TermId> parts;
    terms_.conjuncts(condition, parts);
    return std::ranges::all_of(parts, [&](TermId part) {
      const bool unsettled = !space_.valueThere(part);
      if ((terms_.reads(part) != 0 || !unsettled) && space_.largest(terms_.constant(0), part)) return true;
      const Term test = terms_[terms_[part].kind == Kind::Not ? terms_[part].a : part];
      return test.kind == Kind::Less && unsettled && terms_.integerOf(test.a) != 0;
    });
  }

  void findHostPointer(const Access& access, const Object& object) {
    if (facts_.hostPointer || object.registered || shape_.function.deviceOnly) return;
    const bool inVector = std::ranges::any_of(
        access.place.steps, [&](TermId step) { return terms_.keyName(terms_[step].b) == ir::kVectorItemsField; });
    const bool onHost = object.storage == Storage::Stack || object.storage == Storage::Heap;
    // A kernel may name a constant table itself, and then has its own copy.
    const bool passed = std::ranges::any_of(trace_.arguments, [&](TermId each) {
      return isAddress(terms_[each].kind) && memory_.place(each).object == access.place.object;
    });
    const bool array =
        object.storage == Storage::Static && (passed || object.initial == kNoTerm) && !access.place.steps.empty();
    if (!onHost && !array && !(inVector && object.storage <= Storage::Static)) return;
    if (!surelyReached(access.condition)) return;
    std::string what = fmt::format("the host variable '{}'", object.origin.name);
    if (inVector)
      what = "the items of a std::vector";
    else if (object.storage == Storage::Heap)
      what = fmt::format("memory from {}", object.origin.name);
    else if (object.origin.name.empty())
      return;
    facts_.hostPointer = {std::move(what), object.origin.location(), access.origin.location()};
  }

  void findOverrun(const Access& access, const Object& object) {
    for (const TermId step : access.place.steps) {
      const Term item = terms_[step];
      const auto length = item.kind == Kind::Item && item.c != kNoTerm ? terms_.integerOf(item.c) : std::nullopt;
      if (facts_.sharedOverrun || !length || (terms_.reads(item.b) & kAnyThread) == 0) continue;
      const auto index = space_.largest(item.b, access.condition, true);
      if (!index || *index < *length) continue;
      // Running from one row into the next stays inside the array, and is sometimes meant.
      const bool meant = step != access.place.steps.front() && terms_.integerOf(terms_[item.a].b) == 0;
      if (!meant) facts_.sharedOverrun = {std::string(object.origin.name), *length, *index, access.origin.location()};
    }
  }

  void measureDynamicShared(const std::vector<const Access*>& accesses) {
    const auto sure =
        std::ranges::find_if(accesses, [&](const Access* each) { return surelyReached(each->condition); });
    if (sure == accesses.end()) return;
    facts_.dynamicSharedAccess = (*sure)->origin.location();
    // A size that depends on the input is tried with an example.
    Assignment example;
    Extent block = configuration_.block;
    if (!configuration_.sharedBytes) {
      if (terms_.has(shape_.shared.value, trait::kLoop | trait::kNoInput)) return;
      std::vector<TermId> wanted;
      for (const TermId atom : std::vector<TermId>(memory_.solver.atomsOf(shape_.shared.value))) {
        example[atom] = kExampleInput;
        wanted.push_back(terms_.equal(atom, terms_.constant(kExampleInput)));
      }
      if (!shape_.allows(wanted)) return;
      for (std::size_t axis = 0; axis < 3; ++axis)
        block.axes[axis] = memory_.solver.evaluate(shape_.block[axis].value, example);
      const auto given = memory_.solver.evaluate(shape_.shared.value, example);
      // An example that leaves nothing is no input that the code is meant for.
      if (block.knownProduct() > gpu::kMaxThreads || block.knownProduct() == 0 || given == 0) return;
      facts_.dynamicSharedGiven = given;
    }
    ThreadSpace space(memory_, trace_, configuration_.grid, block, example);
    facts_.dynamicSharedNeedIsExact = trace_.complete && block.known();
    for (const Access* access : accesses) {
      const auto end = surelyReached(access->condition) ? space.furthestByte(*access) : std::nullopt;
      facts_.dynamicSharedNeedIsExact &= end.has_value();
      if (!end || *end <= facts_.dynamicSharedNeeded) continue;
      facts_.dynamicSharedNeeded = *end;
      facts_.dynamicSharedAccess = access->origin.location();
    }
  }

  void findPartialShuffle() {
    const std::int64_t threads = configuration_.block.knownProduct();
    const std::int64_t present = threads % gpu::kWarpSize;
    const TermId rank = rankInBlock(terms_);
    for (const KernelTrace::Shuffle& shuffle : trace_.shuffles) {
      const auto width = shuffle.width != kNoTerm ? terms_.integerOf(shuffle.width) : gpu::kWarpSize;
      if (!width || *width <= 0 || present % *width == 0) continue;
      if (shuffle.source != kNoTerm && space_.largest(shuffle.source, shuffle.condition).value_or(0) < present)
        continue;
      if (space_.largest(rank, shuffle.condition).value_or(-1) < threads - present) continue;
      facts_.partialShuffle = shuffle.origin.location();
      return;
    }
  }

  void findHalving() {
    for (const KernelTrace::Halving& halving : trace_.halvings) {
      const auto threads = configuration_.block.axes[halving.axis];
      const bool halvesBlock = !halving.first || (threads == 2 * *halving.first && trace_.cooperates);
      if (threads && halvesBlock && !std::has_single_bit(static_cast<std::uint64_t>(*threads)) &&
          surelyReached(halving.condition))
        facts_.halvingLoop = halving.origin.location();
    }
  }

  /// The first step of `value` whose result does not fit, at the thread that the search ended on.
  TermId firstOverflow(TermId value, bool& throughVariable, unsigned depth = 0) {
    const Term term = terms_[value];
    const bool passes = term.kind == Kind::Named || term.kind == Kind::Cast || term.kind == Kind::Position;
    if (depth > 24 || (!passes && term.kind != Kind::Add && term.kind != Kind::Mul && term.kind != Kind::Shl))
      return kNoTerm;
    if (term.kind == Kind::Mul && terms_[term.b].kind == Kind::Constant && terms_[term.b].value > kLargestStride)
      return kNoTerm;
    for (const TermId part : {term.a, passes ? kNoTerm : term.b}) {
      const TermId found = part != kNoTerm ? firstOverflow(part, throughVariable, depth + 1) : kNoTerm;
      if (found == kNoTerm) continue;
      throughVariable |= term.kind == Kind::Named;
      return found;
    }
    if (term.kind == Kind::Named || (term.type != Type::I32 && term.type != Type::U32)) return kNoTerm;
    const auto meant = space_.valueThere(value);
    return meant && *meant > 0 && wrap(*meant, term.type) != *meant ? value : kNoTerm;
  }

  void findOverflow() {
    std::set<std::pair<TermId, TermId>> asked;
    for (const KernelTrace::Index& index : trace_.indices) {
      if (!asked.emplace(terms_.plain(index.value), index.condition).second) continue;
      const auto reaches = space_.largest(index.value, index.condition, true);
      if (!reaches || *reaches <= std::numeric_limits<std::int32_t>::max()) continue;
      bool throughVariable = false;
      const TermId step = firstOverflow(index.value, throughVariable);
      if (step == kNoTerm) continue;
      const Location product = terms_.origin(step).location();
      facts_.overflow = {*reaches, terms_[step].type == Type::I32, product, throughVariable ? Location{} : product};
      return;
    }
  }

  const LaunchShape& shape_;
  Memory& memory_;
  Terms& terms_;
  const KernelTrace& trace_;
  const Configuration& configuration_;
  KernelFacts& facts_;
  ThreadSpace space_;
};

} // namespace

void describeThreads(const LaunchShape& shape, const KernelTrace& trace, Configuration& configuration) {
  ThreadQuestions(shape, trace, configuration).answer();
}

} // namespace warplint::flow

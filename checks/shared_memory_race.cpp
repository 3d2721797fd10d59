#include "checks/questions/inputs.h"
#include "cuda/block_replay.h"

namespace warplint::checks {
namespace {

using cuda::BlockReplay;
using Touch = BlockReplay::Touch;

/// A kernel's arrays are often meant for small sizes only, which then get their turn.
const std::array<std::vector<std::int64_t>, 4> kExamples{{kRoundSizes, {128, 64, 32, 16, 8}, {16, 8}, {4, 2}}};

enum class Gravity : std::uint8_t { None, VolatileInWarp, InWarp, AcrossWarps };

struct Race {
  Gravity gravity = Gravity::None;
  const Touch* earlier = nullptr;
  const Touch* later = nullptr;
};

class Finder {
public:
  Finder(LaunchView& launch, const BlockReplay& replay) : launch_(launch), terms_(launch.terms), replay_(replay) {}

  Race run() {
    // The fields of a record are told apart by name, since their offsets are not known.
    std::map<std::pair<std::uint32_t, std::vector<TermId>>, std::vector<const Touch*>> byObject;
    std::map<std::uint32_t, std::vector<const Touch*>*> listOf;
    for (const Touch& touch : replay_.touches) {
      auto*& list = listOf[touch.access];
      if (list == nullptr) list = &byObject[{accessOf(touch).place.object, fieldsOf(accessOf(touch))}];
      list->push_back(&touch);
    }
    for (auto& [object, touches] : byObject) {
      std::ranges::stable_sort(touches, {}, [](const Touch* each) { return std::pair(each->phase, each->offset); });
      scan(touches);
    }
    return worst_;
  }

  /// A loop over an input takes one thread into the next one's slots, so the kernel is meant for less.
  [[nodiscard]] bool overfillsSlots(LaunchView& general) const {
    return std::ranges::any_of(selfConflicts_, [&](const Access* each) {
      return terms_.has(each->offset, trait::kLoop) && general.hasInputs(each->guard);
    });
  }

private:
  [[nodiscard]] const Access& accessOf(const Touch& touch) const { return launch_.trace->accesses[touch.access]; }

  [[nodiscard]] std::vector<TermId> fieldsOf(const Access& access) const {
    std::vector<TermId> keys;
    for (const TermId step : access.place.steps)
      if (terms_[step].kind == Kind::FieldOf) keys.push_back(terms_[step].b);
    return keys;
  }

  void scan(std::span<const Touch* const> touches) {
    std::map<std::int64_t, std::uint64_t> held; // What earlier phases left in each cell.
    for (std::size_t begin = 0, end = 0; begin < touches.size() && worst_.gravity != Gravity::AcrossWarps;
         begin = end) {
      const Touch& first = *touches[begin];
      for (std::int64_t reach = first.offset + 1;
           end < touches.size() && touches[end]->phase == first.phase && touches[end]->offset < reach; ++end)
        reach = std::max(reach, touches[end]->offset + accessOf(*touches[end]).bytes);
      const auto cell = touches.subspan(begin, end - begin);
      for (const Touch* write : cell) {
        if (!accessOf(*write).writes) continue;
        const auto before = held.find(write->offset);
        if (before == held.end() || before->second != write->stored || !isKnown(accessOf(*write)) ||
            replay_.blurred.contains(accessOf(*write).place.object))
          for (const Touch* other : cell) consider(*write, *other, cell);
      }
      for (const Touch* write : cell)
        if (accessOf(*write).writes) held[write->offset] = write->stored;
    }
  }

  /// Whether digests tell its values apart. The result of a shuffle may be the same in every lane.
  bool isKnown(const Access& write) {
    if (write.atomic || terms_.has(launch_.bind(write.stored), trait::kGap)) return false;
    return std::ranges::none_of(launch_.host.memory.prover.atomsOf(launch_.bind(write.stored)), [&](TermId atom) {
      return terms_[atom].kind == Kind::Apply && atom >= launch_.trace->firstTerm &&
             !(terms_.reads(atom) == 0 && terms_.has(atom, trait::kData));
    });
  }

  bool isHarmless(const Touch& write, const Touch& other, std::span<const Touch* const> cell) {
    const Access& writing = accessOf(write);
    const Access& second = accessOf(other);
    if (second.writes)
      return writing.atomic || second.atomic ? writing.atomic && second.atomic
                                             : write.stored == other.stored || !isKnown(writing) || !isKnown(second);
    // A thread that has written the cell itself reads one of the values, and those are compared with each other.
    const bool ownValue = std::ranges::any_of(cell, [&](const Touch* each) {
      return each->thread == other.thread && each < &other && accessOf(*each).writes && !accessOf(*each).atomic;
    });
    // A look at the cell before an atomic update of it only saves time.
    return ownValue || (writing.atomic && (terms_.same(writing.address, second.address) || second.isVolatile) &&
                        std::ranges::any_of(cell, [&](const Touch* each) {
                          return each->thread == other.thread && each > &other && accessOf(*each).atomic;
                        }));
  }

  /// Whether both can be taken, where tests of data or of switches decide that.
  bool canCoincide(const Access& write, const Access& other) {
    const auto& first = replay_.presumptions.at(write.guard);
    const auto& second = replay_.presumptions.at(other.guard);
    const auto movesWithThread = [&](const Access& each) {
      return (terms_.reads(launch_.bind(each.offset)) & cuda::kAnyThread) != 0;
    };
    // Such a test often picks one thread.
    if ((first.byThread || second.byThread) && other.writes && first.byThread == second.byThread) return false;
    if (first.byThread && second.byThread && !(movesWithThread(write) && movesWithThread(other))) return false;
    Conditions presumed = first.parts;
    presumed.insert(presumed.end(), second.parts.begin(), second.parts.end());
    return !launch_.findThreadQuickly(presumed).refuted();
  }

  [[nodiscard]] bool isVolatile(const Access& access) const {
    return std::ranges::any_of(launch_.trace->accesses, [&](const Access& each) {
      return each.isVolatile && each.place.object == access.place.object;
    });
  }

  void consider(const Touch& write, const Touch& other, std::span<const Touch* const> cell) {
    constexpr unsigned kMostTries = 8;
    const bool sameWarp = replay_.threads[write.thread].warp == replay_.threads[other.thread].warp;
    if (write.access == other.access && write.thread != other.thread && write.offset == other.offset &&
        write.stored != other.stored && !accessOf(write).atomic)
      selfConflicts_.insert(&accessOf(write));
    if (write.thread == other.thread ||
        (sameWarp && (write.warpPhase != other.warpPhase || worst_.gravity >= Gravity::InWarp)) ||
        worst_.gravity == Gravity::AcrossWarps || write.offset >= other.offset + accessOf(other).bytes ||
        other.offset >= write.offset + accessOf(write).bytes)
      return;
    if (++tries_[{write.access, other.access, sameWarp}] > kMostTries || isHarmless(write, other, cell) ||
        !canCoincide(accessOf(write), accessOf(other)))
      return;
    // In a warp's steps on volatile memory, the last lanes read beyond the warp, and their results are not used.
    const auto& [from, to] = std::tie(replay_.threads[write.thread].position, replay_.threads[other.thread].position);
    const bool spills = isVolatile(accessOf(write)) && from[1] == to[1] && from[2] == to[2] &&
                        std::abs(from[0] - to[0]) <= gpu::kWarpSize / 2;
    const Gravity gravity = !sameWarp && !spills          ? Gravity::AcrossWarps
                            : isVolatile(accessOf(write)) ? Gravity::VolatileInWarp
                                                          : Gravity::InWarp;
    if (gravity > worst_.gravity) worst_ = {gravity, std::min(&write, &other), std::max(&write, &other)};
  }

  LaunchView& launch_;
  Terms& terms_;
  const BlockReplay& replay_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, unsigned> tries_;
  std::set<const Access*> selfConflicts_;
  Race worst_;
};

void report(LaunchContext& context, LaunchView& launch, const BlockReplay& replay, const Race& race) {
  const Access& first = launch.trace->accesses[race.earlier->access];
  const Access& second = launch.trace->accesses[race.later->access];
  const auto step = [&](const Touch& touch, const Access& access) {
    return fmt::format("thread {} {}", replay.threads[touch.thread].text(launch.configuration.block),
                       access.writes ? "writes" : "reads");
  };
  const auto& [x, y, z] = context.launch.block;
  Claim& claim = context.report(
      launch.exampleFor(context.launch,
                        {x.value, y.value, z.value, first.offset, second.offset, first.guard, second.guard}),
      fmt::format("{} a cell of the __shared__ '{}' that {}, and no {} orders the two", step(*race.earlier, first),
                  launch.objectOf(first).origin.name, step(*race.later, second),
                  race.gravity == Gravity::AcrossWarps ? "barrier" : "__syncwarp"),
      {{first.origin.location(), step(*race.earlier, first) + " here"},
       {second.origin.location(), step(*race.later, second) + " here"}});
  claim.restsOnInputs = !context.launch.configuration.block.known();
  if (race.gravity == Gravity::VolatileInWarp) claim.severity = Severity::Note;
  claim.ofKernel = true;
  claim.place = (first.writes ? first : second).origin.location();
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  if (std::ranges::none_of(launch.trace->accesses, [](const Access& each) { return each.inBlock() && each.writes; }) ||
      std::ranges::any_of(
          launch.trace->gaps,
          [](const Gap& each) { return each.kind == GapKind::Unparsed || each.kind == GapKind::Limit; }) ||
      !cuda::mayReplayAccesses(launch))
    return;
  const std::vector<TermId> inputs = cuda::inputsOfBlockSteps(launch, true);
  for (const std::vector<std::int64_t>& sizes : kExamples) {
    LaunchView* example = launch.withExample(inputs, sizes);
    if (example == nullptr) example = &launch;
    BlockReplay replay = replayBlock(*example, cuda::Block::First, true);
    if (replay.touches.empty()) replay = replayBlock(*example, cuda::Block::Last, true);
    if ((replay.leavesArray || replay.touches.empty()) && example != &launch) continue;
    Finder finder(*example, replay);
    const Race race = finder.run();
    if (finder.overfillsSlots(launch) && example != &launch && &sizes != &kExamples.back()) continue;
    if (race.gravity != Gravity::None) report(context, *example, replay, race);
    return;
  }
}

} // namespace

extern const Rule kSharedMemoryRace{
    .name = "shared-memory-race",
    .severity = Severity::Warning,
    .summary = "Two threads touch one cell of shared memory, and no barrier orders them",
    .explanation =
        R"~(One thread writes a cell that another reads or writes with a different value, with no `__syncthreads()`
between them. The commonest case is a loop that refills a tile while slower warps still read it. Within a
warp, `__syncwarp()` or a shuffle is enough; unordered steps of one warp on `volatile` memory work on
today's GPUs but are not promised, and get a note.

The rule runs a sample of the threads of one block, so silence is no proof. An index that is read from memory
is taken to be 0 for a read, and is not judged for a write. It takes fences, the waits of groups and unseen
calls for barriers.)~",
    .fix = R"~(None. Add a barrier that every thread of the block reaches.)~",
    .faulty = R"~(__global__ void reverse(float* data) {
  __shared__ float staged[256];
  staged[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = staged[255 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void reverse(float* data) {
  __shared__ float staged[256];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[255 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks

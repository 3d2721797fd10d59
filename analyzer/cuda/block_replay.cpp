#include "cuda/block_replay.h"

#include "model/gpu_limits.h"
#include "symbolic/budget.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace warplint::cuda {
namespace budget = symbolic::budget;
namespace {

bool isTrips(const Terms& terms, TermId atom) {
  return terms[atom].kind == Kind::Symbol && terms.has(atom, trait::kLoop) && !terms.has(atom, trait::kGap);
}

/// Neighbours, halves and edges are where threads meet.
std::vector<std::int64_t> samplesAlong(std::int64_t extent, bool sparse) {
  std::set<std::int64_t> some{0, 1, 2, 3, extent / 2, extent - 2, extent - 1};
  for (std::int64_t power = 4; power < extent; power *= 2) {
    some.insert(power);
    if (!sparse) some.insert({power - 1, power + 1});
  }
  std::vector<std::int64_t> samples;
  std::ranges::copy_if(some, std::back_inserter(samples),
                       [&](std::int64_t each) { return each >= 0 && each < extent; });
  return samples;
}

class Replayer {
public:
  Replayer(LaunchView& launch, bool withAccesses)
      : launch_(launch), terms_(launch.terms), trace_(*launch.trace), evaluator_(launch.host.memory.prover.evaluator()),
        withAccesses_(withAccesses) {}

  BlockReplay run(Block block) && {
    if (!launch_.configuration.block.known()) return {};
    chooseThreads();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      threadIdx_[axis] = builtinTerm(terms_, BuiltinKind::ThreadIdx, axis);
      values_[builtinTerm(terms_, BuiltinKind::BlockIdx, axis)] =
          block == Block::Last ? launch_.configuration.grid.axes[axis].value_or(1) - 1 : 0;
    }
    listSteps();
    limit_ = evaluator_.work() + budget::kReplayWork;
    runRange(0, steps_.size(), loops_.size(), 0);
    return std::move(replay_);
  }

private:
  enum class Taken : std::uint8_t { No, Yes, Unknown };
  struct Guard {
    TermId decided = kNoTerm;                  ///< The parts that numbers decide.
    std::vector<std::pair<TermId, bool>> open; ///< The others, and whether each may be taken to hold.
    bool byThread = false;
  };
  struct Step {
    std::size_t position = 0;
    const Barrier* barrier = nullptr;
    const Access* access = nullptr;
    const Guard* guard = nullptr;
    TermId offset = kNoTerm;
    TermId stored = kNoTerm;
    TermId inside = kNoTerm;
  };
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
    const Loop* loop = nullptr;
    const Guard* goesOn = nullptr;
    bool hasBarrier = false;
    bool joinsWarps = false; ///< One of its barriers may be of the block.
  };

  void chooseThreads() {
    std::array<std::int64_t, 3> size{};
    std::array<std::vector<std::int64_t>, 3> along;
    for (std::size_t axis = 0; axis < 3; ++axis) size[axis] = launch_.configuration.block.axes[axis].value_or(1);
    // Threads along an axis that the kernel never reads are another rule's concern.
    for (std::size_t axis = 0; axis < 3; ++axis)
      along[axis] = samplesAlong((trace_.reads & threadBits(axis)) != 0 ? size[axis] : 1, size[1] * size[2] > 1);
    for (const std::int64_t z : along[2])
      for (const std::int64_t y : along[1])
        for (const std::int64_t x : along[0])
          replay_.threads.push_back({{x, y, z}, (x + (size[0] * (y + (size[1] * z)))) / gpu::kWarpSize});
  }

  const Guard& guardOf(TermId written) {
    const auto [entry, added] = guards_.try_emplace(written);
    Guard& guard = entry->second;
    if (!added) return guard;
    Conditions parts;
    terms_.conjuncts(launch_.bind(written), parts);
    guard.decided = terms_.truth(true);
    for (const TermId part : parts) {
      bool open = false;
      for (const TermId atom : evaluator_.atomsOf(part)) {
        if (terms_[atom].kind == Kind::Builtin || isTrips(terms_, atom)) continue;
        open = true;
        const bool data = terms_.has(atom, trait::kData);
        guard.byThread |= data && ((terms_.reads(part) & kAnyThread) != 0 || terms_[atom].kind != Kind::Select);
      }
      if (open)
        guard.open.emplace_back(part, isPresumable(part));
      else
        guard.decided = terms_.both(guard.decided, part);
    }
    BlockReplay::Presumption& presumed = replay_.presumptions[written];
    for (const auto& [part, presumable] : guard.open)
      if (presumable) presumed.parts.push_back(part);
    presumed.byThread = guard.byThread;
    return guard;
  }

  /// It rests on inputs and on what memory holds, and on nothing that we failed to work out.
  bool isPresumable(TermId part) {
    const auto [entry, added] = presumable_.try_emplace(part);
    if (added)
      entry->second = std::ranges::all_of(evaluator_.atomsOf(part), [&](TermId atom) {
        // What a loop of the host computes, as one that reads the command line does, is as good as an input.
        if (terms_.has(atom, trait::kGap))
          return atom < trace_.firstTerm && terms_.gapIn(atom).kind == GapKind::WidenedLoop;
        return terms_[atom].kind == Kind::Builtin || isTrips(terms_, atom) || terms_.has(atom, trait::kData) ||
               !terms_.has(atom, trait::kNoInput) || atom < trace_.firstTerm;
      });
    return entry->second;
  }

  TermId insideOf(const Access& access) {
    TermId inside = terms_.truth(true);
    const auto within = [&](TermId written, TermId length) {
      const TermId index = terms_.cast(written, Type::I64); // Compared as a size_t, -1 would lie above every index.
      inside = terms_.both(inside, terms_.both(terms_.less(terms_.constant(-1), index), terms_.less(index, length)));
    };
    for (const TermId step : access.place.steps)
      if (const Term item = terms_[step];
          item.kind == Kind::Item && item.c != kNoTerm && terms_.integerOf(terms_[item.a].b) != 0)
        within(item.b, item.c);
    const auto bytes = access.space == Space::Shared ? terms_.integerOf(launch_.objectOf(access).bytes)
                                                     : launch_.configuration.sharedBytes;
    if (bytes) within(access.offset, terms_.constant(*bytes));
    return launch_.bind(inside);
  }

  /// An index that is read from memory may be 0. For a write, the program may well keep such indices apart.
  TermId offsetOf(const Access& access) {
    const TermId offset = launch_.bind(access.offset);
    if (access.writes || !terms_.has(offset, trait::kData)) return offset;
    std::unordered_map<TermId, TermId> zeros;
    for (const TermId atom : std::vector(evaluator_.atomsOf(offset)))
      if (terms_[atom].kind == Kind::Select && terms_.has(atom, trait::kData) && !terms_.has(atom, trait::kGap) &&
          (terms_.reads(atom) & kAnyThread) != 0)
        zeros[atom] = terms_.constant(0, terms_[atom].type);
    return terms_.rewrite(offset, zeros);
  }

  void listSteps() {
    for (std::size_t i = 0; i < trace_.accesses.size() && withAccesses_; ++i)
      if (const Access& each = trace_.accesses[i]; each.inBlock() && each.offset != kNoTerm && !each.presumed)
        steps_.push_back({i + each.interval, nullptr, &each, &guardOf(each.guard), offsetOf(each),
                          launch_.bind(each.stored), insideOf(each)});
    for (std::size_t i = 0; i < trace_.barriers.size(); ++i)
      steps_.push_back(
          {i + trace_.barriers[i].accessesBefore, &trace_.barriers[i], nullptr, &guardOf(trace_.barriers[i].guard)});
    std::ranges::sort(steps_, {}, &Step::position);
    const auto indexOf = [&](std::size_t position) {
      return static_cast<std::size_t>(std::ranges::lower_bound(steps_, position, {}, &Step::position) - steps_.begin());
    };
    for (const Loop& loop : trace_.loops) {
      values_[loop.summary.trips] = 0;
      Span span{indexOf(loop.tripSteps.begin), indexOf(loop.tripSteps.end), &loop};
      if (span.begin == span.end || loop.summary.trips == kNoTerm) continue;
      span.goesOn = &guardOf(terms_.both(loop.guard, loop.summary.condition));
      span.hasBarrier = std::ranges::any_of(std::span(steps_).subspan(span.begin, span.end - span.begin),
                                            [](const Step& each) { return each.barrier != nullptr; });
      span.joinsWarps =
          std::ranges::any_of(std::span(steps_).subspan(span.begin, span.end - span.begin), [](const Step& each) {
            return each.barrier != nullptr && each.barrier->scope != Barrier::Scope::Warp;
          });
      loops_.push_back(span);
    }
  }

  void become(const BlockReplay::Thread& thread) {
    for (std::size_t axis = 0; axis < 3; ++axis) values_[threadIdx_[axis]] = thread.position[axis];
    evaluator_.evaluate(terms_.truth(true), values_);
  }

  Taken passes(const Guard& guard) {
    const auto decided = evaluator_.also(guard.decided);
    if (decided == 0) return Taken::No;
    Taken taken = decided ? Taken::Yes : Taken::Unknown;
    std::map<std::uint64_t, bool> presumed;
    for (const auto& [part, presumable] : guard.open) {
      const auto holds = evaluator_.also(part);
      if (holds == 0) return Taken::No;
      if (!holds && !presumable) taken = Taken::Unknown;
      if (holds || !guard.byThread || guard.open.size() == 1) continue;
      // For some threads, two tests may be of one cell, and contradict each other.
      const bool negated = terms_[part].kind == Kind::Not;
      if (presumed.try_emplace(digestOf(negated ? terms_[part].a : part), negated).first->second != negated)
        taken = Taken::Unknown;
    }
    return taken;
  }

  std::uint64_t digestOf(TermId id, unsigned depth = 0) {
    constexpr unsigned kDeepest = 9;
    const Term& term = terms_[id];
    if ((term.reads == 0 && (term.traits & trait::kLoop) == 0) && term.kind != Kind::Constant)
      return ~std::uint64_t{id};
    if (const auto number = term.kind <= Kind::Builtin ? evaluator_.also(id) : std::nullopt)
      return static_cast<std::uint64_t>(*number);
    auto digest = static_cast<std::uint64_t>(term.kind);
    for (const TermId part : {term.a, term.b, term.c})
      if (part != kNoTerm && depth < kDeepest) digest = (digest ^ digestOf(part, depth + 1)) * 0x9E3779B97F4A7C15ULL;
    return digest;
  }

  void runStraight(std::size_t begin, std::size_t end) {
    struct Outcome {
      Taken taken = Taken::No;
      std::int64_t offset = 0;
      std::uint64_t stored = 0;
    };
    const std::size_t count = replay_.threads.size();
    std::vector<Outcome> outcomes((end - begin) * count);
    for (std::size_t thread = 0; thread < count && begin != end; ++thread) {
      become(replay_.threads[thread]);
      Taken taken = Taken::No;
      for (std::size_t i = begin; i < end; ++i) {
        const Step& step = steps_[i];
        Outcome& outcome = outcomes[((i - begin) * count) + thread];
        if (i == begin || step.guard != steps_[i - 1].guard) taken = passes(*step.guard);
        outcome.taken = taken;
        if (step.access == nullptr || outcome.taken == Taken::No) continue;
        const auto offset = outcome.taken == Taken::Yes ? evaluator_.also(step.offset) : std::nullopt;
        if (!offset && step.access->writes) replay_.blurred.insert(step.access->place.object);
        const bool outside = evaluator_.also(step.inside) == 0;
        replay_.leavesArray |=
            offset && outside && !step.guard->byThread && !terms_.has(step.access->offset, trait::kData);
        outcome = offset && !outside && *offset >= 0
                      ? Outcome{Taken::Yes, *offset, step.access->writes ? digestOf(step.stored) : 0}
                      : Outcome{};
      }
    }
    for (std::size_t i = begin; i < end; ++i) {
      const auto row = std::span(outcomes).subspan((i - begin) * count, count);
      const Step& step = steps_[i];
      BlockReplay::Meeting meeting;
      for (std::uint32_t thread = 0; thread < count; ++thread) {
        if (step.barrier != nullptr && row[thread].taken != Taken::Unknown)
          (row[thread].taken == Taken::Yes ? meeting.arrive : meeting.pass).push_back(thread);
        if (step.access != nullptr && row[thread].taken == Taken::Yes)
          replay_.touches.push_back({static_cast<std::uint32_t>(step.access - trace_.accesses.data()), thread, phase_,
                                     warpPhase_, row[thread].offset, row[thread].stored});
      }
      if (step.barrier == nullptr || meeting.pass.size() == count) continue;
      ++warpPhase_;
      if (step.barrier->scope != Barrier::Scope::Warp) ++phase_;
      meeting.barrier = static_cast<std::uint32_t>(step.barrier - trace_.barriers.data());
      if (step.barrier->scope == Barrier::Scope::Block) replay_.meetings.push_back(std::move(meeting));
    }
  }

  bool isMade(const Span& span, std::int64_t trip) {
    values_[span.loop->summary.trips] = trip;
    return std::ranges::any_of(replay_.threads, [&](const BlockReplay::Thread& thread) {
      become(thread);
      return passes(*span.goesOn) != Taken::No;
    });
  }

  /// The trips to run, and whether the loop may end with the last.
  std::pair<std::vector<std::int64_t>, bool> tripsOf(const Span& span, unsigned depth) {
    const bool endless = isMade(span, budget::kLastTripReplayed * 1024);
    const bool few = !endless && !isMade(span, budget::kTripsReplayed);
    std::vector<std::int64_t> trips;
    if (span.hasBarrier) {
      for (std::int64_t trip = 0; trip < (few ? budget::kTripsReplayed : 2) && isMade(span, trip); ++trip)
        trips.push_back(trip);
      return {trips, few || endless};
    }
    const std::int64_t last = endless ? 0 : depth > 1 ? 4 : budget::kLastTripReplayed;
    for (std::int64_t trip = 0; trip <= last && isMade(span, trip); trip = trip < 4 ? trip + 1 : 2 * trip)
      trips.push_back(trip);
    return {trips, true};
  }

  /// Loops are listed as they end, so those within loop `inner` come before it.
  void runRange(std::size_t begin, std::size_t end, std::size_t inner, unsigned depth) {
    while (begin < end) {
      replay_.cutShort |= evaluator_.work() > limit_;
      if (replay_.cutShort) return;
      std::size_t next = inner;
      for (std::size_t i = inner; i-- > 0;)
        if (loops_[i].begin >= begin && loops_[i].end <= end && (next == inner || loops_[i].begin < loops_[next].begin))
          next = i;
      runStraight(begin, next == inner ? end : loops_[next].begin);
      if (next == inner) return;
      const Span& span = loops_[next];
      const auto [trips, ends] = tripsOf(span, depth);
      for (const std::int64_t trip : trips) {
        values_[span.loop->summary.trips] = trip;
        runRange(span.begin, span.end, next, span.hasBarrier ? depth : depth + 1);
      }
      values_[span.loop->summary.trips] = 0;
      // The trips that were left out have barriers of their own.
      if (!ends) std::tie(phase_, warpPhase_) = std::pair(phase_ + (span.joinsWarps ? 1 : 0), warpPhase_ + 1);
      begin = span.end;
    }
  }

  LaunchView& launch_;
  Terms& terms_;
  const KernelTrace& trace_;
  symbolic::Evaluator& evaluator_;
  bool withAccesses_;
  BlockReplay replay_;
  std::array<TermId, 3> threadIdx_{};
  Assignment values_;
  std::map<TermId, Guard> guards_;
  std::unordered_map<TermId, bool> presumable_;
  std::vector<Step> steps_;
  std::vector<Span> loops_;
  std::uint32_t phase_ = 0;
  std::uint32_t warpPhase_ = 0;
  std::size_t limit_ = 0;
};

} // namespace

std::string BlockReplay::Thread::text(const Extent& block) const {
  const std::size_t axes = block.axes[2] != 1 ? 3 : block.axes[1] != 1 ? 2 : 1;
  return axes == 1 ? std::to_string(position[0])
                   : fmt::format("({})", fmt::join(std::span(position).first(axes), ", "));
}

std::vector<TermId> inputsOfBlockSteps(LaunchView& launch, bool withAccesses) {
  std::set<TermId> deciding{launch.shared.value};
  Conditions parts;
  for (const Barrier& each : launch.trace->barriers) launch.terms.conjuncts(launch.bind(each.guard), parts);
  for (const Access& each : launch.trace->accesses) {
    if (!withAccesses || !each.inBlock() || each.offset == kNoTerm) continue;
    launch.terms.conjuncts(launch.bind(each.guard), parts);
    deciding.insert(each.offset);
  }
  // A switch is left open, so that each of its sides is seen.
  for (const TermId part : parts)
    if (launch.terms.reads(part) != 0 || launch.terms.has(part, trait::kLoop)) deciding.insert(part);
  std::vector<TermId> inputs = launch.sizeInputs();
  for (const TermId each : deciding)
    std::ranges::copy_if(launch.inputsOf(each), std::back_inserter(inputs), [&](TermId atom) {
      return !launch.terms.has(atom, trait::kNoInput) || atom < launch.trace->firstTerm;
    });
  return inputs;
}

BlockReplay replayBlock(LaunchView& launch, Block block, bool withAccesses) {
  const symbolic::Evaluator& evaluator = launch.host.memory.prover.evaluator();
  const std::size_t before = evaluator.work();
  BlockReplay replay = Replayer(launch, withAccesses).run(block);
  constexpr std::size_t kWorkOfTouch = 20;
  if (withAccesses)
    launch.host.replays[launch.execution.site].work +=
        evaluator.work() - before + (kWorkOfTouch * replay.touches.size());
  return replay;
}

bool mayReplayAccesses(LaunchView& launch) {
  HostView::Replays& spent = launch.host.replays[launch.execution.site];
  if (spent.work <= budget::kReplayWorkOfLaunch) spent.last = launch.trace;
  return spent.last == launch.trace;
}

} // namespace warplint::cuda

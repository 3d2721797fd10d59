#include "checks/questions/guards.h"

#include <bit>

namespace warplint::checks {
namespace {

/// Whether the loop halves a count that starts at the block's size, or at half of it.
bool halves(LaunchView& launch, const cuda::Loop& loop, std::int64_t threads) {
  const Terms& terms = launch.terms;
  return std::ranges::any_of(loop.summary.variables, [&](const symbolic::LoopVariable& variable) {
    const Term next = terms[terms.bare(variable.after)];
    const bool halved = (next.kind == Kind::Div && terms.integerOf(next.b) == 2) ||
                        (next.kind == Kind::Shr && terms.integerOf(next.b) == 1);
    if (!halved || terms.bare(next.a) != variable.general) return false;
    const auto start = terms.integerOf(launch.bind(variable.start));
    return start == threads / 2 || start == threads;
  });
}

/// Whether what `thread` leaves in its own cell is read by no other.
bool isDropped(LaunchView& launch, const Access& write, std::size_t axis, std::int64_t thread) {
  Terms& terms = launch.terms;
  const TermId position = cuda::builtinTerm(terms, BuiltinKind::ThreadIdx, axis);
  std::unordered_map<TermId, TermId> chosen{{position, terms.constant(thread, Type::U32)}};
  const TermId cell = terms.rewrite(launch.bind(write.offset), chosen);
  return std::ranges::all_of(launch.trace->accesses, [&](const Access& read) {
    if (read.writes || read.place.object != write.place.object) return true;
    return read.offset != kNoTerm && launch
                                         .findThread({read.guard, terms.equal(read.offset, cell),
                                                      terms.negate(terms.equal(position, chosen[position]))})
                                         .refuted();
  });
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  for (std::size_t axis = 0; axis < 3 && launch.trace->gaps.empty(); ++axis) {
    const std::int64_t threads = launch.configuration.block.axes[axis].value_or(1);
    // Halving drops the last item of the first count that is odd.
    const std::int64_t odd = threads >> std::countr_zero(static_cast<std::uint64_t>(threads));
    for (const cuda::Loop& loop : launch.trace->loops) {
      if (odd == 1 || !halves(launch, loop, threads) || !needsNoSpecialInput(launch, loop.guard)) continue;
      for (std::size_t i = loop.accesses.begin; i < loop.accesses.end; ++i) {
        const Access& write = launch.trace->accesses[i];
        if (!write.writes || (terms.reads(write.offset) & cuda::threadBits(axis)) == 0 ||
            terms.has(write.offset, trait::kLoop) || !launch.findThread({write.guard}).found() ||
            !isDropped(launch, write, axis, odd - 1))
          continue;
        context.report(
            fmt::format(
                "the kernel reduces by halving the block size, but {} is no power of two; some elements are dropped",
                launch.configuration.block.text()),
            notes(launch.originOf(launch.block), {{loop.summary.cause.origin.location(), "the reduction is here"}}));
        return;
      }
    }
  }
}

} // namespace

extern const Rule kReductionBlockSize{
    .name = "reduction-block-size",
    .severity = Severity::Warning,
    .summary = "A halving reduction gets a block that is no power of two",
    .explanation =
        R"~(A loop that starts at `blockDim.x / 2` and halves drops an element whenever its count is odd, so the
sum is wrong. The rule is silent if another thread reads that element after all.)~",
    .fix = R"~(None. Use a power of two, or start the loop at the next one and guard the second index.)~",
    .faulty = R"~(__global__ void sum(int* data) {
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) data[threadIdx.x] += data[threadIdx.x + step];
    __syncthreads();
  }
}

cudaError_t run(int* data) {
  sum<<<1, 384>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void sum(int* data) {
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) data[threadIdx.x] += data[threadIdx.x + step];
    __syncthreads();
  }
}

cudaError_t run(int* data) {
  sum<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks

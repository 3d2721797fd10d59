#include "checks/questions/guards.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

/// A dim3 at the launch that has this axis and the same x.
std::string unusedGrid(LaunchView& launch, std::size_t axis) {
  Terms& terms = launch.terms;
  for (const auto& [name, value] : launch.locals()) {
    if (terms.plainTerm(value).kind != Kind::With) continue;
    const TermId along = terms.select(value, terms.key(axis == 1 ? "y" : "z"), Type::U32);
    if (terms.same(terms.select(value, terms.key("x"), Type::U32), launch.grid[0].traced) &&
        terms.integerOf(along) != 1)
      return std::string(name);
  }
  return "";
}

/// The limit of a position along the axis that stays 0 in every thread and trip, although the limit can exceed 1.
TermId idleLimit(LaunchView& launch, std::size_t axis) {
  Terms& terms = launch.terms;
  const std::uint32_t own = cuda::positionBits(axis);
  if ((launch.trace->reads & own) == 0 || stridesAlong(launch, axis)) return kNoTerm;
  for (const cuda::Loop& loop : launch.trace->loops)
    if ((terms.reads(terms.resolved(loop.summary.condition)) & own) != 0) return kNoTerm;
  std::map<TermId, bool> moves;
  for (const Access& access : launch.trace->accesses)
    for (const Bound& bound : boundsIn(terms, access.guard)) {
      const TermId index = launch.bind(bound.index);
      if ((terms.reads(index) & cuda::kAnyPosition & ~own) != 0) continue;
      moves[bound.limit] |=
          ((terms.reads(index) & cuda::blockBits(axis)) != 0 && launch.configuration.grid.axes[axis] != 1) ||
          ((terms.reads(index) & cuda::threadBits(axis)) != 0 && launch.configuration.block.axes[axis] != 1) ||
          !launch.findThread({terms.truthOf(index)}).refuted();
    }
  for (const auto& [limit, moving] : moves)
    if (!moving && !terms.has(limit, trait::kLoop | trait::kNoInput) &&
        launch.find({launch.bind(terms.less(terms.constant(1), limit))}).found())
      return limit;
  return kNoTerm;
}

bool reportIdleAxis(LaunchContext& context, std::size_t axis) {
  const TermId limit = idleLimit(context.launch, axis);
  if (limit == kNoTerm) return false;
  const auto extent = context.launch.terms.integerOf(context.launch.bind(limit));
  context
      .report(fmt::format("the kernel indexes by {0}, but the launch leaves {0} at 1; {1}", gpu::kAxisNames[axis],
                          extent ? fmt::format("only 1 of {} positions is computed", *extent)
                                 : "only the first position is computed"))
      .text = unusedGrid(context.launch, axis);
  return true;
}

/// An example with several blocks, if the grid is counted for some data or grows with a size that the kernel walks.
LaunchView* withSeveralBlocks(LaunchView& launch, const Access& write, std::size_t axis) {
  const auto count = launch.explainer().quotient(launch.grid[axis].traced);
  const std::vector<TermId> sizes = launch.inputsOf(launch.grid[axis].value);
  const bool forData = (count && launch.terms.same(count->divisor, launch.block[axis].traced)) ||
                       std::ranges::find_first_of(sizes, launch.inputsOf(write.guard)) != sizes.end();
  LaunchView* example = forData ? launch.withExample(launch.sizeInputs(), kOddSizes) : nullptr;
  return example != nullptr && example->configuration.grid.axes[axis] > 1 ? example : nullptr;
}

/// A pointer that the kernel allocates, or takes from shared memory, may differ for each block or thread.
bool isCommonToAll(LaunchView& launch, const Access& write) {
  const auto isOwnPointer = [&](const Access& each) {
    return each.writes && each.stored != kNoTerm && launch.terms[each.stored].type == Type::Pointer;
  };
  const TermId pointer = launch.objectOf(write).pointer;
  return pointer == kNoTerm || !launch.terms.has(pointer, trait::kData | trait::kNoInput) ||
         (launch.terms.has(pointer, trait::kData) && std::ranges::none_of(launch.trace->accesses, isOwnPointer));
}

void reportUnreadAxis(LaunchContext& context) {
  LaunchView& launch = context.launch;
  const std::vector<Access>& accesses = launch.trace->accesses;
  if (!launch.trace->showsAll() ||
      std::ranges::any_of(accesses, [](const Access& each) { return each.atomic && !each.inBlock(); }))
    return;
  // Threads that never look at their position at all are a stress test, or do one job between them.
  const auto write = std::ranges::find_if(accesses, [&](const Access& each) {
    return each.writes && !each.inBlock() && (positionOf(launch.terms, each) & cuda::kAnyPosition) != 0 &&
           isCommonToAll(launch, each);
  });
  for (std::size_t axis = 0; axis < 3 && write != accesses.end(); ++axis) {
    const auto blocks = launch.configuration.grid.axes[axis];
    const auto threads = launch.configuration.block.axes[axis];
    const bool ofBlock = threads > 1 && (launch.trace->reads & cuda::threadBits(axis)) == 0;
    if (!ofBlock && ((launch.trace->reads & cuda::blockBits(axis)) != 0 || blocks == 1)) continue;
    const LaunchView* example = ofBlock || blocks ? &launch : withSeveralBlocks(launch, *write, axis);
    if (example == nullptr) continue;
    const auto count = ofBlock ? threads : example->configuration.grid.axes[axis];
    context.report(
        example->exampleFor(launch, {launch.grid[axis].value}),
        fmt::format("{0}.{1} is {2}, but the kernel never reads {3}.{1}, so its threads repeat each other's writes",
                    ofBlock ? "block" : "grid", gpu::kAxisNames[axis], count.value_or(0),
                    ofBlock ? "threadIdx" : "blockIdx"),
        {{write->origin.location(), "they all write here"}});
    return;
  }
}

void check(LaunchContext& context) {
  if (!reportIdleAxis(context, 1) && !reportIdleAxis(context, 2)) reportUnreadAxis(context);
}

std::optional<Fix> passGrid(Editor& /*editor*/, const Launch& site, const Claim& claim) {
  if (claim.text.empty() || !site.arguments[0].valid()) return std::nullopt;
  return Fix{fmt::format("launch with '{}'", claim.text), Applicability::Unsafe, {{site.arguments[0], claim.text}}};
}

} // namespace

extern const Rule kDimensionMismatch{
    .name = "dimension-mismatch",
    .severity = Severity::Warning,
    .summary = "The launch and the kernel disagree about an axis",
    .explanation =
        R"~(Either the kernel guards a position along y or z that the launch leaves at 1, so all but the first
row are never computed; or the launch has several threads or blocks along an axis that the kernel
never reads, so they repeat each other's writes. Kernels that stride along the axis, or that work
with atomics, are not reported.)~",
    .fix = R"~(Unsafe. Passes the `dim3` that was built for the launch and then not used, if there is one.)~",
    .faulty = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  if (height > 65535) return cudaErrorInvalidValue;
  dim3 grid((width + 255) / 256, height);
  clear<<<grid.x, 256>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  if (height > 65535) return cudaErrorInvalidValue;
  dim3 grid((width + 255) / 256, height);
  clear<<<grid, 256>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
    .mend = passGrid,
};

} // namespace warplint::checks

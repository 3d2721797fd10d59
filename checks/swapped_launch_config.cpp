#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

/// A fixed number of blocks with the threads derived from it is sound, and has the same form. Names tell them apart.
bool looksSwapped(const LaunchView& launch) {
  Explainer explainer = launch.explainer();
  const Configuration& given = launch.configuration;
  const auto count = explainer.quotient(launch.block[0].traced);
  if (!count || given.grid.axes[0] == 1) return false;
  const Meaning ofGrid = meaningOf(explainer.nameOf(launch.grid[0].traced));
  const Meaning ofBlock = meaningOf(explainer.nameOf(launch.block[0].traced));
  // Where each thread takes several items, both names must say so.
  if (!launch.terms.same(count->divisor, launch.grid[0].traced)) {
    const auto unit = launch.terms.integerOf(count->divisor);
    return unit && given.grid.axes[0] > 1 && *unit % given.grid.axes[0].value_or(1) == 0 &&
           ofGrid == Meaning::Threads && ofBlock == Meaning::Blocks;
  }
  if (ofGrid == Meaning::Blocks || ofBlock == Meaning::Threads) return false;
  if (ofGrid == Meaning::Threads || ofBlock == Meaning::Blocks) return true;
  const auto divisor = given.grid.axes[0];
  const auto rows = explainer.quotient(launch.block[1].traced);
  const bool inBothAxes = rows && launch.terms.same(rows->divisor, launch.grid[1].traced);
  const bool likeBlock = divisor && (inBothAxes ? given.grid.knownProduct() : *divisor) % gpu::kWarpSize == 0 &&
                         *divisor * given.grid.axes[1].value_or(1) <= gpu::kMaxThreads;
  const bool soundBlock = given.block.known() && !given.hasPartialWarp() && !given.blockTooLarge();
  return likeBlock && !soundBlock && count->roundsUp;
}

std::optional<Fix> swapBack(Editor& editor, const Launch& site, const Claim& /*claim*/) {
  const auto& [grid, block, shared, stream] = site.arguments;
  if (!grid.valid() || !block.valid()) return std::nullopt;
  return Fix{
      "swap the grid and the block", Applicability::Unsafe, {{grid, editor.text(block)}, {block, editor.text(grid)}}};
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  if (!looksSwapped(launch)) return;
  const std::string count = launch.explainer().render(launch.block[0].traced, false);
  const Note limit{{}, fmt::format("the launch is refused once '{}' exceeds {}", count, gpu::kMaxThreads)};
  context.report(
      fmt::format("grid and block look swapped: '{}' counts blocks of '{}' threads, but stands in the block's place",
                  count, launch.explainer().render(launch.grid[0].traced, false)),
      notes(launch.originOf(launch.block), {launch.configuration.blockTooLarge() ? refusalNote() : limit}));
}

} // namespace

extern const Rule kSwappedLaunchConfig{
    .name = "swapped-launch-config",
    .severity = Severity::Warning,
    .summary = "The grid and the block have changed places",
    .explanation = R"~(The block argument is a count of blocks, made by dividing by the value in the grid's place. The
launch works while that count is at most 1024, and is refused on larger input. A fixed number of
blocks with the threads derived from it has the same form, so the names of the two values, or a grid
that looks like a block size, must point to a swap.)~",
    .fix = R"~(Unsafe. Swaps the two arguments.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  clear<<<threads, blocks>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  clear<<<blocks, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .rootCause = true,
    .checkLaunch = check,
    .mend = swapBack,
};

} // namespace warplint::checks

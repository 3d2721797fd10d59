#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

/// Whether some branch gives a value that is not known, whatever decides between the branches.
bool dependsOnInput(const Terms& terms, TermId value, unsigned depth = 0) {
  constexpr unsigned kDeepest = 12;
  const Term& term = terms[value];
  if (value == kNoTerm || term.kind == Kind::Constant) return false;
  if (term.kind > Kind::Constant || depth > kDeepest) return true;
  return dependsOnInput(terms, term.b, depth + 1) ||
         dependsOnInput(terms, term.kind == Kind::Ite ? term.c : term.a, depth + 1);
}

/// The branch that gives 0 is the one for an input of 0.
bool isForEmptyInput(LaunchView& launch, TermId size) {
  Terms& terms = launch.terms;
  const std::vector<TermId> atoms = launch.host.memory.prover.atomsOf(size);
  return dependsOnInput(terms, terms.plain(size)) && std::ranges::any_of(launch.reached, [&](TermId each) {
           const Term test = terms[each];
           return test.kind == Kind::Equal && terms.integerOf(test.b) == 0 &&
                  std::ranges::count(atoms, terms.bare(test.a)) != 0;
         });
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  for (const auto& [name, dimensions] : {std::pair("block", &launch.block), std::pair("grid", &launch.grid)})
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (launch.terms.integerOf((*dimensions)[axis].value) != 0) continue;
      // A count that is 0 on one branch and known only at run time on another is empty input, not a fault of the code.
      const auto count = launch.explainer().quotient((*dimensions)[axis].traced);
      if (count && count->roundsUp && dependsOnInput(launch.terms, launch.terms.plain(count->extent))) continue;
      if (isForEmptyInput(launch, (*dimensions)[axis].traced)) continue;
      context.report(fmt::format("{}.{} is 0; every dimension must be at least 1", name, gpu::kAxisNames[axis]),
                     notes(launch.originOf(std::span(*dimensions).subspan(axis, 1)), {refusalNote()}));
      return;
    }
}

} // namespace

extern const Rule kEmptyLaunch{
    .name = "empty-launch",
    .severity = Severity::Error,
    .summary = "A dimension of the grid or the block is 0",
    .explanation =
        R"~(CUDA does not take an empty launch for one with nothing to do: it refuses it. The usual causes are a
`dim3` whose unused axis is written as 0, and a division that rounds a small size down. A count of items that
is 0 on one branch and comes from the input on another is not reported.)~",
    .fix = R"~(None. An unused dimension is 1, and a count of blocks rounds up.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<dim3((n + 255) / 256, 1, 0), 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<dim3((n + 255) / 256, 1, 1), 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
};

} // namespace warplint::checks

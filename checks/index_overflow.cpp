#include "checks/questions/guards.h"

#include <limits>

namespace warplint::checks {
namespace {

/// Larger factors are those of hashes, which mean to wrap.
constexpr std::int64_t kLargestStride = std::int64_t{1} << 24;
constexpr unsigned kDeepestIndex = 24;

struct Step {
  TermId value = kNoTerm;
  bool throughVariable = false;
};

/// The first step of `value` whose result does not fit its type, for the witness.
Step firstOverflow(LaunchView& launch, TermId value, const Assignment& witness, unsigned depth = 0) {
  Terms& terms = launch.terms;
  const Term term = terms[value];
  const bool passes = term.kind == Kind::Named || term.kind == Kind::Cast || term.kind == Kind::Label;
  if (depth > kDeepestIndex || (!passes && term.kind != Kind::Add && term.kind != Kind::Mul && term.kind != Kind::Shl))
    return {};
  if (term.kind == Kind::Mul && terms[term.b].kind == Kind::Constant && terms[term.b].value > kLargestStride) return {};
  for (const TermId part : {term.a, passes ? kNoTerm : term.b})
    if (const Step found = part != kNoTerm ? firstOverflow(launch, part, witness, depth + 1) : Step{};
        found.value != kNoTerm)
      return {found.value, found.throughVariable || term.kind == Kind::Named};
  if (term.kind == Kind::Named || (term.type != Type::I32 && term.type != Type::U32)) return {};
  const auto meant = launch.evaluate(terms.exact(launch.bind(value)), witness);
  return meant && *meant > 0 && symbolic::wrap(*meant, term.type) != *meant ? Step{value} : Step{};
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  const TermId limit = terms.constant(std::numeric_limits<std::int32_t>::max());
  for (const cuda::Index& index : launch.trace->indices) {
    if (launch.hasInputs(index.value) || !needsNoSpecialInput(launch, index.guard, index.value)) continue;
    const TermId meant = terms.exact(launch.bind(index.value));
    const Conditions goal{terms.less(limit, meant), terms.exact(launch.bind(index.guard))};
    const Answer answer = launch.findThread(goal);
    if (answer.witness() == nullptr) continue;
    Assignment witness = *answer.witness();
    const auto reaches = launch.largest(meant, goal, witness);
    const Step step = firstOverflow(launch, index.value, witness);
    if (!reaches || step.value == kNoTerm) continue;
    Claim& claim = context.report(fmt::format("an index of the kernel reaches {}, but is computed as {}", *reaches,
                                              terms[step.value].type == Type::I32 ? "an int" : "an unsigned int"));
    const Location product = terms.origin(step.value).location();
    if (!product.valid()) return;
    claim.notes.push_back({product, "this arithmetic has 32 bits"});
    if (!step.throughVariable)
      claim.fix = [product](Editor&, const Launch&) {
        return Fix{"compute the index in 64 bits",
                   Applicability::Unsafe,
                   {{{product.file, product.begin, product.begin}, "(long long)"}}};
      };
    return;
  }
}

} // namespace

extern const Rule kIndexOverflow{
    .name = "index-overflow",
    .severity = Severity::Error,
    .summary = "The kernel's 32-bit index arithmetic overflows for this launch",
    .explanation =
        R"~(`blockIdx.x * width` is computed in 32 bits, whatever it is assigned to. The rule finds a thread of
this launch for which an index, or a value that is then widened, does not fit. It needs known sizes.)~",
    .fix = R"~(Unsafe. Widens the product, if no 32-bit variable holds its result.)~",
    .faulty = R"~(__global__ void mark(char* rows, int width) { rows[blockIdx.x * width + threadIdx.x] = 1; }

cudaError_t run(char* rows) {
  mark<<<100000, 32>>>(rows, 65536);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void mark(char* rows, int width) { rows[(size_t)blockIdx.x * width + threadIdx.x] = 1; }

cudaError_t run(char* rows) {
  mark<<<100000, 32>>>(rows, 65536);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks

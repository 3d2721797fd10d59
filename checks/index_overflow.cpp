#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return each.body.overflow.has_value(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const Overflow overflow = found.body.overflow.value_or(Overflow{});
                     Finding& finding = context.report(
                         launch, fmt::format("an index of the kernel reaches {}, but is computed as {}",
                                             overflow.reaches, overflow.isSigned ? "an int" : "an unsigned int"));
                     if (overflow.place.valid())
                       finding.notes.push_back({overflow.place, "this arithmetic has 32 bits"});
                     const Location& product = overflow.product;
                     if (product.valid())
                       finding.fix = Fix{"compute the index in 64 bits",
                                         Applicability::Unsafe,
                                         {{{product.file, product.begin, product.begin}, "(long long)"}}};
                   });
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
    .check = check,
};

} // namespace warplint::checks

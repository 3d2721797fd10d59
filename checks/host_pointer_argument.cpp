#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return each.body.hostPointer.has_value(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const HostPointer pointer = found.body.hostPointer.value_or(HostPointer{});
                     Finding& finding =
                         context.report(launch, fmt::format("the kernel dereferences {}, which the device cannot reach",
                                                            pointer.what));
                     if (pointer.origin.valid())
                       finding.notes.push_back({pointer.origin, "the memory comes from here"});
                     if (pointer.access.valid()) finding.notes.push_back({pointer.access, "the kernel uses it here"});
                   });
}

} // namespace

extern const Rule kHostPointerArgument{
    .name = "host-pointer-argument",
    .severity = Severity::Error,
    .summary = "The kernel dereferences host memory",
    .explanation =
        R"~(Memory on the stack, in a global array, from `malloc` or `new`, in a string literal, or inside a
`std::vector` or `std::string` is out of the device's reach unless it was given to
`cudaHostRegister`, and the kernel faults with `cudaErrorIllegalAddress`. Pointers inside struct
arguments, copied structs and lambda captures are followed too. On a system whose GPU can reach all
host memory, ignore this rule.)~",
    .fix = R"~(None. Pass memory from `cudaMalloc` or `cudaMallocManaged`.)~",
    .faulty = R"~(__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run() {
  int values[32];
  put<<<1, 32>>>(values);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run() {
  int* values;
  cudaMalloc(&values, 32 * sizeof(int));
  put<<<1, 32>>>(values);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

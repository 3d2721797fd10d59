#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

/// Empty if the device can reach the memory, or may.
std::string describeHostMemory(LaunchView& launch, const Access& access) {
  using cuda::Storage;
  const Terms& terms = launch.terms;
  const cuda::Object object = launch.objectOf(access);
  if (access.space != Space::Host) return "";
  if (std::ranges::any_of(access.place.steps,
                          [&](TermId step) { return terms.keyName(terms[step].b) == ir::kVectorItemsField; }))
    return "the items of a std::vector";
  if (object.storage == Storage::Heap) return fmt::format("memory from {}", object.origin.name);
  // A kernel may name a constant table itself, and then has its own copy.
  const bool passed = std::ranges::any_of(launch.trace->arguments, [&](TermId each) {
    return isAddress(terms[each].kind) && launch.host.memory.place(each).object == access.place.object;
  });
  const bool array =
      object.storage == Storage::Static && (passed || object.initial == kNoTerm) && !access.place.steps.empty();
  if ((object.storage != Storage::Stack && !array) || object.origin.name.empty()) return "";
  return fmt::format("the host variable '{}'", object.origin.name);
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  if (launch.execution.function->deviceOnly) return;
  std::set<std::uint32_t> undecided;
  for (const Access& access : launch.trace->accesses) {
    const std::string what = describeHostMemory(launch, access);
    if (what.empty() || undecided.contains(access.place.object) || !needsNoSpecialInput(launch, access.guard)) continue;
    const TermId reachesHost = launch.terms.truthOf(launch.host.deviceProperty("pageableMemoryAccess"));
    const Answer answer = launch.findThread({access.guard, launch.terms.negate(reachesHost)});
    if (answer.gap() != nullptr) undecided.insert(access.place.object);
    if (!answer.found()) continue;
    Claim& claim = context.report(fmt::format("the kernel dereferences {}, which the device cannot reach", what));
    for (const Note& note : {Note{launch.objectOf(access).origin.location(), "the memory comes from here"},
                             Note{access.origin.location(), "the kernel uses it here"}})
      if (note.location.valid()) claim.notes.push_back(note);
    return;
  }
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
arguments, copied structs and lambda captures are followed too. A launch behind a test of
`pageableMemoryAccess` is not reported.)~",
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
    .checkKernel = check,
};

} // namespace warplint::checks

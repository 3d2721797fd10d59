#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

constexpr std::uint32_t kFewestLaunchers = 8;

bool reportForeignMemory(LaunchContext& context) {
  LaunchView& launch = context.launch;
  const auto current = launch.numberOf(launch.execution.ticket.device);
  for (const Access& access : launch.trace->accesses) {
    const cuda::Object& object = launch.objectOf(access);
    const auto home =
        access.space == Space::Device && object.device != kNoTerm ? launch.numberOf(object.device) : std::nullopt;
    if (!home || !current || home == current || context.habits.enablesPeerAccess ||
        !launch.findThread({access.guard}).found())
      continue;
    context.report(
        fmt::format("the kernel runs on device {}, but uses memory of device {}, and peer access is never enabled",
                    *current, *home),
        {{object.origin.location(), "the memory is allocated here"}});
    return true;
  }
  return false;
}

/// PyTorch's autograd engine selects the device before it runs a backward step.
bool isBackwardStep(cuda::FunctionRef function) {
  return function.unit != nullptr &&
         std::ranges::any_of(std::array{"ackward", "bwd", "Bwd", "radient"},
                             [&](const char* part) { return function->name.find(part) != std::string::npos; });
}

void check(LaunchContext& context) {
  const cuda::Execution& execution = context.launch.execution;
  const cuda::FunctionRef entry = context.launch.host.entry;
  const Habits& habits = context.habits;
  if (reportForeignMemory(context) || entry->isMain() || entry->deviceOnly) return;
  const bool guardsTensors = !execution.deviceChosen && habits.usesTensors &&
                             (context.judgesEveryInput() || (habits.withDeviceGuard != 0 && !isBackwardStep(entry) &&
                                                             !isBackwardStep(execution.takesTensors)));
  if (guardsTensors && execution.takesTensors.unit != nullptr)
    context
        .report(fmt::format("nothing makes the device of the tensors of '{}' the current one, so on any other GPU the "
                            "kernel faults or writes nothing",
                            execution.takesTensors->qualified),
                {{{}, "start the function with `const c10::cuda::CUDAGuard guard(tensor.device());`"}})
        .ofOutermost = true;
  else if (habits.launchersThatSetDevice >= kFewestLaunchers && 2 * habits.launchersThatSetDevice > habits.launchers &&
           !execution.function.outline().afterSetDevice)
    context.report(fmt::format("nothing selects the device before this launch, as {} of the project's {} launchers do",
                               habits.launchersThatSetDevice, habits.launchers));
  if (guardsTensors) context.askCallers();
}

} // namespace

extern const Rule kWrongDevice{
    .name = "wrong-device",
    .severity = Severity::Warning,
    .strict = true,
    .summary = "The launch uses memory whose device is not the current one",
    .explanation =
        R"~(A kernel runs on the thread's current device, wherever its memory lies. The rule reports memory that was
allocated on another device, unless the project enables peer access. It also reports a launch before which
nothing selects a device, where the project does so elsewhere: with a `CUDAGuard` for PyTorch's tensors, or
with `cudaSetDevice` in most of its launchers. An operator that is named as a backward step is left alone, as
autograd selects its device. Selected, it asks for a guard in any PyTorch operator.)~",
    .fix = R"~(None. Select the memory's device before the launch.)~",
    .faulty = R"~(__global__ void clear(float* data) { data[threadIdx.x] = 0; }

cudaError_t run() {
  float* data;
  cudaSetDevice(1);
  cudaMalloc(&data, 64 * sizeof(float));
  cudaSetDevice(0);
  clear<<<1, 64>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data) { data[threadIdx.x] = 0; }

cudaError_t run() {
  float* data;
  cudaSetDevice(1);
  cudaMalloc(&data, 64 * sizeof(float));
  clear<<<1, 64>>>(data);
  return cudaGetLastError();
}
)~",
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
};

} // namespace warplint::checks

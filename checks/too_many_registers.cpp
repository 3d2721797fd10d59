#include "checks/rule_context.h"

#include <regex>

namespace warplint::checks {
namespace {

constexpr std::int64_t kRegisterUnit = 8; ///< A thread gets them in such steps.
constexpr std::int64_t kSchedulers = 4;   ///< Each has its own share of the registers, and takes whole warps.

std::int64_t roundedUp(std::int64_t value, std::int64_t unit) { return (value + unit - 1) / unit * unit; }

std::int64_t registersOfBlock(std::int64_t registers, std::int64_t threads) {
  return roundedUp(registers, kRegisterUnit) * roundedUp(threads, kSchedulers * gpu::kWarpSize);
}

/// Without what a demangler and Clang spell differently.
std::string normalized(const std::string& name) {
  static const std::regex kNoise(R"(\(anonymous namespace\)::|\([\w:]+\)(?=-?\d)|^void | )");
  static const std::regex kSuffix(R"(\b(\d+)[ul]+\b)");
  std::string text = std::regex_replace(std::regex_replace(name, kNoise, ""), kSuffix, "$1");
  text = std::regex_replace(std::regex_replace(text, std::regex(R"(\btrue\b)"), "1"), std::regex(R"(\bfalse\b)"), "0");
  return text.substr(0, text.find('('));
}

/// Of several that may be meant, the one that needs the fewest.
const KernelResources* findKernel(const std::vector<KernelResources>& kernels, const std::string& instance) {
  const std::string name = instance.substr(0, instance.find('<'));
  const std::string wanted = normalized(instance);
  for (const bool exactly : {true, false}) {
    const KernelResources* found = nullptr;
    for (const KernelResources& each : kernels) {
      if (each.name.find(name.substr(name.rfind(':') + 1)) == std::string::npos) continue;
      const std::string given = normalized(each.name);
      if ((exactly ? given == wanted : given.starts_with(name + '<')) &&
          (found == nullptr || each.registers < found->registers))
        found = &each;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  const std::int64_t threads = launch.configuration.block.knownProduct();
  // The compiler keeps within launch bounds.
  if (!launch.host.settings.resources || launch.kernel == nullptr || launch.kernel->pattern ||
      launch.configuration.maxThreads != 0 || launch.configuration.refused() ||
      registersOfBlock(gpu::kRegistersOfThread, threads) <= gpu::kRegistersOfBlock)
    return;
  Claim& claim =
      context.report("", notes(launch.originOf(launch.block),
                               {{{}, "the launch returns cudaErrorLaunchOutOfResources, and the kernel never runs"}}));
  claim.unit = launch.kernelUnit->request.file;
  claim.text = launch.kernel->qualified + launch.kernel->templateArguments;
  claim.amount = threads;
}

std::optional<std::string> countRegisters(const Claim& claim, const std::vector<KernelResources>& kernels) {
  const KernelResources* kernel = findKernel(kernels, claim.text);
  const std::int64_t needed = kernel != nullptr ? registersOfBlock(kernel->registers, claim.amount) : 0;
  if (needed <= gpu::kRegistersOfBlock) return std::nullopt;
  return fmt::format("on {} the kernel needs {} registers a thread, so a block of {} needs {}; the limit is {}",
                     kernel->architecture, kernel->registers, claim.amount, needed, gpu::kRegistersOfBlock);
}

} // namespace

extern const Rule kTooManyRegisters{
    .name = "too-many-registers",
    .severity = Severity::Error,
    .summary = "The block needs more registers than a multiprocessor has",
    .explanation =
        R"~(A block may use 65,536 registers, so a kernel with more than 64 a thread cannot run with 1024 threads. Only
the compiler knows the count: the rule needs `--resources`, which compiles the units whose blocks have more
than 256 threads with nvcc, for the newest architecture among the flags or else nvcc's default.)~",
    .fix = R"~(None. Give the kernel `__launch_bounds__`, or launch smaller blocks.)~",
    .faulty = R"~(__global__ void relax(float* field, int sweeps) {
  float cell[100];
#pragma unroll
  for (int k = 0; k < 100; ++k) cell[k] = field[k * blockDim.x + threadIdx.x];
#pragma unroll 1
  while (sweeps-- > 0)
#pragma unroll
    for (int k = 0; k < 100; ++k) cell[k] += cell[(k + 7) % 100] * cell[(k + 3) % 100];
#pragma unroll
  for (int k = 0; k < 100; ++k) field[k * blockDim.x + threadIdx.x] = cell[k];
}

cudaError_t run(float* field, int sweeps) {
  relax<<<1, 1024>>>(field, sweeps);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void __launch_bounds__(1024) relax(float* field, int sweeps) {
  float cell[100];
#pragma unroll
  for (int k = 0; k < 100; ++k) cell[k] = field[k * blockDim.x + threadIdx.x];
#pragma unroll 1
  while (sweeps-- > 0)
#pragma unroll
    for (int k = 0; k < 100; ++k) cell[k] += cell[(k + 7) % 100] * cell[(k + 3) % 100];
#pragma unroll
  for (int k = 0; k < 100; ++k) field[k * blockDim.x + threadIdx.x] = cell[k];
}

cudaError_t run(float* field, int sweeps) {
  relax<<<1, 1024>>>(field, sweeps);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
    .byResources = countRegisters,
};

} // namespace warplint::checks

#include "checks/edits/stream_argument.h"
#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool reportGivenStream(LaunchContext& context) {
  LaunchView& launch = context.launch;
  const cuda::Execution& execution = launch.execution;
  const cuda::Origin& parameter = execution.streamParameter;
  if (execution.givenStream == kNoTerm || parameter.function->damaged || parameter.function->pattern ||
      !launch.find({launch.terms.truthOf(execution.givenStream)}).found())
    return false;
  Claim& claim =
      context.report(fmt::format("the launch takes the default stream, though '{}' was given the stream '{}'",
                                 parameter.function->qualified, parameter.name));
  if (parameter.function == &*execution.function) claim.text = parameter.name;
  return true;
}

constexpr std::string_view kCurrentStream = "c10::cuda::getCurrentCUDAStream()";

std::optional<Fix> passStream(Editor& editor, const Launch& site, const Claim& claim) {
  const std::string before = editor.text({site.location.file, 0, site.location.begin});
  const bool declared = before.find("ATen/cuda/CUDAContext.h") != std::string::npos ||
                        before.find("c10/cuda/CUDAStream.h") != std::string::npos;
  if (claim.text.empty() || (claim.text == kCurrentStream && !declared)) return std::nullopt;
  return launchOn(site, claim.text);
}

void check(LaunchContext& context) {
  const cuda::Execution& execution = context.launch.execution;
  const cuda::FunctionRef entry = context.launch.host.entry;
  if (!execution.onDefaultStream || entry->deviceOnly || reportGivenStream(context)) return;
  if (execution.takesTensors.unit == nullptr) {
    if (context.habits.usesTensors && !entry->isMain()) context.askCallers();
    return;
  }
  Claim& claim = context.report(
      fmt::format("the launch takes the default stream, but PyTorch orders the tensors of '{}' on its current stream",
                  execution.takesTensors->qualified),
      {{{}, "under torch.cuda.stream() it races with the work around it, and a CUDA graph does not capture it"}});
  claim.conditional = true;
  claim.text = kCurrentStream;
}

} // namespace

extern const Rule kDefaultStreamLaunch{
    .name = "default-stream-launch",
    .severity = Severity::Warning,
    .summary = "The launch takes the default stream, and its work belongs on another",
    .explanation =
        R"~(A function that was given a `cudaStream_t`, or an operator on PyTorch's tensors, must put its work on that
stream. The default stream is not ordered with a non-blocking one, which PyTorch's are, so the kernel
can run before its input is ready. The stream or the tensor may be a caller's.)~",
    .fix = R"~(Unsafe. Passes the function's own stream, or PyTorch's current one if the file includes its header.)~",
    .faulty = R"~(__global__ void halve(float* data) { data[threadIdx.x] /= 2; }

cudaError_t run(float* data, cudaStream_t stream) {
  halve<<<1, 64>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void halve(float* data) { data[threadIdx.x] /= 2; }

cudaError_t run(float* data, cudaStream_t stream) {
  halve<<<1, 64, 0, stream>>>(data);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
    .stands = [](const Launch& site) { return !site.hasClaim("wrong-stream"); },
    .mend = passStream,
};

} // namespace warplint::checks

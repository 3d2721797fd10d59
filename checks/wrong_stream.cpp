#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> joinStream(Editor& editor, const Launch& launch, const Location& writerStream) {
  const auto& [grid, block, shared, stream] = launch.arguments;
  const std::string name = editor.text(writerStream);
  if (name.empty() || !block.valid() || name.find_first_of("[(") != std::string::npos) return std::nullopt;
  const Location& last = shared.valid() ? shared : block;
  const Edit edit = stream.valid() ? Edit{stream, name}
                                   : Edit{{last.file, last.end, last.end}, (shared.valid() ? ", " : ", 0, ") + name};
  return Fix{fmt::format("launch on '{}'", name), Applicability::Unsafe, {edit}};
}

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches)
    if (launch.race)
      context
          .report(launch, "the kernel reads memory that another stream is writing, and nothing orders the two",
                  launch.race->notes)
          .fix = joinStream(context.editor, launch, launch.race->writerStream);
}

} // namespace

extern const Rule kWrongStream{
    .name = "wrong-stream",
    .severity = Severity::Warning,
    .summary = "The kernel reads what another stream is writing",
    .explanation =
        R"~(Work on different streams runs in any order, and a non-blocking stream is not even ordered with the
default one. The rule reports a launch that reads the very memory that a pending launch, copy or
memset on another stream writes, with no event or wait between them. Streams of unknown origin are
not judged.)~",
    .fix = R"~(Unsafe. Passes the writer's stream to a launch that names none.)~",
    .faulty = R"~(__global__ void put(int* out) { out[threadIdx.x] = 7; }
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

cudaError_t run(int* data) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  put<<<1, 32, 0, stream>>>(data);
  twice<<<1, 32>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void put(int* out) { out[threadIdx.x] = 7; }
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

cudaError_t run(int* data) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  put<<<1, 32, 0, stream>>>(data);
  twice<<<1, 32, 0, stream>>>(data);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks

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

bool readsWhatIsWritten(cuda::HostView& host, WorkId reader, WorkId writer) {
  for (const cuda::Footprint& read : host.footprintsOf(reader))
    for (const cuda::Footprint& written : host.footprintsOf(writer))
      if (!read.writes && host.overlap(written, read, host.work[reader].state, false)) return true;
  return false;
}

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  for (WorkId id = 0; id < host.work.size(); ++id) {
    const cuda::Work& reader = host.work[id];
    for (const WorkId earlier : reader.earlier) {
      if (!reader.isLaunch || !context.isOpen(reader.site)) break;
      const cuda::Work& writer = host.work[earlier];
      const cuda::Coverage ordered =
          host.queues.covers(reader.state, reader.ticket.stream, writer.ticket, reader.ticket.number);
      if (ordered.maybe || host.terms.isTrue(ordered.surely) || !readsWhatIsWritten(host, id, earlier) ||
          !host.stillOwed({{}, reader.state}, Ledger::Running, earlier, {host.terms.negate(ordered.surely)}).found())
        continue;
      Claim& claim = context.report(
          reader.site, "the kernel reads memory that another stream is writing, and nothing orders the two",
          {{writer.location, fmt::format("this {} writes it on another stream", writer.isLaunch ? "launch" : "call")}});
      if (writer.isLaunch && writer.function == reader.function && host.queues.isDefault(reader.ticket.stream))
        claim.fix = [stream = writer.site.unit->locate((*writer.site).arguments[3])](
                        Editor& editor, const Launch& site) { return joinStream(editor, site, stream); };
    }
  }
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
    .checkHost = check,
};

} // namespace warplint::checks

#include "checks/edits/stream_argument.h"
#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> joinStream(Editor& editor, const Launch& launch, const Claim& claim) {
  if (!claim.place.valid()) return std::nullopt;
  const std::string name = editor.text(claim.place);
  return name.find_first_of("[(") == std::string::npos ? launchOn(launch, name) : std::nullopt;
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
    // The latest writer first: it is the one whose stream a fix should take.
    for (auto next = reader.earlier.rbegin(); next != reader.earlier.rend(); ++next) {
      const WorkId earlier = *next;
      const cuda::Work& writer = host.work[earlier];
      if (reader.isLaunch ? !context.isOpen(reader.site) : !writer.isLaunch || !context.isOpen(writer.site)) continue;
      const cuda::Coverage ordered =
          host.queues.covers(reader.state, reader.ticket.stream, writer.ticket, reader.ticket.number);
      const bool unknown =
          ordered.maybe && !host.queues.areApart(reader.ticket.stream, writer.ticket, reader.ticket.number);
      if (unknown || host.terms.isTrue(ordered.surely) || !readsWhatIsWritten(host, id, earlier) ||
          !host.stillOwed({{}, reader.state}, Ledger::Running, earlier, {host.terms.negate(ordered.surely)}).found())
        continue;
      if (!reader.isLaunch) {
        context.report(writer.site, "a copy on another stream reads what the kernel writes, and nothing orders the two",
                       {{reader.location, "this copy may come first"}});
        continue;
      }
      Claim& claim = context.report(
          reader.site, "the kernel reads memory that another stream is writing, and nothing orders the two",
          {{writer.location, fmt::format("this {} writes it on another stream", writer.isLaunch ? "launch" : "call")}});
      if (writer.isLaunch && writer.function == reader.function && host.queues.isDefault(reader.ticket.stream))
        claim.place = writer.site.unit->locate((*writer.site).arguments[3]);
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
memset on another stream writes, with no event or wait between them, and a launch whose result an
asynchronous copy on another stream reads. Streams of unknown origin are not judged, but PyTorch's
current stream counts as other than the default one.)~",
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
    .mend = joinStream,
};

} // namespace warplint::checks

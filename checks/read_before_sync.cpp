#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  for (const cuda::HostRead& read : host.reads)
    for (const WorkId id : read.writers) {
      const cuda::Work& writer = host.work[id];
      const auto meets = [&](const cuda::Footprint& written) {
        return host.overlap(written, read.footprint, read.state, true);
      };
      if (!context.isOpen(writer.site) || std::ranges::none_of(host.footprintsOf(id), meets)) continue;
      const Answer running = host.stillOwed(read, Ledger::Running, id);
      host.leaveGap(writer.site, running);
      if (!running.found()) continue;
      Claim& claim =
          context.report(writer.site, "the host reads the kernel's results before anything has waited for them");
      if (!writer.isLaunch) claim.notes.push_back({writer.location, "this copy of its results is asynchronous"});
      claim.notes.push_back({read.place, "the host reads the memory here"});
      claim.place = writer.location;
    }
}

std::optional<Fix> addWait(Editor& editor, const Launch& site, const Claim& claim) {
  return site.captured ? std::nullopt : editor.waitAfter(site, claim.place, "wait before the read");
}

} // namespace

extern const Rule kReadBeforeSync{
    .name = "read-before-sync",
    .severity = Severity::Error,
    .summary = "The host reads memory that the kernel may still be writing",
    .explanation = R"~(Managed and mapped memory can be read by the host at any time, and holds the old values until the
kernel has run. The same goes for the pinned target of an asynchronous copy of the kernel's results.)~",
    .fix = R"~(Adds a checked wait after the launch or the copy. It is safe unless a kernel may poll memory, or a stream
may be in capture.)~",
    .faulty = R"~(#include <cstdio>

__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int* values;
  cudaMallocManaged(&values, 32 * sizeof(int));
  put<<<1, 32>>>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  printf("%d\n", values[0]);
  return cudaFree(values);
}
)~",
    .correct = R"~(#include <cstdio>

__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int* values;
  cudaMallocManaged(&values, 32 * sizeof(int));
  put<<<1, 32>>>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%d\n", values[0]);
  return cudaFree(values);
}
)~",
    .checkHost = check,
    .mend = addWait,
};

} // namespace warplint::checks

#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool readsLastError(std::string_view code) {
  return code.find("cudaGetLastError") != std::string_view::npos ||
         code.find("cudaPeekAtLastError") != std::string_view::npos;
}

/// A check that other flags would compile.
std::optional<Note> debugOnlyCheck(Editor& editor, const Launch& launch) {
  constexpr std::uint32_t kReach = 2000;
  const Location rest{
      launch.location.file, launch.location.end,
      std::min(launch.location.end + kReach, std::max(launch.functionLocation.end, launch.location.end))};
  const std::string after = editor.text(rest);
  for (const Location& skipped : launch.surroundings->inactiveCode) {
    const bool follows = skipped.file == rest.file && rest.begin <= skipped.begin && skipped.begin < rest.end;
    const std::string code = editor.text(skipped);
    const std::size_t name = code.find("#define ");
    const std::string macro =
        name == std::string::npos ? "" : code.substr(name + 8, code.find_first_of("( \r\n", name + 8) - name - 8);
    if (readsLastError(code) && (follows || (!macro.empty() && after.find(macro) != std::string::npos)))
      return Note{{skipped.file, skipped.begin, skipped.begin}, "a check is here, but the flags in force leave it out"};
  }
  const std::size_t assertion = after.find("assert(");
  if (assertion == std::string::npos ||
      !readsLastError(after.substr(assertion, after.find(';', assertion) - assertion)))
    return std::nullopt;
  const auto offset = static_cast<std::uint32_t>(rest.begin + assertion);
  return Note{{rest.file, offset, offset}, "this assert checks only in builds without NDEBUG"};
}

Claim& report(HostContext& context, cuda::SiteRef site, std::string message, std::vector<Note> notes) {
  Claim& claim = context.report(site, std::move(message), std::move(notes));
  claim.needsErrorFlow = true;
  return claim;
}

bool isStored(const cuda::HostView& host, const cuda::Moment& moment, WorkId id) {
  return host.memory.maps.find(ledgerOf(moment.state, Ledger::ErrorStored), id) != kNoTerm;
}

std::vector<Note> explain(const cuda::HostView& host, const cuda::Ending& ending, WorkId id) {
  const cuda::Work& work = host.work[id];
  if (work.errorTakenAt.valid() && !isStored(host, ending, id))
    return {{work.errorTakenAt, "this call resets the error, and its result is never used"}};
  std::vector<Note> notes{
      {ending.place,
       ending.returns
           ? fmt::format("'{}' returns here without a check, and no caller is known to make one", host.entry->qualified)
       : host.entry->isMain() && !ending.endsProgram ? "the handlers of this event loop make no check after it"
                                                     : "the program ends here without a check"}};
  if (work.waitedAt.valid() && !work.errorTakenAt.valid())
    notes.push_back({work.waitedAt, "this call does not count: it returns cudaSuccess after a refused launch"});
  return notes;
}

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  for (const cuda::Ending& ending : host.endings)
    for (const WorkId id : host.listed(ending, Ledger::Unchecked))
      if (context.isOpen(host.work[id].site) && host.stillOwed(ending, Ledger::Unchecked, id).found())
        report(context, host.work[id].site,
               "the launch is not checked; if it is refused, the program goes on as if the kernel had run",
               explain(host, ending, id))
            .unlessCalled = true;
  if (host.settings.check != CheckPolicy::Immediately) return;
  std::set<cuda::SiteRef> late;
  for (const cuda::RuntimeCall& call : host.calls)
    for (const WorkId id : host.listed(call, Ledger::Unchecked)) {
      const cuda::SiteRef site = host.work[id].site;
      // A status that has been fetched may be tested later.
      if (!context.isWanted(site) || late.contains(site) || !isStored(host, call, id) ||
          !host.stillOwed(call, Ledger::Unchecked, id).found())
        continue;
      late.insert(site);
      report(context, site, "the launch is not checked before the next CUDA call",
             {{call.place, call.isLaunch ? "this launch comes first" : "this CUDA call comes first"}})
          .conditional = true;
    }
}

} // namespace

extern const Rule kUncheckedLaunch{
    .name = "unchecked-launch",
    .severity = Severity::Warning,
    .summary = "Nothing reads the launch's status, so a refusal would pass unseen",
    .explanation =
        R"~(Only a used result of `cudaGetLastError` or `cudaPeekAtLastError` checks a `<<<>>>` launch; an API
launch may also use its own status. A checked synchronize or copy is not enough, as both return
`cudaSuccess` after a refused launch. A discarded `cudaGetLastError()` erases the error.

One check covers all the launches before it. Checks in macros, wrappers, lambdas, destructors and
callers count, in other files too. Paths that abort, exit with failure, throw or handle another CUDA
failure need none. Name wrappers whose bodies are out of sight under `check-wrappers`. With `check:
immediately`, the check must come before the next CUDA call.)~",
    .fix = R"~(Adds a check that fails as the code around it does, and skips the launch where it can be empty. It is
safe unless the check could see an error that the program gets over.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaDeviceSynchronize();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n);
  if (cudaError_t status = cudaGetLastError()) return status;
  return cudaDeviceSynchronize();
}
)~",
    .checkHost = check,
    .stands = [](const Launch& site) { return !site.check.missed; },
    .mend = [](Editor& editor, const Launch& site, const Claim&) { return editor.checkLaunch(site); },
    .lastNote = debugOnlyCheck,
};

} // namespace warplint::checks

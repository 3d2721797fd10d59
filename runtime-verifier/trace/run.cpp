#include "trace/run.h"

#include "base/text.h"
#include "trace/ordering.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

namespace warplint::verify {
namespace {

struct StatusText {
  int status;
  std::string_view runtimeName;
  std::string_view driverName;
  std::string_view words; ///< Part of what cudaGetErrorString says.
};

constexpr std::array<StatusText, 12> statusTexts = {{
    {1, "cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {9, "cudaErrorInvalidConfiguration", "CUDA_ERROR_INVALID_VALUE", "invalid configuration"},
    {209, "cudaErrorNoKernelImageForDevice", "CUDA_ERROR_NO_BINARY_FOR_GPU", "no kernel image"},
    {700, "cudaErrorIllegalAddress", "CUDA_ERROR_ILLEGAL_ADDRESS", "illegal memory access"},
    {701, "cudaErrorLaunchOutOfResources", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "too many resources"},
    {710, "cudaErrorAssert", "CUDA_ERROR_ASSERT", "device-side assert"},
    {715, "cudaErrorIllegalInstruction", "CUDA_ERROR_ILLEGAL_INSTRUCTION", "illegal instruction"},
    {716, "cudaErrorMisalignedAddress", "CUDA_ERROR_MISALIGNED_ADDRESS", "misaligned address"},
    {717, "cudaErrorInvalidAddressSpace", "CUDA_ERROR_INVALID_ADDRESS_SPACE", "address space"},
    {719, "cudaErrorLaunchFailure", "CUDA_ERROR_LAUNCH_FAILED", "launch failure"},
    {720, "cudaErrorCooperativeLaunchTooLarge", "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "too many blocks"},
    {901, "cudaErrorStreamCaptureInvalidated", "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", "during capture"},
}};

/// In the order of Event::Kind.
constexpr std::array<std::string_view, 17> eventNames = {
    "process", "launch", "capture",     "copy",        "graph",      "status",      "fault",       "clock", "stream",
    "record",  "depend", "wait-device", "wait-stream", "wait-event", "end-capture", "instantiate", "embed"};

class Fields {
public:
  explicit Fields(std::string_view line) : rest_(line) {}

  std::string_view word() {
    const std::string_view word = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(rest_.size(), word.size() + 1));
    return word;
  }
  std::uint64_t number() { return toNumber(word()); }
  unsigned small() { return static_cast<unsigned>(number()); }
  Dim dim() { return {number(), number(), number()}; }
  [[nodiscard]] std::string rest() const { return std::string(rest_); }

private:
  std::string_view rest_;
};

class TraceReader {
public:
  explicit TraceReader(Run& run) : run_(run) {}

  void read(Fields fields) {
    const std::string_view kind = fields.word();
    if (const auto* known = std::ranges::find(eventNames, kind); known != eventNames.end()) {
      event(static_cast<Event::Kind>(known - eventNames.begin()), fields);
    } else if (kind == "origin") {
      Origin& origin = run_.origins[fields.number()];
      origin.registers = fields.small();
      origin.maxBlock = fields.small();
      origin.maxShared = fields.number();
    } else if (kind == "kernel") {
      Origin& origin = run_.origins[fields.number()];
      origin.symbol = fields.rest();
      origin.site.kernel = kernelName(origin.symbol);
    } else if (kind == "site") {
      Site& site = run_.origins[fields.number()].site;
      site.line = fields.small();
      site.file = fields.rest();
    } else if (kind == "time") {
      if (const auto call = calls_.find(fields.number()); call != calls_.end())
        run_.launches[call->second].nanoseconds = fields.number();
    } else if (kind == "memory") {
      const Region region{processes_, std::string(fields.word()), fields.number(), fields.number(), fields.number()};
      run_.memory[region] = fields.number();
    } else if (kind == "overrun") {
      run_.overruns.insert(fields.number());
    } else if (kind == "file") {
      const std::uint64_t hash = fields.number();
      run_.files.emplace_back(fields.rest(), hash);
    } else if (kind == "unknown") {
      run_.unknownCalls.insert(fields.rest());
    } else if (kind == "exit") {
      ++exits_;
    } else if (kind == "blind") {
      throw Error(text("CUPTI cannot trace the program: {}", fields.rest()));
    }
  }

  [[nodiscard]] bool reachedExit() const { return exits_ >= processes_; }

private:
  void event(Event::Kind kind, Fields& fields) {
    Event event{kind, fields.number(), fields.number(), static_cast<int>(fields.number())};
    if (kind == Event::Kind::Process) {
      ++processes_;
      calls_.clear();
      faulted_ = false;
    } else if (kind == Event::Kind::Launch || kind == Event::Kind::Capture) {
      if (faulted_) return; // After a fault every call fails, through no fault of its own.
      Launch launch{event.handle, event.status, fields.dim(), fields.dim(), fields.number()};
      launch.event = run_.events.size();
      run_.origins.try_emplace(launch.origin);
      calls_[fields.number()] = event.handle = run_.launches.size();
      run_.launches.push_back(launch);
    } else if (kind == Event::Kind::Fault && !faulted_) {
      faulted_ = true;
      // A fault in a graph has no origin, and is laid at the last launch captured.
      const auto culprit = std::find_if(run_.launches.rbegin(), run_.launches.rend(), [&](const Launch& launch) {
        return event.handle == 0 ? run_.events[launch.event].kind == Event::Kind::Capture
                                 : launch.origin == event.handle;
      });
      if (culprit != run_.launches.rend()) culprit->fault = event.status;
    }
    run_.events.push_back(event);
  }

  Run& run_;
  std::unordered_map<std::uint64_t, std::size_t> calls_;
  unsigned processes_ = 0;
  unsigned exits_ = 0;
  bool faulted_ = false;
};

} // namespace

std::string_view modeName(Mode mode) {
  constexpr std::array<std::string_view, 16> names = {"free",   "refuse",   "trap",      "stall",    "clocks", "serial",
                                                      "widen",  "halve",    "skip",      "roomy",    "fence",  "pieces",
                                                      "printf", "memcheck", "racecheck", "synccheck"};
  return names.at(static_cast<std::size_t>(mode));
}

std::string Experiment::key() const {
  std::string key = text("{} {} {}", version, modeName(mode), repetition);
  for (const OriginId origin : chosen) key += text(" {}", origin);
  for (const std::string& kernel : kernels) key += " " + kernel;
  if (spared != 0) key += text(" after {}", spared);
  if (input != 0) key += text(" on input {}", input);
  return mode == Mode::Widen ? text("{} +{},{},{}", key, extraBlocks.x, extraBlocks.y, extraBlocks.z) : key;
}

std::vector<const Launch*> Run::launchesFrom(const Origins& wanted) const {
  std::vector<const Launch*> found;
  for (const Launch& launch : launches)
    if (wanted.contains(launch.origin)) found.push_back(&launch);
  return found;
}

Run readRun(Observation observation) {
  Run run;
  static_cast<Observation&>(run) = std::move(observation);
  TraceReader reader(run);
  for (const std::string_view line : split(run.trace, '\n')) reader.read(Fields(line));
  run.reachedExit = reader.reachedExit();
  followOrder(run);
  return run;
}

std::string kernelName(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name;
  int depth = 0;
  for (const char c : replaceAll(demangled ? demangled.get() : symbol, "(anonymous namespace)::", "")) {
    if (c == '(' && depth == 0) break;
    if (c == '<' || c == '>')
      depth += c == '<' ? 1 : -1;
    else if (depth == 0)
      name += c;
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string statusName(int status) {
  const auto* known = std::ranges::find(statusTexts, status, &StatusText::status);
  return known == statusTexts.end() ? text("CUDA error {}", status) : std::string(known->runtimeName);
}

bool namesStatus(std::string_view output, int status) {
  const auto* known = std::ranges::find(statusTexts, status, &StatusText::status);
  return known != statusTexts.end() && (contains(output, known->runtimeName) || contains(output, known->driverName) ||
                                        contains(output, known->words));
}

} // namespace warplint::verify

// The table of effects, against what measure_effects.cu saw on a GPU.
#include "cuda/api_table.h"
#include "cuda/test_unit.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

namespace warplint::test {
namespace {
using namespace cuda;

constexpr const char* kHeaders = R"(
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <thrust/device_vector.h>
__global__ void k() {}
)";

/// The first launch is on the default stream, the second on one that is ordered with no other.
constexpr const char* kFunction = R"(
int {}(cublasHandle_t given, cublasHandle_t spareBlas, cudaEvent_t event, cudaStream_t stream, cudaArray_t array,
       thrust::device_vector<float>& vector, thrust::device_vector<float>& twin, thrust::host_vector<float>& onHost) {{
  constexpr int n = 64, bytes = 4 * n;
  float *a, *b, *pinned, *managed, pageable[n], other[n], one = 1;
  void *spare, *scratch;
  size_t scratchBytes = 1;
  int index;
  cudaStream_t apart;
  cublasHandle_t blas; curandGenerator_t generator; cufftHandle plan;
  cublasCreate(&blas), curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT), cufftCreate(&plan);
  cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&spare, bytes);
  cudaMallocHost(&pinned, bytes), cudaMallocManaged(&managed, bytes);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  k<<<1, 32>>>();
  k<<<1, 32, 0, apart>>>();
  {};
  return {};
}})";

struct Measured {
  std::string waits;
  std::string error;
  std::string call;
};

std::vector<Measured> measured() {
  std::vector<Measured> rows;
  std::ifstream file(WARPLINT_SOURCE_DIR "/tests/cuda/measured_effects.txt");
  std::set<std::string> seen;
  for (std::string line; std::getline(file, line);) {
    constexpr std::size_t kError = 9;
    constexpr std::size_t kCall = 21;
    if (line.find(" it ") == std::string::npos) continue;
    Measured row{line.substr(0, line.find(' ')), line.substr(kError, line.find(" it ") - kError), line.substr(kCall)};
    // These depend on a set-up that the line does not show. test-inputs/faults has cases for them.
    const bool prepared = row.call.starts_with('(') || row.call.ends_with("a, 1, a, 1, b)");
    if (!prepared && seen.insert(row.call).second) rows.push_back(std::move(row));
  }
  return rows;
}

/// "yes", "no" or "unknown", at the end of the function.
std::string isOwed(HostView& host, Ledger ledger, std::size_t launch) {
  const auto work = std::ranges::find(host.work, &host.executions.at(launch), &Work::execution);
  const Answer answer = host.stillOwed(host.endings.at(0), ledger, static_cast<WorkId>(work - host.work.begin()));
  if (answer.gap() != nullptr) return "unknown";
  return answer.found() ? "yes" : "no";
}

TEST(ApiTable, AgreesWithTheGpu) {
  const std::vector<Measured> rows = measured();
  ASSERT_GT(rows.size(), 60U);
  std::string code = kHeaders;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool returns = rows[i].error == "returns";
    code +=
        fmt::format(kFunction, fmt::format("alone{}", i), returns ? "" : rows[i].call, returns ? rows[i].call : "0");
    code += fmt::format(kFunction, fmt::format("checked{}", i), rows[i].call, "cudaGetLastError()");
  }
  const TestUnit unit(code);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    SCOPED_TRACE(rows[i].call);
    const auto alone = unit.run(fmt::format("alone{}", i));
    EXPECT_EQ(isOwed(*alone, Ledger::Running, 0), rows[i].waits == "nothing" ? "yes" : "no");
    EXPECT_EQ(isOwed(*alone, Ledger::Running, 1), rows[i].waits == "device" ? "no" : "yes");
    EXPECT_EQ(isOwed(*alone, Ledger::Unchecked, 0),
              rows[i].error == "throws" || rows[i].error == "returns" ? "no" : "yes");
    const auto checked = unit.run(fmt::format("checked{}", i));
    EXPECT_EQ(isOwed(*checked, Ledger::Unchecked, 0),
              rows[i].error == "erases" || rows[i].error == "returns" ? "yes" : "no");
  }
}

TEST(ApiTable, AnUnlistedCallIsAGap) {
  const TestUnit unit(kHeaders + fmt::format(kFunction, "run", "cusolverDnFrobnicate(a)", "0"));
  EXPECT_EQ(isOwed(*unit.run("run"), Ledger::Running, 0), "unknown");
}

TEST(ApiTable, AProjectsOwnHelperIsNoApi) {
  EXPECT_EQ(findApi({.name = "cudaMallocOrDie", .qualified = "cudaMallocOrDie"}), nullptr);
  EXPECT_NE(findApi({.name = "cudaMalloc", .qualified = "cudaMalloc"}), nullptr);
}

TEST(Queues, AnEventOrdersOnlyWhatCameBeforeItsRecord) {
  Memory memory;
  Queues queues(memory);
  State state;
  const TermId first = queues.createStream(state, false);
  const TermId second = queues.createStream(state, false);
  const TermId event = queues.createHandle();
  const Ticket before = queues.enqueue(state, first);
  queues.record(state, first, event);
  const Ticket after = queues.enqueue(state, first);
  EXPECT_TRUE(memory.terms.isFalse(queues.covers(state, second, before).surely));
  queues.order(state, event, second);
  EXPECT_TRUE(memory.terms.isTrue(queues.covers(state, second, before).surely));
  EXPECT_TRUE(memory.terms.isFalse(queues.covers(state, second, after).surely));
  EXPECT_FALSE(queues.covers(state, second, after).maybe);
  EXPECT_TRUE(queues.covers(state, memory.terms.symbol(Type::Pointer), after).maybe);
}

} // namespace
} // namespace warplint::test

// What a harness takes from the view of a launch. The verifier's tests build and run such code.
#include "lint.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

std::optional<Harness> harnessOf(const std::string& code, Harnesses which = Harnesses::All) {
  AnalysisSettings settings = rules();
  settings.harnesses = which;
  return lint("#define X (blockIdx.x * blockDim.x + threadIdx.x)\n" + code, settings).report.launches.at(0).harness;
}

std::string codeOf(const std::string& code) { return harnessOf(code).value_or(Harness{}).code; }

TEST(Harness, TakesExtentsFromWholeBlocksAndNotFromSpareThreads) {
  const std::string code = codeOf(R"(
    __global__ void k(const float* in, double* out, float* total, int w, int h) {
      const int y = blockIdx.y * blockDim.y + threadIdx.y;
      out[y * w + X] = in[3 * X + 2];
      total[0] = 1;
    }
    void run(const float* in, double* out, float* total, int w, int h) {
      k<<<dim3((w + 31) / 32, (h + 7) / 8), dim3(32, 8)>>>(in, out, total, w, h);
    })");
  EXPECT_THAT(code, HasSubstr(R"("in", wh::exactly(12 * whBench[0]), wh::Content::Numbers, wh::Use::Read)"));
  EXPECT_THAT(code, HasSubstr(R"("out", wh::exactly(8 * whBench[0] * whBench[1]))"));
  EXPECT_THAT(code, HasSubstr(R"("total", wh::exactly(1))")) << "a buffer rounds its bytes up to whole items";
}

TEST(Harness, ClaimsNoExtentThatIsNoProductOfSizes) {
  for (const char* body : {"if (X < n) v[X + 1] = 0;", "if (X < n) v[blockIdx.x] = 0;", "if (X < n) v[unseen(X)] = 0;"})
    EXPECT_THAT(codeOf(std::string("__device__ int unseen(int);\n__global__ void k(int* v, int n) { ") + body +
                       " }\nvoid run(int* v, int n) { k<<<(n + 63) / 64, 64>>>(v, n); }"),
                HasSubstr(R"("v", wh::generous)"))
        << body;
}

TEST(Harness, KnowsWhichBuffersHoldIndices) {
  const std::string code = codeOf(R"(
    __global__ void k(const float* in, const int* from, const int* to, const int* trips, float* out, int n) {
      if (X < n) for (int i = 0; i < trips[X]; ++i) out[to[X]] += in[from[X]];
    }
    void run(const float* in, const int* from, const int* to, const int* trips, float* out, int n) {
      k<<<(n + 63) / 64, 64>>>(in, from, to, trips, out, n);
    })");
  EXPECT_THAT(code, testing::ContainsRegex(R"("from", [^{]*Content::Indices)"));
  EXPECT_THAT(code, testing::ContainsRegex(R"("to", [^{]*Content::Places)"));
  EXPECT_THAT(code, testing::ContainsRegex(R"("trips", [^{]*Content::Counts)"));
}

TEST(Harness, TriesTheWitnessAndTheEdgesOfABlock) {
  const auto harness = harnessOf(R"(
    __global__ void k(int* v, int n) { if (X < n) v[X] = 0; }
    cudaError_t run(int* v, int n) { k<<<n / 96, 96>>>(v, n); return cudaGetLastError(); })");
  ASSERT_TRUE(harness);
  EXPECT_EQ(harness->inputs.at(0).rule, "grid-truncation");
  for (const char* label : {"n = 1", "n = 95", "n = 96", "n = 97"})
    EXPECT_THAT(harness->inputs, Contains(Field(&HarnessInput::label, label)));
}

TEST(Harness, KeepsToWhatTheLauncherAccepts) {
  const auto harness = harnessOf(R"(
    __global__ void k(int* v, int n) { if (X < n) v[X] = 0; }
    void run(int* v, int n, int mode) { if (n % 4 != 0 || mode != 7) return; k<<<(n + 63) / 64, 64>>>(v, n); })");
  ASSERT_TRUE(harness);
  EXPECT_THAT(harness->code, HasSubstr("{256, 7,"));
  EXPECT_THAT(harness->inputs, Not(Contains(Field(&HarnessInput::label, "n = 65"))));
}

TEST(Harness, FillsStructsStreamsAndTensors) {
  const std::string plain = codeOf(R"(
    template <class T> struct Span { T* data; int size; };
    template <class T> __global__ void k(Span<T> s) { if (X < s.size) s.data[X] = 0; }
    namespace ops { template <class T> void run(const Span<T>& s, cudaStream_t on) { k<<<(s.size + 63) / 64, 64, 0, on>>>(s); } }
    template void ops::run(const Span<short>&, cudaStream_t);)");
  for (const char* part : {R"("s.data", wh::exactly(2 * whBench[0]))", "ownStream()", "ops::run<short>("})
    EXPECT_THAT(plain, HasSubstr(part));
  const std::string tensors = codeOf(R"(
    #include <torch/extension.h>
    __global__ void k(const long* rows, float* out) { out[blockIdx.x] = rows[blockIdx.x]; }
    void run(at::Tensor rows, at::Tensor out) {
      TORCH_CHECK(out.dim() == 2);
      k<<<1, 1>>>(at::empty_like(out).data_ptr<long>(), out.data_ptr<float>());
      k<<<rows.size(0), 1>>>(rows.contiguous().data_ptr<long>(), out.data_ptr<float>());
    })");
  EXPECT_THAT(tensors, HasSubstr("tensor<long>(wh1_rows, {whBench[0]},"));
  EXPECT_THAT(tensors, HasSubstr("tensor<float>(wh2_out, {whBench[1], whBench[2]},"));
}

TEST(Harness, SaysWhyItCannotCallALauncher) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"struct S { void run(); }; void S::run() { k<<<1, 32>>>(); }", "method"},
      {"template <class T> void run(T) { k<<<1, 32>>>(); }", "does not instantiate"},
      {"class Hidden { int size; }; void run(Hidden h) { k<<<1, 32>>>(); }", "no 'Hidden' can be made"}};
  for (const auto& [code, reason] : cases)
    EXPECT_THAT(harnessOf("__global__ void k() {}\n" + code).value_or(Harness{}).obstacle, HasSubstr(reason));
}

TEST(Harness, IsMadeOnlyWhereItIsNeeded) {
  const std::string clean = "__global__ void k() {}\nint run() { k<<<1, 32>>>(); return cudaGetLastError(); }\n";
  EXPECT_TRUE(harnessOf(clean));
  EXPECT_FALSE(harnessOf(clean, Harnesses::WithFindings));
  EXPECT_FALSE(harnessOf(clean + "int main() { return run(); }"));
}

} // namespace
} // namespace warplint::test

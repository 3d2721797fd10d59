// Ways in which a block size reaches a launch, or seems to.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

__global__ void k() {}
#define DONE return cudaGetLastError()
int unseen();
void fill(int* out);

cudaError_t upperClamp(int n) { k<<<1, std::min(n, 500)>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t upperClampByIf(int n) { if (n > 500) n = 500; k<<<1, n>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t lowerClamp(int n) { k<<<2, std::max(1, n)>>>(); DONE; } // expect: unbounded-launch-size
cudaError_t lowerClampByIf(int n) { if (n < 1) n = 1; k<<<2, n>>>(); DONE; } // expect: unbounded-launch-size
cudaError_t lowerClampByTernary(int n) { k<<<2, (n > 0 ? n : 1)>>>(); DONE; } // expect: unbounded-launch-size
cudaError_t clampedBothWays(int n) { k<<<2, std::clamp(n, 1, 1024)>>>(); DONE; }
cudaError_t clampedByDevice() {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, k);
  k<<<1, std::min(2048, attributes.maxThreadsPerBlock)>>>();
  DONE;
}
cudaError_t twiceTheLimit() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  k<<<1, device.maxThreadsPerBlock * 2>>>(); // expect: block-too-large
  DONE;
}
cudaError_t table(int i) { static const int sizes[] = {64, 100, 256}; k<<<1, sizes[i]>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t soundPartOfTable() { const int sizes[] = {64, 128, 100}; for (int i = 0; i < 2; ++i) k<<<1, sizes[i]>>>(); DONE; }
cudaError_t list() { for (int t : {64, 48}) k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t vector() { std::vector<int> all = {64, 2048}; for (int t : all) k<<<1, t>>>(); DONE; } // expect: block-too-large
cudaError_t array() { std::array<dim3, 2> all{dim3(8, 8), dim3(5, 5)}; for (auto& t : all) k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t cases(int mode) {
  int t = 7;
  switch (mode) {
  case 0: t = 64; break;
  case 1: t = 50; [[fallthrough]];
  case 2: t = 128; break;
  default: return cudaSuccess;
  }
  k<<<1, t>>>();
  DONE;
}
cudaError_t contradictory(int n) { int t = 64; if (n > 10) t = 37; if (n < 5) k<<<1, t>>>(); DONE; }
cudaError_t unsetOnOnePath(bool wanted) { int t = 0; if (wanted) t = 128; k<<<1, t>>>(); DONE; } // expect: empty-launch
cudaError_t escaped() { int t = 37; fill(&t); k<<<1, t>>>(); DONE; }
cudaError_t nextPowerOfTwo(int n) { int t = 1; while (t < n) t *= 2; k<<<2, t>>>(); DONE; }
cudaError_t powerByBreak(int n) { int t = 1; while (true) { if (t >= n) break; t *= 2; } k<<<2, t>>>(); DONE; }
cudaError_t swapped() { int a = 37, b = 64; std::swap(a, b); k<<<b, a>>>(); DONE; }
cudaError_t fallback(void** memory) {
  if (cudaMalloc(memory, 4) != cudaSuccess) k<<<1, 37>>>(); // expect: block-not-warp-multiple
  DONE;
}

static void choose(int* threads) { *threads = 72; }
cudaError_t outParameter() { int t; choose(&t); k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple

struct Options { int threads = 250; int blocks = 4; };
cudaError_t defaultMember() { Options o; k<<<o.blocks, o.threads>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t overriddenMember() { Options o; o.threads = 256; k<<<o.blocks, o.threads>>>(); DONE; }

struct Runner {
  explicit Runner(int warps) : threads_(warps * 32) {}
  void run() const { k<<<1, threads_>>>(); } // expect: block-too-large
  int threads_;
};
cudaError_t constructed() { auto runner = std::make_unique<Runner>(40); runner->run(); DONE; }

cudaError_t storedLambda() { std::function<void(int)> go = [](int t) { k<<<1, t>>>(); }; go(33); DONE; } // expect: block-not-warp-multiple
cudaError_t genericLambda() { auto go = [](auto t) { k<<<1, t>>>(); }; go(64); go(65u); DONE; } // expect: block-not-warp-multiple
cudaError_t libraryLambda(std::vector<int>& all) { std::for_each(all.begin(), all.end(), [](auto) { k<<<1, 37>>>(); }); DONE; } // expect: block-not-warp-multiple

// An option parser's "not found" result is no size.
static int option(int argc, char** argv, const char* name) {
  bool found = false;
  int value = -1;
  for (int i = 1; i < argc; ++i)
    if (std::strcmp(argv[i], name) == 0) { value = std::atoi(argv[i] + 1); found = true; }
  return found ? value : 0;
}
cudaError_t fromOption(int argc, char** argv) { k<<<1, option(argc, argv, "threads")>>>(); DONE; }

cudaError_t oneBlockAtMost(int n) { if (n != 1) return cudaSuccess; k<<<n, 1>>>(); DONE; }

// The default case never sees a value that has a case of its own.
cudaError_t dispatchedOnItself(double exponent) {
  const int t = max(min(1 << int(exponent), 2048), 1);
  switch (t) {
  case 2048: break;
  case 1024: case 512: case 256: case 128: case 64: case 32: case 16: case 8: case 4: case 2: case 1: break;
  default: k<<<1, t>>>();
  }
  DONE;
}

// Zeroed settings are filled in from the command line, in ways that a path does not show.
static Options settings;
cudaError_t zeroedSettings(bool given) {
  std::memset(&settings, 0, sizeof settings);
  if (given) settings.blocks = unseen();
  k<<<settings.blocks, 32>>>();
  DONE;
}
cudaError_t byType(std::integral_constant<int, 40> threads) { k<<<1, int(threads)>>>(); DONE; } // expect: block-not-warp-multiple

// why: a template that nothing instantiates means what a function would.
#include <algorithm>
#include <array>
#include <utility>
__global__ void put(int* out) { out[threadIdx.x] = 7; }

struct Plan {
  explicit Plan(int warps) : threads(warps * 32) {}
  int threads;
};

template <class T> cudaError_t run(T* data, int* out) {
  Plan plan(64);
  put<<<1, plan.threads>>>(out);  // expect: block-too-large
  int wide = 2048, narrow = 64;
  std::swap(wide, narrow);
  put<<<1, wide>>>(out);  // silent: *
  for (int threads : {64, 4096}) put<<<sizeof(T), threads>>>(out);  // expect-or-listed: block-too-large
  int late = 64;
  auto launch = [=] { put<<<sizeof(T), late>>>(out); };  // silent: *
  late = 0;
  launch();
  static int kept = 0;
  if (kept == 0) kept = 128;
  put<<<1, kept>>>(out);  // silent: *
  auto [blocks, threads] = std::make_pair(1, 2048);
  put<<<blocks, threads>>>(out);  // expect-or-listed: block-too-large
  return cudaGetLastError();
}

// why: a callback is called once the program has set its globals, not where it is registered.
void onFrame(void (*callback)());
void mainLoop();
__global__ void draw() {}

static int rows = 0;
static void frame() {
  draw<<<rows, 32>>>();  // silent: empty-launch
  if (cudaGetLastError() != cudaSuccess) __builtin_abort();
}

int main(int argc, char**) {
  onFrame(frame);
  rows = argc + 1;
  mainLoop();
  return cudaDeviceSynchronize();
}

// What a whole program knows at its start, and does at its end.
struct Settings { static int threads; };
int Settings::threads = 72;
struct Session { ~Session() { cudaDeviceSynchronize(); } };
__global__ void k() {}
static void start() { static Session session; }

int main() {
  start();
  k<<<2, Settings::threads>>>(); // expect: block-not-warp-multiple
  return cudaGetLastError();
}

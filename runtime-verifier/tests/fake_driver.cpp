// Claims to be a GPU, so that tests reach the verifier's building and running where there is none. It runs no kernel.
#include <cstdio>
#include <cstdlib>

extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }

int cuDriverGetVersion(int* version) {
  *version = std::getenv("FAKE_DRIVER_IS_OLD") != nullptr ? 11080 : 99000;
  return 0;
}

int cuDeviceGet(int* device, int /*ordinal*/) { return *device = 0; }

int cuDeviceGetName(char* name, int size, int /*device*/) {
  return std::snprintf(name, size, "no real GPU") < 0 ? 1 : 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  constexpr int computeCapabilityMajor = 75;
  *value = attribute == computeCapabilityMajor ? 8 : 0;
  return 0;
}
}

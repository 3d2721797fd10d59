// What nvcc declares before the first line of a .cu file, from the built-in headers.
#include "nvcc.h"
#include "implicit_headers.h"
#include "../cuda/runtime.h"
#include "../cuda/device.h"

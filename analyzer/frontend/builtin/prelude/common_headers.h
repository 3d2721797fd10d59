// The headers that most CUDA programs use, so that one precompiled header serves them all.
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <complex>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <deque>
#include <exception>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdint.h>
#include "../cuda/small_float_types.h"

// libstdc++ keeps a unique_ptr in a tuple, which is slow to instantiate and serves only bodies that are skipped.
#if defined(__GLIBCXX__) && __cplusplus <= 202002L
template <class T, class U> class std::tuple<T*, std::default_delete<U>> { T* __pointer; };
#endif

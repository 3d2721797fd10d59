// Included ahead of every file in the build that examines device printf. Each call then prints, in one piece:
//   \1 line \2 file \2 format in hex \2 one typed value \2 another ... \3 what the device made of them \4
// so that the verifier can give the same values to the host's printf. trace/printf_text.h reads it.
#pragma once
#ifdef __CUDA_ARCH__

#include <cstdio>
#include <type_traits>

namespace warplint_probe {

struct Text {
  char bytes[2048];
  int size = 0;

  __device__ void put(char byte) {
    if (size < static_cast<int>(sizeof bytes)) bytes[size++] = byte;
  }
  __device__ void hex(unsigned long long value, int digits) {
    while (digits-- > 0) put("0123456789abcdef"[(value >> (4 * digits)) & 15]);
  }
  __device__ void hex(const char* text) {
    for (; *text != 0; ++text) hex(static_cast<unsigned char>(*text), 2);
  }
  __device__ void field(char type, unsigned long long bits) {
    put('\2');
    put(type);
    hex(bits, 16);
  }

  __device__ void value(int value, bool) { field('i', static_cast<long long>(value)); }
  __device__ void value(unsigned value, bool) { field('u', value); }
  __device__ void value(long value, bool) { field('I', value); }
  __device__ void value(long long value, bool) { field('I', value); }
  __device__ void value(unsigned long value, bool) { field('U', value); }
  __device__ void value(unsigned long long value, bool) { field('U', value); }
  __device__ void value(double value, bool) { field('f', __double_as_longlong(value)); }
  __device__ void value(const volatile void* value, bool) { field('p', reinterpret_cast<unsigned long long>(value)); }
  __device__ void value(decltype(nullptr), bool) { field('p', 0); }
  __device__ void value(const char* value, bool isText) {
    field(isText && value != nullptr ? 's' : 'p', reinterpret_cast<unsigned long long>(value));
    if (isText && value != nullptr) hex(value);
  }

  template <typename T>
  __device__ typename std::enable_if<!std::is_class<T>::value && !std::is_enum<T>::value>::type argument(T given,
                                                                                                         bool isText) {
    value(given, isText);
  }
  template <typename T> __device__ typename std::enable_if<std::is_enum<T>::value>::type argument(T given, bool) {
    value(static_cast<typename std::underlying_type<T>::type>(given), false);
  }
  template <typename T> __device__ typename std::enable_if<std::is_class<T>::value>::type argument(const T&, bool) {
    field('?', 0);
  }
};

/// Whether the format prints argument `index` with %s. Only then may the pointer be followed.
__device__ inline bool printsText(const char* format, int index) {
  for (bool inside = false; *format != 0; ++format) {
    const char c = *format;
    const bool size = c == 'h' || c == 'l' || c == 'L' || c == 'z' || c == 'j' || c == 't';
    const bool conversion = inside && !size && (c | 32) >= 'a' && (c | 32) <= 'z';
    if ((conversion || (inside && c == '*')) && index-- == 0) return c == 's';
    inside = c == '%' ? !inside : inside && !conversion;
  }
  return false;
}

template <typename... Arguments>
__device__ __noinline__ int onDevice(const char* file, int line, const char* format, Arguments... arguments) {
  Text text;
  text.put('\1');
  text.hex(line, 8);
  text.put('\2');
  text.hex(file);
  text.put('\2');
  text.hex(format);
  int index = 0;
  const int inOrder[] = {0, (text.argument(arguments, printsText(format, index++)), 0)...};
  (void)inOrder, (void)index;
  text.put('\3');
  for (const char* c = format; *c != 0; ++c) text.put(*c);
  text.put('\4');
  text.put('\0');
  return printf(text.bytes[text.size - 1] == 0 ? text.bytes : format, arguments...);
}

} // namespace warplint_probe

template <typename... Arguments>
__host__ __device__ int warplint_printf(const char* file, int line, const char* format, Arguments... arguments) {
  return warplint_probe::onDevice(file, line, format, arguments...);
}
namespace std {
using ::warplint_printf;
}

#define printf(...) warplint_printf(__FILE__, __LINE__, __VA_ARGS__)

#endif

// What the program asks of the C library that bears on a verdict: clocks, and the files that it writes.
#pragma once

#include "driver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

namespace warplint::tracer {

void onClock();
void onWrite(const std::string& path, bool existed);

inline void noteOpened(int file, bool existed) {
  struct stat about{};
  std::array<char, 4096> path{};
  if (file >= 0 && fstat(file, &about) == 0 && S_ISREG(about.st_mode) &&
      readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path.data(), path.size() - 1) > 0)
    onWrite(path.data(), existed);
}

inline bool exists(int folder, const char* path) {
  const int saved = errno;
  const bool found = faccessat(folder, path, F_OK, 0) == 0;
  errno = saved;
  return found;
}

inline int openFile(int folder, const char* path, int flags, mode_t mode) {
  static auto* const real = libraryFunction<int(int, const char*, int, ...)>("openat64");
  const bool writes = (flags & O_ACCMODE) != O_RDONLY;
  const bool existed = writes && exists(folder, path);
  const int file = real(folder, path, flags, mode);
  if (writes) noteOpened(file, existed);
  return file;
}

inline std::FILE* openStream(const char* path, const char* mode) {
  static auto* const real = libraryFunction<std::FILE*(const char*, const char*)>("fopen64");
  const bool writes = std::strpbrk(mode, "wa+") != nullptr;
  const bool existed = writes && exists(AT_FDCWD, path);
  std::FILE* stream = real(path, mode);
  if (writes && stream != nullptr) noteOpened(fileno(stream), existed);
  return stream;
}

// NOLINTBEGIN(misc-definitions-in-headers, bugprone-macro-parentheses): tracer.cpp alone includes this.
#define WARPLINT_REPLACE(result, name, parameters)                                                                     \
  result replaced_##name parameters __asm__(#name);                                                                    \
  result replaced_##name parameters

WARPLINT_REPLACE(std::FILE*, fopen, (const char* path, const char* mode)) { return openStream(path, mode); }
WARPLINT_REPLACE(std::FILE*, fopen64, (const char* path, const char* mode)) { return openStream(path, mode); }
WARPLINT_REPLACE(int, open, (const char* path, int flags, mode_t mode)) {
  return openFile(AT_FDCWD, path, flags, mode);
}
WARPLINT_REPLACE(int, open64, (const char* path, int flags, mode_t mode)) {
  return openFile(AT_FDCWD, path, flags, mode);
}
WARPLINT_REPLACE(int, openat, (int folder, const char* path, int flags, mode_t mode)) {
  return openFile(folder, path, flags, mode);
}
WARPLINT_REPLACE(int, creat, (const char* path, mode_t mode)) {
  return openFile(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

WARPLINT_REPLACE(int, rename, (const char* from, const char* to)) {
  const bool existed = exists(AT_FDCWD, to);
  if (renameat(AT_FDCWD, from, AT_FDCWD, to) != 0) return -1;
  const int file = openFile(AT_FDCWD, to, O_PATH, 0);
  noteOpened(file, existed);
  close(file);
  return 0;
}

WARPLINT_REPLACE(int, clock_gettime, (clockid_t id, timespec* time)) {
  static auto* const real = libraryFunction<int(clockid_t, timespec*)>("clock_gettime");
  onClock();
  return real(id, time);
}

WARPLINT_REPLACE(int, gettimeofday, (timeval * time, void* zone)) {
  static auto* const real = libraryFunction<int(timeval*, void*)>("gettimeofday");
  onClock();
  return real(time, zone);
}

WARPLINT_REPLACE(clock_t, clock, ()) {
  static auto* const real = libraryFunction<clock_t()>("clock");
  onClock();
  return real();
}

/// Starts at the same second in every run, so that srand(time(nullptr)) gives the same input.
WARPLINT_REPLACE(time_t, time, (time_t* result)) {
  static auto* const real = libraryFunction<int(clockid_t, timespec*)>("clock_gettime");
  static const char* const start = std::getenv("WARPLINT_TRACE_TIME"); // NOLINT(concurrency-mt-unsafe)
  timespec now{};
  real(CLOCK_REALTIME, &now);
  static const timespec first = now;
  const time_t elapsed = now.tv_sec - first.tv_sec - (now.tv_nsec < first.tv_nsec ? 1 : 0);
  const time_t seconds = start != nullptr ? std::strtoll(start, nullptr, 10) + elapsed : now.tv_sec;
  if (result != nullptr) *result = seconds;
  return seconds;
}
// NOLINTEND(misc-definitions-in-headers, bugprone-macro-parentheses)

} // namespace warplint::tracer

// The trace of one process. It is a mapped file, so it costs no system call a line and survives a crash.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>

namespace warplint::tracer {

class Log {
public:
  explicit Log(const std::string& path) : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {}

  /// One line, with a space before each field.
  template <typename... Fields> void write(std::string_view kind, const Fields&... fields) {
    const std::lock_guard lock(mutex_);
    put(kind);
    (field(fields), ...);
    put("\n");
  }

private:
  static constexpr std::size_t chunkSize = std::size_t{1} << 18U;

  template <typename Field> void field(const Field& value) {
    put(" ");
    if constexpr (std::is_arithmetic_v<Field>)
      put(std::to_string(value));
    else
      put(value);
  }

  void put(std::string_view text) {
    while (!text.empty()) {
      if (used_ == chunkSize) grow();
      const std::size_t count = std::min(text.size(), chunkSize - used_);
      std::memcpy(chunk_ + used_, text.data(), count);
      used_ += count;
      text.remove_prefix(count);
    }
  }

  void grow() {
    if (chunk_ != nullptr) munmap(chunk_, chunkSize);
    void* mapped = posix_fallocate(file_, size_, chunkSize) == 0
                       ? mmap(nullptr, chunkSize, PROT_READ | PROT_WRITE, MAP_SHARED, file_, size_)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED) { // A trace with a gap would be false evidence.
      constexpr std::string_view message = "warplint-verify: the tracer cannot write its trace\n";
      [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
      _exit(125);
    }
    chunk_ = static_cast<char*>(mapped);
    size_ += static_cast<off_t>(chunkSize);
    used_ = 0;
  }

  std::mutex mutex_;
  int file_;
  char* chunk_ = nullptr;
  std::size_t used_ = chunkSize;
  off_t size_ = 0;
};

} // namespace warplint::tracer

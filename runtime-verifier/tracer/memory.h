// Snapshots of the memory that kernels can write. The trace holds their hashes, and a folder holds their bytes.
#pragma once

#include "driver.h"
#include "log.h"

#include <cstdint>
#include <cstdio>
#include <map>
#include <vector>

namespace warplint::tracer {

class Memory {
public:
  /// With `fences`, a write to the padding of an allocation is noted.
  Memory(Log& log, std::string folder, bool fences) : log_(log), folder_(std::move(folder)), fences_(fences) {}

  /// New memory is cleared, so that what it held before is not taken for a result.
  void allocated(CUdeviceptr address, std::size_t size, std::size_t padding, CUcontext context, bool onHost) {
    if (size == 0) return;
    live_[address] = {++count_, size, padding, context};
    if (onHost) {
      std::memset(reinterpret_cast<void*>(address), 0, size); // NOLINT(performance-no-int-to-ptr)
    } else {
      DRIVER(cuCtxSynchronize)();
      DRIVER(cuMemsetD8)(address, 0, size + padding);
      if (fences_ && padding != 0) DRIVER(cuMemsetD8)(address + size, fencePattern, padding);
      DRIVER(cuCtxSynchronize)();
    }
  }

  void freeing(CUdeviceptr address) {
    const auto found = live_.find(address);
    if (found == live_.end()) return;
    snapshot(address, found->second, "end");
    live_.erase(found);
  }

  /// Every context if `context` is null.
  void ending(CUcontext context) {
    for (auto next = live_.begin(); next != live_.end();) {
      const auto current = next++;
      if (context == nullptr || current->second.context == context) freeing(current->first);
    }
  }

  /// Catches a wrong result that a later kernel overwrites.
  void afterLaunch(const std::string& moment) {
    for (const auto& [address, allocation] : live_) {
      if (allocation.size > midRunBudget_) continue;
      midRunBudget_ -= allocation.size;
      snapshot(address, allocation, moment);
    }
  }

  /// A __device__ variable is no allocation, so it is seen when the program reads it.
  void copiedToHost(CUdeviceptr source, const void* bytes, std::size_t size) {
    const auto above = live_.upper_bound(source);
    if (above != live_.begin() && source < std::prev(above)->first + std::prev(above)->second.size) return;
    log_.write("memory", "read", ++reads_, size, 0, store({static_cast<const char*>(bytes), size}));
  }

private:
  static constexpr std::size_t chunkSize = std::size_t{16} << 20U;
  static constexpr char fencePattern = 0x5B;

  struct Allocation {
    unsigned number = 0;
    std::size_t size = 0;
    std::size_t padding = 0;
    CUcontext context = nullptr;
  };

  void snapshot(CUdeviceptr address, const Allocation& allocation, const std::string& moment) {
    const bool pushed = DRIVER(cuCtxPushCurrent)(allocation.context) == CUDA_SUCCESS;
    DRIVER(cuCtxSynchronize)();
    for (std::size_t offset = 0; offset < allocation.size; offset += chunkSize) {
      buffer_.resize(std::min(chunkSize, allocation.size - offset));
      const bool read = DRIVER(cuMemcpy)(reinterpret_cast<CUdeviceptr>(buffer_.data()), address + offset,
                                         buffer_.size()) == CUDA_SUCCESS;
      log_.write("memory", moment, allocation.number, allocation.size, offset, read ? store(buffer_) : 0);
    }
    buffer_.assign(fences_ ? allocation.padding : 0, fencePattern);
    if (!buffer_.empty()) DRIVER(cuMemcpyDtoH)(buffer_.data(), address + allocation.size, buffer_.size());
    if (buffer_.find_first_not_of(fencePattern) != std::string::npos) log_.write("overrun", allocation.number);
    CUcontext popped = nullptr;
    if (pushed) DRIVER(cuCtxPopCurrent)(&popped);
  }

  /// The hash, which is never 0.
  std::uint64_t store(std::string_view bytes) {
    const std::uint64_t hash = std::hash<std::string_view>()(bytes) | 1U;
    if (bytes.size() > storeBudget_) return hash;
    if (std::FILE* file = std::fopen((folder_ + "/" + std::to_string(hash)).c_str(), "wxe")) {
      storeBudget_ -= std::fwrite(bytes.data(), 1, bytes.size(), file);
      (void)std::fclose(file);
    }
    return hash;
  }

  Log& log_;
  std::string folder_;
  bool fences_;
  std::map<CUdeviceptr, Allocation> live_;
  std::string buffer_;
  unsigned count_ = 0;
  unsigned reads_ = 0;
  std::size_t midRunBudget_ = std::size_t{1} << 30U;
  std::size_t storeBudget_ = std::size_t{256} << 20U;
};

} // namespace warplint::tracer

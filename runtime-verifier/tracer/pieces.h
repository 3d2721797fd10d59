// Runs a launch that the device refuses as several that it accepts. pieces.cuh shows each thread the whole.
#pragma once

#include "driver.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace warplint::tracer {

class Pieces {
public:
  Pieces(CUfunction function, const CUlaunchConfig& whole, void** arguments)
      : function_(asFunction(function)), whole_(whole), arguments_(arguments),
        sizes_{whole.blockDimX, whole.blockDimY, whole.blockDimZ, whole.gridDimX, whole.gridDimY, whole.gridDimZ} {}

  /// Whether all of it ran.
  bool run(bool maySplitBlocks) {
    constexpr double mostPieces = 4096;
    if (std::find(sizes_.begin(), sizes_.end(), 0U) != sizes_.end()) return true;
    steps_ = {1024, 1024, 64, 0x7fffffff, 65535, 65535};
    for (std::size_t axis = 0; axis < steps_.size(); ++axis) steps_[axis] = std::min(steps_[axis], sizes_[axis]);
    const unsigned mostThreads = attributeOf(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    while (steps_[0] * steps_[1] * steps_[2] > std::max(mostThreads, 1U)) {
      unsigned& outermost = steps_[2] > 1 ? steps_[2] : steps_[1] > 1 ? steps_[1] : steps_[0];
      outermost = (outermost + 1) / 2;
    }
    double count = 1;
    for (std::size_t axis = 0; axis < steps_.size(); ++axis) {
      const unsigned along = 1 + ((sizes_[axis] - 1) / steps_[axis]);
      count *= along;
    }
    splitsBlocks_ = !std::equal(steps_.begin(), steps_.begin() + 3, sizes_.begin());
    const bool shares = whole_.sharedMemBytes + attributeOf(function_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) != 0;
    if (count > mostPieces || whole_.numAttrs != 0 || (splitsBlocks_ && (shares || !maySplitBlocks))) return false;
    if (whole_.sharedMemBytes != 0)
      DRIVER(cuFuncSetAttribute)(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 static_cast<int>(whole_.sharedMemBytes));

    CUmodule module = nullptr;
    if (count > 1 && (DRIVER(cuFuncGetModule)(&module, function_) != CUDA_SUCCESS ||
                      DRIVER(cuModuleGetGlobal)(&variable_, nullptr, module, "warplint_piece") != CUDA_SUCCESS))
      return false;
    const bool ran = runFrom(sizes_.size());
    return tell({}) && ran;
  }

private:
  using Axes = std::array<unsigned, 6>; ///< Of the block, and then of the grid.
  using Piece = std::array<unsigned, 14>;

  [[nodiscard]] bool tell(const Piece& piece) const {
    return DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS &&
           (variable_ == 0 || (DRIVER(cuMemcpyHtoD)(variable_, piece.data(), sizeof piece) == CUDA_SUCCESS &&
                               DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS));
  }

  bool runFrom(std::size_t axes) {
    if (axes != 0) {
      for (std::uint64_t offset = 0; offset < sizes_[axes - 1]; offset += steps_[axes - 1]) {
        offsets_[axes - 1] = static_cast<unsigned>(offset);
        if (!runFrom(axes - 1)) return false;
      }
      return true;
    }
    Piece piece{1, splitsBlocks_ ? 1U : 0U};
    std::copy(sizes_.begin(), sizes_.end(), std::copy(offsets_.begin(), offsets_.end(), piece.begin() + 2));
    const auto size = [&](std::size_t axis) { return std::min(steps_[axis], sizes_[axis] - offsets_[axis]); };
    return tell(piece) &&
           DRIVER(cuLaunchKernel)(function_, size(3), size(4), size(5), size(0), size(1), size(2),
                                  whole_.sharedMemBytes, whole_.hStream, arguments_, nullptr) == CUDA_SUCCESS;
  }

  CUfunction function_;
  CUlaunchConfig whole_;
  void** arguments_;
  Axes sizes_;
  Axes steps_{};
  Axes offsets_{};
  bool splitsBlocks_ = false;
  CUdeviceptr variable_ = 0;
};

} // namespace warplint::tracer

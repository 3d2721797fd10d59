// A thread's position as terms, and the bits of Term::reads that tell which parts of it a value depends on.
#pragma once

#include "cuda/names.h"

namespace warplint::cuda {

using ir::BuiltinKind;

constexpr std::uint32_t builtinBit(BuiltinKind kind, std::size_t axis) {
  return 1U << ((3 * static_cast<std::size_t>(kind)) + axis);
}
/// A recognized global index or stride hides the variables that it is made of.
constexpr std::uint32_t globalIndexBit(std::size_t axis) { return 1U << (12 + axis); }
constexpr std::uint32_t strideBit(std::size_t axis) { return 1U << (15 + axis); }
constexpr std::uint32_t kBareBuiltins = 0xFFF;
constexpr std::uint32_t threadBits(std::size_t axis) {
  return builtinBit(BuiltinKind::ThreadIdx, axis) | globalIndexBit(axis);
}
constexpr std::uint32_t blockBits(std::size_t axis) {
  return builtinBit(BuiltinKind::BlockIdx, axis) | globalIndexBit(axis);
}
constexpr std::uint32_t gridSizeBits(std::size_t axis) {
  return builtinBit(BuiltinKind::GridDim, axis) | strideBit(axis);
}
constexpr std::uint32_t positionBits(std::size_t axis) { return threadBits(axis) | blockBits(axis); }
constexpr std::uint32_t kAnyThread = threadBits(0) | threadBits(1) | threadBits(2);
constexpr std::uint32_t kAnyBlock = blockBits(0) | blockBits(1) | blockBits(2);
constexpr std::uint32_t kAnyPosition = kAnyThread | kAnyBlock;

TermId builtinTerm(Terms& terms, BuiltinKind kind, std::size_t axis);
/// A thread's number within its block.
TermId rankInBlock(Terms& terms);
/// Labels `value` if it is a global index or the grid's stride.
TermId recognizePosition(Terms& terms, TermId value);
/// An integer becomes the x of a dim3.
TermId toDim3(Terms& terms, TermId value);

} // namespace warplint::cuda

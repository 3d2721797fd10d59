// Keeps precompiled headers between files, processes and runs. Whatever goes wrong with the folder costs time only.
#pragma once

#include "frontend/rung.h"

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>
#include <vector>

namespace warplint::frontend {

/// A file that a precompiled header was made from, or that was looked for in vain.
struct HeaderInput {
  std::string file;
  std::uint64_t stamp = 0; ///< Of its size and times; 0 when it is absent.
  std::uint64_t hash = 0;  ///< As FileRead::hash.
};

std::uint64_t stampOf(const std::string& file);

struct PrecompiledHeader {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  llvm::StringRef bytes; ///< Part of `storage`.
  std::vector<HeaderInput> inputs;
  llvm::StringRef notes; ///< Likewise.
  std::uint64_t checksum = 0;
};

struct CompiledHeader {
  std::string bytes;
  std::vector<HeaderInput> inputs;
  std::string notes; ///< Whatever its maker wants back with it.
};

/// Where this build of warplint keeps the header with this key.
std::string headerFile(const std::string& folder, const std::string& key);
/// Null unless it is intact, and its inputs are unchanged.
std::shared_ptr<const PrecompiledHeader> loadHeader(const std::string& file);
void storeHeader(const std::string& file, CompiledHeader header);

/// Loads the header from `folder` if that has an intact and current one, and else makes it and tries to store it.
/// Null if Clang cannot make it.
std::shared_ptr<const PrecompiledHeader> precompiledHeader(const Prelude& prelude, const std::string& folder);

} // namespace warplint::frontend

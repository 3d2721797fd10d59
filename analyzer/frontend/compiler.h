// Sets Clang up to read code as nvcc does. No flag of the project's reaches it other than through ParseRequest.
#pragma once

#include "frontend/header_cache.h"
#include "frontend/rung.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <memory>
#include <optional>
#include <string>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class FrontendAction;
} // namespace clang

namespace warplint::frontend {

class FileSystem;

/// A compiler that searches the folders of `rung` and sends its errors to `errors`.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const Rung& rung, llvm::IntrusiveRefCntPtr<FileSystem> files,
                                                      clang::DiagnosticConsumer& errors);

/// False if the action could not begin.
bool runAction(clang::CompilerInstance& compiler, clang::FrontendAction& action, const std::string& file);

/// Clang's version and options: two compilers with the same identity can share a precompiled header.
std::string compilerIdentity(const Prelude& prelude);

std::optional<CompiledHeader> compilePrelude(const Prelude& prelude);

/// Whether WARPLINT_DEBUG asks for an account of each parse on standard error.
bool debugging();

} // namespace warplint::frontend

#pragma once

#include "model/ir.h"
#include "model/source_text.h"

#include <string>

namespace warplint::frontend {

/// Parses one translation unit and lowers it. Call it in a worker process: hostile input can crash Clang, and its
/// memory is never freed.
/// `headerCache` is a folder for precompiled headers, shared between processes and runs. With `keepsPreamble`, it gets
/// one for the file's own headers too. Both change speed only.
ir::Unit buildUnit(const ParseRequest& request, const Overlay& overlay, const std::string& headerCache,
                   bool keepsPreamble = false);

} // namespace warplint::frontend

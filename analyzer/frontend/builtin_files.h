// The built-in headers, as the parser sees them: a folder that exists on no disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplint::frontend {

/// The absolute path of a file or folder of builtin/.
std::string builtinPath(std::string_view name);
bool isBuiltinPath(std::string_view path);

/// The include folder that offers the header names of one section of builtin/names.txt.
std::string standInFolder(std::string_view section);

/// The text at `path`. It lives as long as the process, and a null character follows it.
std::optional<std::string_view> builtinText(std::string_view path);

} // namespace warplint::frontend

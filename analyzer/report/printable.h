// Source text and paths are untrusted: they may hold terminal escapes, or bytes that are not UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warplint::report {

/// Valid UTF-8 that cannot steer a terminal: control characters and stray bytes become \x1b, \u202e and the like.
/// Those in `keep` pass.
std::string printable(std::string_view text, std::string_view keep = {});

/// Each byte that is not UTF-8 becomes U+FFFD, so that columns stay as they were.
std::string validUtf8(std::string_view text);

/// The cells that printable text takes on a terminal.
std::size_t displayWidth(std::string_view text);

/// "1 file", "2 files"; `plural` where an s will not do.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// Every byte but letters, digits and "-._~/" as %XX.
std::string percentEncoded(std::string_view path);

} // namespace warplint::report

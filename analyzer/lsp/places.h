// The protocol's way to name a place: URIs, lines from 0, and columns in UTF-16 units.
#pragma once

#include "model/source_text.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace warplint::lsp {

struct Point {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};

Point pointAt(const SourceText& source, std::uint32_t offset);
/// A point past the end of its line, or of the text, stands for that end.
std::uint32_t offsetAt(const SourceText& source, Point point);

/// Keyed like Location; empty unless it is a file: URI.
std::string fileOfUri(std::string_view uri);
std::string uriOfFile(const std::string& file);

} // namespace warplint::lsp

#include "lsp/places.h"

#include "report/printable.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace warplint::lsp {
namespace {

std::uint32_t utf16Units(std::size_t utf8Length) { return utf8Length == 4 ? 2 : 1; }

} // namespace

Point pointAt(const SourceText& source, std::uint32_t offset) {
  const std::uint32_t line = source.position(offset).line;
  Point point{line - 1, 0};
  for (std::string_view lead = source.line(line).substr(0, offset - source.lineStart(line)); !lead.empty();) {
    const std::size_t length = characterLength(lead);
    point.character += utf16Units(length);
    lead.remove_prefix(length);
  }
  return point;
}

std::uint32_t offsetAt(const SourceText& source, Point point) {
  if (point.line >= source.lineCount()) return source.text().size();
  const std::string_view line = source.line(point.line + 1);
  std::size_t bytes = 0;
  for (std::uint32_t units = 0; units < point.character && bytes < line.size();) {
    const std::size_t length = characterLength(line.substr(bytes));
    units += utf16Units(length);
    bytes += length;
  }
  return source.lineStart(point.line + 1) + bytes;
}

std::string fileOfUri(std::string_view uri) {
  if (!uri.starts_with("file:/")) return {};
  uri.remove_prefix(5);
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  std::error_code error;
  return std::filesystem::weakly_canonical(path, error);
}

std::string uriOfFile(const std::string& file) { return "file://" + report::percentEncoded(file); }

} // namespace warplint::lsp

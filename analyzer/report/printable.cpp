#include "report/printable.h"

#include "model/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <utility>

namespace warplint::report {
namespace {

/// Calls `visit` with the bytes of each character and its code point, which is empty for a byte that is not UTF-8.
template <typename Visit> void forEachCharacter(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::string_view bytes = text.substr(0, characterLength(text));
    text.remove_prefix(bytes.size());
    char32_t code = static_cast<unsigned char>(bytes.front());
    const bool stray = bytes.size() == 1 && code >= 0x80;
    if (bytes.size() > 1) code &= 0x7fU >> bytes.size();
    for (const char byte : bytes.substr(1)) code = code << 6 | (byte & 0x3f);
    visit(bytes, stray ? std::nullopt : std::optional(code));
  }
}

bool within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [code](const auto& range) { return range.first <= code && code <= range.second; });
}

/// Controls, line separators, and the marks that reorder text.
bool steers(char32_t code) {
  return within(code, {{0, 0x1f}, {0x7f, 0x9f}, {0x61c, 0x61c}, {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069}});
}

bool combines(char32_t code) { return within(code, {{0x300, 0x36f}, {0x200b, 0x200d}, {0xfe00, 0xfe0f}}); }

bool wide(char32_t code) {
  return within(code, {{0x1100, 0x115f},
                       {0x2e80, 0xa4cf},
                       {0xac00, 0xd7a3},
                       {0xf900, 0xfaff},
                       {0xfe30, 0xfe6f},
                       {0xff00, 0xff60},
                       {0xffe0, 0xffe6},
                       {0x1f300, 0x1faff},
                       {0x20000, 0x3fffd}});
}

} // namespace

std::string printable(std::string_view text, std::string_view keep) {
  std::string result;
  forEachCharacter(text, [&](std::string_view bytes, std::optional<char32_t> code) {
    if (code && (!steers(*code) || keep.find(bytes) != std::string_view::npos))
      result += bytes;
    else if (bytes.size() == 1)
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    else
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(*code));
  });
  return result;
}

std::string validUtf8(std::string_view text) {
  std::string result;
  forEachCharacter(text,
                   [&](std::string_view bytes, std::optional<char32_t> code) { result += code ? bytes : "\uFFFD"; });
  return result;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  forEachCharacter(text, [&](std::string_view, std::optional<char32_t> code) {
    if (!code || !combines(*code)) width += code && wide(*code) ? 2 : 1;
  });
  return width;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string percentEncoded(std::string_view path) {
  std::string encoded;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || std::string_view("-._~/").find(c) != std::string_view::npos)
      encoded += c;
    else
      encoded += fmt::format("%{:02X}", byte);
  }
  return encoded;
}

} // namespace warplint::report

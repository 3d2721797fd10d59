#include "model/source_text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>

namespace warplint {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";
constexpr char32_t byteOrderMark = 0xFEFF;

unsigned byteAt(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

/// Half of a surrogate pair is encoded like any character, so that broken UTF-16 survives the round trip.
void appendUtf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (unsigned left = trailing; left-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * left)) & 0x3FU));
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  const auto unitAt = [&](std::size_t index) -> char32_t {
    return (byteAt(bytes, index + (bigEndian ? 0 : 1)) << 8U) | byteAt(bytes, index + (bigEndian ? 1 : 0));
  };
  std::string text;
  for (std::size_t index = 0; index < bytes.size(); index += 2) {
    char32_t code = unitAt(index);
    if ((code & 0xFC00U) == 0xD800 && index + 2 < bytes.size() && (unitAt(index + 2) & 0xFC00U) == 0xDC00) {
      index += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unitAt(index) & 0x3FFU);
    }
    appendUtf8(text, code);
  }
  return text;
}

std::string toUtf16(std::string_view text, bool bigEndian, bool marked) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
    bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
  };
  if (marked) put(byteOrderMark);
  while (!text.empty()) {
    const bool halfPair = text.size() >= 3 && byteAt(text, 0) == 0xED;
    const std::size_t length = halfPair ? 3 : characterLength(text);
    char32_t code = length == 1 ? byteAt(text, 0) : byteAt(text, 0) & (0x7FU >> length);
    for (std::size_t index = 1; index < length; ++index) code = (code << 6U) | (byteAt(text, index) & 0x3FU);
    if (code >= 0x10000) {
      put(0xD800 + ((code - 0x10000) >> 10U));
      code = 0xDC00 + (code & 0x3FFU);
    }
    put(code);
    text.remove_prefix(length);
  }
  return bytes;
}

/// Source code starts with ASCII, which unmarked UTF-16 shows as a zero in every other byte.
bool startsLikeUtf16(std::string_view bytes, std::size_t zeroAt) {
  return bytes.size() >= 4 && bytes[zeroAt] == 0 && bytes[zeroAt + 2] == 0 && bytes[1 - zeroAt] != 0 &&
         bytes[3 - zeroAt] != 0;
}

} // namespace

std::size_t characterLength(std::string_view text) {
  if (text.empty()) return 0;
  const unsigned lead = byteAt(text, 0);
  if (lead < 0xC2 || lead > 0xF4) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 1;
  for (std::size_t index = 1; index < length; ++index)
    if ((byteAt(text, index) & 0xC0U) != 0x80) return 1;
  const unsigned second = byteAt(text, 1);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool noCharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || noCharacter ? 1 : length;
}

std::optional<std::string> readBytes(const std::string& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) return std::nullopt;
  struct stat status{};
  bool readable = ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                  status.st_size < std::numeric_limits<std::int32_t>::max();
  std::string bytes(readable ? static_cast<std::size_t>(status.st_size) : 0, '\0');
  for (std::size_t filled = 0; readable && filled < bytes.size();) {
    const ssize_t count = ::read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count > 0)
      filled += static_cast<std::size_t>(count);
    else if (count == 0)
      bytes.resize(filled);
    else
      readable = errno == EINTR;
  }
  ::close(descriptor);
  if (!readable) return std::nullopt;
  return bytes;
}

SourceText SourceText::decode(std::string bytes) {
  SourceText source;
  const bool even = bytes.size() % 2 == 0;
  const bool little = even && (bytes.starts_with("\xFF\xFE") || startsLikeUtf16(bytes, 1));
  const bool big = even && !little && (bytes.starts_with("\xFE\xFF") || startsLikeUtf16(bytes, 0));
  if (little || big) {
    source.encoding_ = big ? Encoding::Utf16Big : Encoding::Utf16Little;
    source.marked_ = bytes[big ? 0 : 1] != 0;
    bytes = fromUtf16(std::string_view(bytes).substr(source.marked_ ? 2 : 0), big);
  } else if (bytes.starts_with(utf8Mark)) {
    source.encoding_ = Encoding::Utf8WithMark;
    bytes.erase(0, utf8Mark.size());
  }
  source.text_ = std::move(bytes);
  const std::string& text = source.text_;
  for (std::uint32_t index = 0; index < text.size(); ++index)
    if (text[index] == '\n' || (text[index] == '\r' && text[index + 1] != '\n'))
      source.lineStarts_.push_back(index + 1);
  return source;
}

std::string SourceText::encode(std::string_view text) const {
  if (encoding_ == Encoding::Bytes) return std::string(text);
  if (encoding_ == Encoding::Utf8WithMark) return std::string(utf8Mark).append(text);
  return toUtf16(text, encoding_ == Encoding::Utf16Big, marked_);
}

Position SourceText::position(std::uint32_t offset) const {
  offset = std::min(offset, static_cast<std::uint32_t>(text_.size()));
  Position result;
  result.line = static_cast<std::uint32_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
  for (std::size_t index = lineStart(result.line); index < offset; ++result.column)
    index += characterLength(std::string_view(text_).substr(index));
  return result;
}

std::uint32_t SourceText::lineCount() const { return static_cast<std::uint32_t>(lineStarts_.size()); }

std::uint32_t SourceText::lineStart(std::uint32_t line) const {
  return line > lineCount() ? static_cast<std::uint32_t>(text_.size()) : lineStarts_[std::max(line, 1U) - 1];
}

std::string_view SourceText::line(std::uint32_t line) const {
  const std::string_view rest = std::string_view(text_).substr(lineStart(line));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string_view SourceText::lineEnd(std::uint32_t offset) const {
  std::size_t end = text_.find_first_of("\r\n", offset);
  if (end == std::string::npos) end = text_.find_last_of("\r\n");
  if (end == std::string::npos) return "\n";
  if (text_[end] == '\r') return text_[end + 1] == '\n' ? "\r\n" : "\r";
  return end > 0 && text_[end - 1] == '\r' ? "\r\n" : "\n";
}

const SourceText* Sources::find(const std::string& file) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, added] = read_.try_emplace(file);
  if (added) {
    const auto replaced = overlay_.find(file);
    if (auto bytes = replaced != overlay_.end() ? replaced->second : readBytes(file))
      entry->second = std::make_unique<SourceText>(SourceText::decode(std::move(*bytes)));
  }
  return entry->second.get();
}

} // namespace warplint

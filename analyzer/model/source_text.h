// The one place where a file's bytes become text, and text becomes bytes again.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint {

/// Both start at 1. A column counts characters; a byte that is not UTF-8 counts as one.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

class SourceText {
public:
  enum class Encoding : std::uint8_t { Bytes, Utf8WithMark, Utf16Little, Utf16Big };

  /// Drops a byte order mark and turns UTF-16 into UTF-8. Every other byte is kept, line ends included.
  static SourceText decode(std::string bytes);
  /// The bytes of `text` in this file's encoding: encode(text()) gives the file back exactly.
  [[nodiscard]] std::string encode(std::string_view text) const;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  /// An offset past the end stands for the end. LF, CRLF and a lone CR each end a line.
  [[nodiscard]] Position position(std::uint32_t offset) const;
  /// One more than there are line ends: a text that ends in one has an empty last line.
  [[nodiscard]] std::uint32_t lineCount() const;
  /// The end of the text for a line past the last.
  [[nodiscard]] std::uint32_t lineStart(std::uint32_t line) const;
  /// Without its line end.
  [[nodiscard]] std::string_view line(std::uint32_t line) const;
  /// The line end in use at `offset`.
  [[nodiscard]] std::string_view lineEnd(std::uint32_t offset) const;

private:
  std::string text_;
  Encoding encoding_ = Encoding::Bytes;
  bool marked_ = false; ///< UTF-16 also comes without a byte order mark.
  std::vector<std::uint32_t> lineStarts_{0};
};

/// The length of the UTF-8 character that `text` starts with; 1 for a byte that starts none, 0 for no text.
std::size_t characterLength(std::string_view text);

/// Empty unless `file` is a readable regular file of less than 2 GB. Never blocks on a pipe or a device.
std::optional<std::string> readBytes(const std::string& file);

/// Texts that stand in for files on disk: unsaved buffers, fixes on trial, an earlier revision. Keyed like Location.
using Overlay = std::map<std::string, std::string>;

/// The texts that one run sees. Each file is read once, so offsets stay valid if it changes meanwhile. Thread-safe.
class Sources {
public:
  explicit Sources(Overlay overlay = {}) : overlay_(std::move(overlay)) {}

  /// Null if the file cannot be read.
  [[nodiscard]] const SourceText* find(const std::string& file) const;
  [[nodiscard]] const Overlay& overlay() const { return overlay_; }

private:
  Overlay overlay_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<SourceText>> read_;
};

} // namespace warplint

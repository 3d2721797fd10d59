// CUDA that is no file of its own: a block in Markdown, a notebook's cell, a Python string, a pasted fragment.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::snippets {

struct Snippet {
  std::string name; ///< The file that it is saved as, if the document says so.
  std::string text;
  std::vector<std::uint32_t> origins;                       ///< For each byte, where the document has it.
  bool elided = false;                                      ///< Dots stand for code that is not shown.
  std::vector<std::pair<std::size_t, std::size_t>> wrapped; ///< The functions that completed() added.

  static Snippet of(std::string_view document);
  void append(const Snippet& other, std::size_t begin = 0, std::size_t end = std::string::npos);
  /// Text that stands for what is at `origin`, or for nothing.
  void insert(std::string_view made, std::uint32_t origin);
  /// The range of the document that the bytes from `begin` to `end` come from.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> originOf(std::size_t begin, std::size_t end) const;
  [[nodiscard]] bool isWrapped(std::size_t offset) const;
};

using Snippets = std::vector<Snippet>;

/// By the file's ending. Throws Error if a notebook is not valid.
Snippets snippetsOf(std::string_view file, std::string_view text);

Snippets inMarkdown(const Snippet& document);
Snippets inNotebook(const Snippet& document);
/// Its strings count only if it names load_inline, unless the caller knows better.
Snippets inPython(const Snippet& document, bool always = false);

/// With a function around the statements that launch outside any, and with a call for each `...`.
Snippet completed(const Snippet& fragment);

/// Whether the text seems to hold a launch or a kernel.
bool looksLikeCuda(std::string_view text);
/// Appends what the backslash at `at` stands for, in Python as in JSON, and gives the offset behind it.
std::size_t unescape(const Snippet& source, std::size_t at, Snippet& target);

} // namespace warplint::snippets

// A file as tokens, with comments gone and directives kept, so that edits land between statements and nowhere else.
#pragma once

#include "lex/lexer.h"
#include "model/location.h"
#include "model/source_text.h"

#include <optional>
#include <string_view>
#include <vector>

namespace warplint::checks {

class ScannedFile {
public:
  using Token = lex::Token;

  ScannedFile(std::string path, const SourceText& source);

  const std::string path;
  const SourceText& source;
  std::vector<Token> tokens;

  /// Empty outside the file.
  [[nodiscard]] std::string_view text(std::size_t token) const;
  [[nodiscard]] std::string_view text(const Location& range) const;
  [[nodiscard]] bool isName(std::size_t token) const;
  /// The first token that begins at or after `offset`.
  [[nodiscard]] std::size_t tokenAt(std::uint32_t offset) const;
  [[nodiscard]] std::optional<std::size_t> partnerOfParenthesis(std::size_t token) const;
  [[nodiscard]] std::uint32_t lineStart(std::uint32_t offset) const;
  /// Before its line break.
  [[nodiscard]] std::uint32_t lineStop(std::uint32_t offset) const;
  [[nodiscard]] std::string_view indentation(std::uint32_t offset) const;
  [[nodiscard]] bool startsLine(std::uint32_t offset) const {
    return lineStart(offset) + indentation(offset).size() == offset;
  }
  [[nodiscard]] std::string newline(std::uint32_t offset) const { return std::string(source.lineEnd(offset)); }
  [[nodiscard]] Location at(std::uint32_t offset) const { return {path, offset, offset}; }
  /// What the file indents by.
  [[nodiscard]] std::string indentStep() const;
  /// Whether the braces of its statements stand on lines of their own.
  [[nodiscard]] bool bracesOnOwnLine() const;

private:
  mutable std::optional<bool> bracesOnOwnLine_;
};

} // namespace warplint::checks

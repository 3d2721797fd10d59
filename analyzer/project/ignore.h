// Patterns in the syntax of .gitignore.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::project {

class IgnoreList {
public:
  /// Patterns with a slash are relative to the folder `base`.
  explicit IgnoreList(std::string base, const std::vector<std::string>& patterns = {});
  /// A file that cannot be read holds no patterns.
  static IgnoreList read(std::string base, const std::string& file);

  /// What the last pattern that matches `path` itself says: ignore it, or take it back.
  [[nodiscard]] std::optional<bool> verdict(std::string_view path, bool isFolder) const;
  /// Whether the file, or a folder above it, is ignored.
  [[nodiscard]] bool covers(std::string_view file) const;

private:
  struct Pattern {
    std::string glob;
    bool negated = false;
    bool anchored = false;
    bool foldersOnly = false;
  };
  void add(std::string_view line);

  std::string base_;
  std::vector<Pattern> patterns_;
};

} // namespace warplint::project

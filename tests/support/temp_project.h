// A project on disk for the length of one test.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace warplint::test {

/// A fresh folder, removed with the object. It holds no .git until the test makes one.
class TempProject {
public:
  TempProject();
  /// Pairs of a relative path and its bytes.
  TempProject(std::initializer_list<std::pair<std::string, std::string>> files);
  ~TempProject();
  TempProject(const TempProject&) = delete;
  TempProject& operator=(const TempProject&) = delete;

  /// Absolute, with symbolic links resolved.
  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(std::string_view relative) const;
  /// Creates the folders on the way, and returns the absolute path.
  std::string write(std::string_view relative, std::string_view bytes) const;
  /// Throws if the file is missing.
  [[nodiscard]] std::string read(std::string_view relative) const;

private:
  std::string root_;
};

/// A folder in the build tree that all tests share, so that headers are precompiled once. It serves as the
/// frontend's header cache and as a cache folder alike.
std::string sharedCache();

} // namespace warplint::test

// Results kept on disk between runs. Whatever goes wrong here costs time only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplint::engine {

class Cache {
public:
  /// Holds nothing and keeps nothing.
  Cache() = default;
  /// `folder` is empty for the user's cache folder.
  explicit Cache(const std::string& folder);

  [[nodiscard]] bool keeps() const { return !store_.empty(); }
  /// Keys are valid for this build of warplint alone.
  [[nodiscard]] std::optional<std::string> get(std::string_view key) const;
  void put(std::string_view key, std::string_view bytes) const;

  /// Where precompiled headers go: a temporary folder if this cache cannot keep them.
  [[nodiscard]] std::string headerFolder() const;
  /// Removes the files that were used longest ago, if there are more than `limit` bytes.
  void prune(std::uint64_t limit) const;

private:
  [[nodiscard]] std::string pathOf(std::string_view key) const;
  [[nodiscard]] bool prepare(const std::string& subfolder) const;

  std::string store_;
};

} // namespace warplint::engine

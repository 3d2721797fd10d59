// Just enough JSON for plans, reports and recordings: the verifier must build with no library but fmt.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::verify {

class Json {
public:
  Json() = default;
  Json(std::string value) : kind_(Kind::String), text_(std::move(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  template <std::same_as<bool> Flag> Json(Flag value) : kind_(Kind::Boolean), text_(value ? "true" : "false") {}
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  Json(Number value) : kind_(Kind::Number), text_(std::to_string(value)) {}

  static Json array();
  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});
  /// Throws Error with the line and column. A byte order mark is skipped, and UTF-16 with one is read too.
  static Json parse(std::string_view source);

  void push(Json item);
  void set(std::string_view key, Json value);
  /// Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string dump() const;

  // Each of these throws an Error that names the key, if the value is missing or of another type.
  [[nodiscard]] const Json& operator[](std::string_view key) const;
  [[nodiscard]] const std::vector<Json>& items() const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] std::uint64_t number() const;
  [[nodiscard]] bool boolean() const;

  /// Whether the member is there, and not null.
  [[nodiscard]] bool has(std::string_view key) const;

private:
  enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };
  class Parser;

  void expect(bool condition, std::string_view what) const;
  void write(std::string& out, std::size_t depth) const;

  Kind kind_ = Kind::Null;
  std::string key_; ///< Under which its object holds it.
  std::string text_;
  std::vector<Json> children_;
  unsigned line_ = 0;
};

} // namespace warplint::verify

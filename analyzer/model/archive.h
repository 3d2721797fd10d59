// Turns plain data into bytes and back, for worker pipes and the cache. A struct takes part by listing its fields().
// The bytes are valid only for the build that wrote them.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace warplint::archive {

template <typename T>
concept Record = requires(T& value) { value.fields(); };

/// Copied as bytes, whole vectors at once.
template <typename T>
concept Flat = !Record<T> && std::is_trivially_copyable_v<T> && std::has_unique_object_representations_v<T>;

class Writer {
public:
  template <Flat T> void put(const T& value) { raw(&value, sizeof value); }
  template <Record T> void put(const T& value) {
    // fields() serves reading too, so it cannot be const.
    std::apply([this](const auto&... field) { (this->put(field), ...); }, const_cast<T&>(value).fields());
  }
  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }
  template <typename T> void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename T> void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    if constexpr (Flat<T>)
      raw(items.data(), items.size() * sizeof(T));
    else
      for (const T& item : items) put(item);
  }
  template <typename T, std::size_t N>
    requires(!Flat<std::array<T, N>>)
  void put(const std::array<T, N>& items) {
    for (const T& item : items) put(item);
  }
  template <typename T> void put(const std::set<T>& items) { put(std::vector<T>(items.begin(), items.end())); }

  std::string take() { return std::move(bytes_); }

private:
  void raw(const void* data, std::size_t size) {
    if (size != 0) bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

class Reader {
public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <Flat T> void get(T& value) { raw(&value, sizeof value); }
  template <Record T> void get(T& value) {
    std::apply([this](auto&... field) { (this->get(field), ...); }, value.fields());
  }
  void get(std::string& text) {
    text.resize(count());
    raw(text.data(), text.size());
  }
  template <typename T> void get(std::optional<T>& value) {
    std::uint8_t present = 0;
    get(present);
    if (present != 0) get(value.emplace());
  }
  template <typename T> void get(std::vector<T>& items) {
    items.resize(count());
    if constexpr (Flat<T>)
      raw(items.data(), items.size() * sizeof(T));
    else
      for (T& item : items) get(item);
  }
  template <typename T, std::size_t N>
    requires(!Flat<std::array<T, N>>)
  void get(std::array<T, N>& items) {
    for (T& item : items) get(item);
  }
  template <typename T> void get(std::set<T>& items) {
    std::vector<T> list;
    get(list);
    items = {list.begin(), list.end()};
  }

  [[nodiscard]] bool complete() const { return !failed_ && rest_.empty(); }

private:
  std::uint32_t count() {
    std::uint32_t size = 0;
    get(size);
    failed_ |= size > rest_.size();
    return failed_ ? 0 : size;
  }
  void raw(void* data, std::size_t size) {
    failed_ |= size > rest_.size();
    if (failed_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool failed_ = false;
};

/// Hands `change` every Part that the value holds, however deep.
template <typename Part, typename T, typename Change> void changeEach(T& value, const Change& change) {
  if constexpr (std::is_same_v<T, Part>) {
    change(value);
  } else if constexpr (Record<T>) {
    std::apply([&](auto&... field) { (changeEach<Part>(field, change), ...); }, value.fields());
  } else if constexpr (requires { value.has_value(); }) {
    if (value) changeEach<Part>(*value, change);
  } else if constexpr (requires { typename T::key_type; }) {
    std::vector<typename T::key_type> items(value.begin(), value.end());
    changeEach<Part>(items, change);
    value = {items.begin(), items.end()};
  } else if constexpr (!Flat<T> && !std::is_same_v<T, std::string>) {
    for (auto& item : value) changeEach<Part>(item, change);
  }
}

template <typename T> std::string write(const T& value) {
  Writer writer;
  writer.put(value);
  return writer.take();
}

/// Empty if the bytes are cut short or run over. It does not detect changed bytes: stored data needs a checksum.
template <typename T> std::optional<T> read(std::string_view bytes) {
  Reader reader(bytes);
  T value{};
  reader.get(value);
  if (!reader.complete()) return std::nullopt;
  return value;
}

} // namespace warplint::archive

#include "base/json.h"

#include "base/text.h"

#include <algorithm>

namespace warplint::verify {
namespace {

void appendUtf8(std::string& out, std::uint32_t code) {
  const unsigned extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(extra == 0 ? code : (0xff80U >> extra) | (code >> (6 * extra)));
  for (unsigned i = extra; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

bool startsPair(std::uint32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
std::uint32_t paired(std::uint32_t high, std::uint32_t low) {
  return 0x10000 + ((high & 0x3ffU) << 10U) + (low & 0x3ffU);
}

std::string decode(std::string_view source) {
  const bool little = source.starts_with("\xff\xfe");
  if (!little && !source.starts_with("\xfe\xff"))
    return std::string(source.substr(source.starts_with("\xef\xbb\xbf") ? 3 : 0));
  const auto unit = [&](std::size_t at) {
    const auto byte = [&](std::size_t i) { return i < source.size() ? static_cast<unsigned char>(source[i]) : 0U; };
    return little ? byte(at) | (byte(at + 1) << 8U) : (byte(at) << 8U) | byte(at + 1);
  };
  std::string out;
  for (std::size_t at = 2; at < source.size(); at += startsPair(unit(at)) ? 4 : 2)
    appendUtf8(out, startsPair(unit(at)) ? paired(unit(at), unit(at + 2)) : unit(at));
  return out;
}

void writeString(std::string& out, std::string_view raw) {
  out += '"';
  while (!raw.empty()) {
    const std::size_t length = utf8Length(raw);
    const auto byte = static_cast<unsigned char>(raw[0]);
    if (length == 0)
      out += "\\ufffd";
    else if (byte == '\n')
      out += "\\n";
    else if (byte < 0x20 || byte == 0x7f)
      out += text("\\u{:04x}", byte);
    else
      out.append(byte == '"' || byte == '\\' ? "\\" : "").append(raw.substr(0, length));
    raw.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

} // namespace

class Json::Parser {
public:
  explicit Parser(std::string source) : source_(std::move(source)) {}

  Json document() {
    Json result = value(0);
    skipSpace();
    if (at_ < source_.size()) fail("the end of the file");
    return result;
  }

private:
  static constexpr unsigned maxDepth = 64;

  [[noreturn]] void fail(std::string_view expected) const {
    throw Error(text("line {}, column {}: expected {}", line_, at_ - lineStart_ + 1, expected));
  }

  void skipSpace() {
    for (; at_ < source_.size() && contains(" \t\r\n", {&source_[at_], 1}); ++at_)
      if (source_[at_] == '\n') ++line_, lineStart_ = at_ + 1;
  }

  bool take(std::string_view token) {
    skipSpace();
    const bool found = source_.compare(at_, token.size(), token) == 0;
    if (found) at_ += token.size();
    return found;
  }

  std::uint32_t codeUnit() {
    if (source_.find_first_not_of("0123456789abcdefABCDEF", at_) < at_ + 4 || at_ + 4 > source_.size())
      fail("four hexadecimal digits");
    at_ += 4;
    return static_cast<std::uint32_t>(toNumber(source_.substr(at_ - 4, 4), 16));
  }

  void escape(std::string& out) {
    const std::size_t which = std::string_view("\"\\/bfnrtu").find(source_[at_]);
    if (which == std::string_view::npos) fail("an escape such as \\n");
    if (source_[at_++] != 'u') {
      out += std::string_view("\"\\/\b\f\n\r\t")[which];
      return;
    }
    const std::uint32_t unit = codeUnit();
    appendUtf8(out, startsPair(unit) && take("\\u") ? paired(unit, codeUnit()) : unit);
  }

  std::string string() {
    if (!take("\"")) fail("a string");
    std::string out;
    while (at_ < source_.size() && source_[at_] != '\n') {
      const char next = source_[at_++];
      if (next == '"') return out;
      if (next == '\\')
        escape(out);
      else
        out += next;
    }
    fail("a closing quote");
  }

  void children(Json& parent, std::string_view closing, unsigned depth) {
    if (take(closing)) return;
    do {
      const std::string key = parent.kind_ == Kind::Object ? string() : "";
      if (parent.kind_ == Kind::Object && !take(":")) fail("':'");
      parent.set(key, value(depth + 1));
    } while (take(","));
    if (!take(closing)) fail(text("',' or '{}'", closing));
  }

  Json value(unsigned depth) {
    if (depth > maxDepth) fail("less nesting");
    skipSpace();
    const unsigned line = line_;
    Json result;
    if (take("{")) {
      children(result = object(), "}", depth);
    } else if (take("[")) {
      children(result = array(), "]", depth);
    } else if (source_[at_] == '"') {
      result = string();
    } else if (const bool yes = take("true"); yes || take("false")) {
      result = yes;
    } else if (!take("null")) {
      const std::size_t end = std::min(source_.find_first_not_of("+-.0123456789eE", at_), source_.size());
      if (end == at_) fail("a value");
      result.kind_ = Kind::Number;
      result.text_ = source_.substr(at_, end - at_);
      at_ = end;
    }
    result.line_ = line;
    return result;
  }

  std::string source_;
  std::size_t at_ = 0;
  std::size_t lineStart_ = 0;
  unsigned line_ = 1;
};

Json Json::parse(std::string_view source) { return Parser(decode(source)).document(); }

Json Json::array() {
  Json result;
  result.kind_ = Kind::Array;
  return result;
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json result;
  result.kind_ = Kind::Object;
  for (const auto& [key, value] : members) result.set(key, value);
  return result;
}

void Json::push(Json item) { children_.push_back(std::move(item)); }

void Json::set(std::string_view key, Json value) {
  value.key_ = key;
  push(std::move(value));
}

void Json::expect(bool condition, std::string_view what) const {
  if (!condition) throw Error(text("line {}: {} must be {}", line_, key_.empty() ? "this" : quotation(key_), what));
}

bool Json::has(std::string_view key) const {
  return std::ranges::any_of(children_,
                             [&](const Json& child) { return child.key_ == key && child.kind_ != Kind::Null; });
}

const Json& Json::operator[](std::string_view key) const {
  expect(kind_ == Kind::Object, "an object");
  const auto found = std::ranges::find(children_, key, &Json::key_);
  if (found == children_.end()) throw Error(text("line {}: the object lacks \"{}\"", line_, key));
  return *found;
}

const std::vector<Json>& Json::items() const {
  expect(kind_ == Kind::Array, "a list");
  return children_;
}

const std::string& Json::string() const {
  expect(kind_ == Kind::String, "a string");
  return text_;
}

std::uint64_t Json::number() const {
  expect(kind_ == Kind::Number && std::to_string(toNumber(text_)) == text_, "a whole number, 0 or more");
  return toNumber(text_);
}

bool Json::boolean() const {
  expect(kind_ == Kind::Boolean, "true or false");
  return text_ == "true";
}

void Json::write(std::string& out, std::size_t depth) const {
  if (kind_ == Kind::String) return writeString(out, text_);
  if (kind_ != Kind::Array && kind_ != Kind::Object) {
    out += kind_ == Kind::Null ? "null" : text_;
    return;
  }
  out += kind_ == Kind::Array ? '[' : '{';
  for (const Json& child : children_) {
    out.append(&child == children_.data() ? "\n" : ",\n").append(depth + 2, ' ');
    if (kind_ == Kind::Object) {
      writeString(out, child.key_);
      out += ": ";
    }
    child.write(out, depth + 2);
  }
  if (!children_.empty()) out.append("\n").append(depth, ' ');
  out += kind_ == Kind::Array ? ']' : '}';
}

std::string Json::dump() const {
  std::string out;
  write(out, 0);
  return out + "\n";
}

} // namespace warplint::verify

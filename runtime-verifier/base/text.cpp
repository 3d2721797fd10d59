#ifndef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY
#endif
#include "base/text.h"

#include <fmt/format.h>

#include <charconv>

namespace warplint::verify {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::vector<std::string_view> split(std::string_view whole, char separator) {
  std::vector<std::string_view> parts;
  while (!whole.empty()) {
    parts.push_back(whole.substr(0, whole.find(separator)));
    whole.remove_prefix(std::min(whole.size(), parts.back().size() + 1));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) joined.append(&part == parts.data() ? "" : separator).append(part);
  return joined;
}

std::string replaceAll(std::string whole, std::string_view from, std::string_view to) {
  std::size_t at = whole.find(from);
  if (at == std::string::npos) return whole;
  std::string result;
  std::size_t done = 0;
  for (; at != std::string::npos; at = whole.find(from, done)) {
    result.append(whole, done, at - done).append(to);
    done = at + from.size();
  }
  return result.append(whole, done);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return text("{} {}", count, count == 1 ? one : many);
}

std::string excerpt(std::string_view whole) {
  constexpr std::size_t kept = 15;
  const std::vector<std::string_view> lines = split(whole, '\n');
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i < kept || i + kept >= lines.size())
      shown.emplace_back(lines[i].substr(0, 400));
    else if (i == kept)
      shown.push_back(text("[{} left out]", counted(lines.size() - 2 * kept, "line", "lines")));
  }
  return join(shown, "\n");
}

std::string printable(std::string_view raw) {
  std::string shown;
  while (!raw.empty()) {
    const auto byte = static_cast<unsigned char>(raw[0]);
    const std::size_t length = utf8Length(raw);
    const bool control = (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7f ||
                         (length == 2 && byte == 0xc2 && static_cast<unsigned char>(raw[1]) < 0xa0);
    const bool escaped = control || length == 0;
    shown += escaped ? text("\\x{:02x}", byte) : std::string(raw.substr(0, length));
    raw.remove_prefix(escaped ? 1 : length);
  }
  return shown;
}

std::string quotation(std::string_view raw) {
  constexpr std::size_t longest = 100;
  if (raw.ends_with('\n')) raw.remove_suffix(1);
  return text("\"{}{}\"", replaceAll(std::string(raw.substr(0, longest)), "\n", "\\n"),
              raw.size() > longest ? "..." : "");
}

std::string toHex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += text("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

std::string fromHex(std::string_view hex) {
  if (hex.size() % 2 != 0 || hex.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
    throw Error(text("{} is not hexadecimal", quotation(hex)));
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) bytes += static_cast<char>(toNumber(hex.substr(i, 2), 16));
  return bytes;
}

std::uint64_t toNumber(std::string_view digits, int base) {
  std::uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return value;
}

std::size_t utf8Length(std::string_view bytes) {
  const auto at = [&](std::size_t i) { return i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U; };
  const unsigned lead = at(0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (std::size_t i = 1; i < length; ++i)
    if ((at(i) & 0xc0U) != 0x80) return 0;
  const bool overlong = (lead == 0xe0 && at(1) < 0xa0) || (lead == 0xf0 && at(1) < 0x90);
  const bool noCharacter = (lead == 0xed && at(1) >= 0xa0) || (lead == 0xf4 && at(1) >= 0x90);
  return overlong || noCharacter ? 0 : length;
}

} // namespace warplint::verify

#include "trace/printf_text.h"

#include "base/text.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <span>

namespace warplint::verify {
namespace {

struct Value {
  char type = '?'; ///< i and u have 32 bits, I and U 64; f, p and s are a double, a pointer and a string.
  std::uint64_t bits = 0;
  std::string text;

  [[nodiscard]] bool isNarrow() const { return type == 'i' || type == 'u'; }
  [[nodiscard]] bool isInteger() const { return isNarrow() || type == 'I' || type == 'U'; }
};

template <typename T> std::string hostPrints(const std::string& format, T value) {
  std::string printed(std::max(0, std::snprintf(nullptr, 0, format.c_str(), value)), '\0');
  (void)std::snprintf(printed.data(), printed.size() + 1, format.c_str(), value);
  return printed;
}

/// The value's own width decides, not the format's: `%d` of a 64-bit value is meant to show all of it.
std::string printInteger(const std::string& start, std::string_view size, char conversion, const Value& value) {
  if (size == "h" || size == "hh")
    return hostPrints(text("{}{}{}", start, size, conversion), static_cast<int>(value.bits));
  if (value.isNarrow() && size.empty()) return hostPrints(start + conversion, static_cast<int>(value.bits));
  return hostPrints(start + "ll" + conversion, static_cast<unsigned long long>(value.bits));
}

std::optional<std::string> printValue(const std::string& start, std::string_view size, char conversion,
                                      const Value& value) {
  const std::string_view letter(&conversion, 1);
  if (contains("diuoxX", letter) && (value.isInteger() || value.type == 'p'))
    return printInteger(start, size, conversion, value);
  if (contains("fFeEgGaA", letter) && value.type == 'f')
    return hostPrints(start + conversion, std::bit_cast<double>(value.bits));
  if (conversion == 'c' && value.isInteger()) return hostPrints(start + conversion, static_cast<int>(value.bits));
  if (conversion == 's' && value.type == 's') return hostPrints(start + conversion, value.text.c_str());
  if (conversion == 'p' && (value.type == 'p' || value.type == 's'))
    return hostPrints(start + conversion, std::bit_cast<void*>(value.bits));
  return std::nullopt;
}

std::string_view takeAll(std::string_view& rest, std::string_view characters) {
  const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
  rest.remove_prefix(taken.size());
  return taken;
}

std::optional<std::string> hostText(std::string_view format, const std::vector<Value>& values) {
  std::string printed;
  std::size_t next = 0;
  const auto take = [&] { return next < values.size() ? values[next++] : Value(); };
  while (!format.empty()) {
    const bool literal = format[0] != '%' || format.starts_with("%%");
    if (literal) printed += format[0];
    format.remove_prefix(format.starts_with("%%") ? 2 : 1);
    if (literal) continue;

    std::string start = "%";
    for (const char c : takeAll(format, "-+ #0123456789.*$'")) {
      if (c == '$') {
        next = toNumber(start.substr(1)) - 1;
        start = "%";
      } else if (c == '*') {
        const Value width = take();
        if (!width.isNarrow() || std::abs(static_cast<long>(static_cast<int>(width.bits))) > 4096) return std::nullopt;
        start += std::to_string(static_cast<int>(width.bits));
      } else {
        start += c;
      }
    }
    const std::string_view size = takeAll(format, "hlLzjtq");
    const std::optional<std::string> part = format.empty() ? std::nullopt : printValue(start, size, format[0], take());
    if (!part) return std::nullopt;
    printed += *part;
    format.remove_prefix(1);
  }
  return printed;
}

/// None if the program printed these control characters itself.
std::optional<PrintfCall> readCall(std::string_view record) {
  const std::size_t textStart = record.find('\3');
  const std::vector<std::string_view> fields = split(record.substr(0, textStart), '\2');
  if (textStart == std::string_view::npos || fields.size() < 2) return std::nullopt;
  try {
    std::vector<Value> values;
    for (const std::string_view field : std::span(fields).subspan(std::min<std::size_t>(3, fields.size()))) {
      if (field.size() < 17) return std::nullopt;
      values.push_back({field[0], toNumber(field.substr(1, 16), 16), fromHex(field.substr(17))});
    }
    return PrintfCall{fromHex(fields[1]), static_cast<unsigned>(toNumber(fields[0], 16)),
                      std::string(record.substr(textStart + 1)),
                      hostText(fields.size() > 2 ? fromHex(fields[2]) : "", values)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

} // namespace

ProbedOutput readProbedOutput(std::string_view output) {
  ProbedOutput probed;
  while (!output.empty()) {
    const std::size_t end = output.find('\4');
    const std::size_t begin = output.rfind('\1', end);
    if (end == std::string_view::npos) break;
    std::optional<PrintfCall> call;
    if (begin != std::string_view::npos) call = readCall(output.substr(begin + 1, end - begin - 1));
    probed.ideal += output.substr(0, call ? begin : end + 1);
    if (call) {
      probed.ideal += call->host.value_or(call->device);
      probed.calls.push_back(std::move(*call));
    }
    output.remove_prefix(end + 1);
  }
  probed.ideal += output;
  return probed;
}

} // namespace warplint::verify

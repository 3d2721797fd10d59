#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::verify {

/// The verifier cannot do its job. The message names the cause and the place, and ends the run with exit status 2.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format. One file compiles fmt's code, so the program can be copied to a machine that lacks the library.
template <typename... Arguments> std::string text(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return formatArguments(pattern, fmt::make_format_args(arguments...));
}

inline bool contains(std::string_view whole, std::string_view part) {
  return whole.find(part) != std::string_view::npos;
}

/// A separator at the very end starts no further part.
std::vector<std::string_view> split(std::string_view whole, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replaceAll(std::string whole, std::string_view from, std::string_view to);
/// "1 launch", "2 launches".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);
/// The first and last lines of a long text.
std::string excerpt(std::string_view whole);
/// Control characters become escapes, so that a program's output cannot steer the terminal.
std::string printable(std::string_view raw);
/// In quotes, on one line, and cut short if long.
std::string quotation(std::string_view raw);

std::string toHex(std::string_view bytes);
/// Throws Error if `hex` is not pairs of digits.
std::string fromHex(std::string_view hex);
/// 0 if `digits` is no number.
std::uint64_t toNumber(std::string_view digits, int base = 10);
/// The length of the UTF-8 character that starts `bytes`, or 0 if there is none.
std::size_t utf8Length(std::string_view bytes);

} // namespace warplint::verify

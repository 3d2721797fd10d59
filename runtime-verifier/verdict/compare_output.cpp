#include "base/text.h"
#include "verdict/compare.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

struct Number {
  std::string text;
  double value = 0;

  [[nodiscard]] bool isLongHex() const { return text.starts_with("0x") && text.size() >= 11; }
  [[nodiscard]] bool isAddress() const {
    return text.size() == 14 && (text.starts_with("0x7") || text.starts_with("0x5"));
  }
  [[nodiscard]] bool isFraction() const {
    return !text.starts_with("0x") && text.find_first_of(".eE") != std::string::npos;
  }
  bool operator<(const Number& other) const { return std::tie(value, text) < std::tie(other.value, other.text); }
};

struct Line {
  std::string_view text;
  std::vector<Number> numbers; ///< Without the timings.
};

/// Lines by their text apart from numbers, each group in the order of its numbers.
using Shapes = std::map<std::string, std::vector<Line>>;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

std::string lowered(std::string_view words) {
  std::string lower(words);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool mentions(std::string_view words, std::initializer_list<std::string_view> parts) {
  const std::string lower = lowered(words);
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(lower, part); });
}

/// By the words before the number, or the unit after it.
bool isTiming(std::string_view label, const Number& number, std::string_view rest) {
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t([")));
  const std::string unit = lowered(rest.substr(0, rest.find_first_of(" \t\r,;:.)]=")));
  const std::string_view times = " s ms us µs ns sec secs msec msecs usec second seconds milliseconds microseconds "
                                 "nanoseconds cycles clocks ticks fps gflop gflops tflops ";
  if (!unit.empty() && contains(times, " " + unit + " ") && !(unit == "s" && contains(rest.substr(0, 3), "=")))
    return true;
  if (unit.ends_with("/s") || unit.ends_with("/sec") || unit.ends_with("/second")) return true;
  return number.isFraction() && mentions(label, {"time", "elapsed", "took", "duration", "latency", "bandwidth",
                                                 "throughput", "speed", "per second", "flop", "(ms)", "/s)"});
}

/// The length of the number that starts `rest`, or 0.
std::size_t numberLength(std::string_view rest) {
  const auto skip = [&](std::size_t from, std::string_view set) {
    return std::min(rest.size(), rest.find_first_not_of(set, from));
  };
  if (rest.starts_with("0x")) return skip(2, "0123456789abcdefABCDEF");
  const auto digitAt = [&](std::size_t at) { return at < rest.size() && isDigit(rest[at]); };
  std::size_t end = rest.starts_with('-') ? 1 : 0;
  if (!digitAt(end)) return 0;
  end = skip(end, "0123456789");
  if (rest.substr(end).starts_with('.') && digitAt(end + 1)) end = skip(end + 1, "0123456789");
  if (end < rest.size() && (rest[end] == 'e' || rest[end] == 'E')) {
    const std::size_t exponent = std::min(skip(end + 1, "+-"), end + 2);
    if (digitAt(exponent)) end = skip(exponent, "0123456789");
  }
  return end;
}

Shapes shapesOf(std::string_view output) {
  Shapes shapes;
  for (const std::string_view whole : split(output, '\n')) {
    Line line{whole, {}};
    std::string shape;
    std::size_t labelStart = 0;
    for (std::size_t at = 0; at < whole.size();) {
      const std::size_t length = numberLength(whole.substr(at));
      if (length == 0) { // Padding follows the width of numbers.
        if (static_cast<unsigned char>(whole[at]) > ' ') shape += whole[at];
        ++at;
        continue;
      }
      Number number{std::string(whole.substr(at, length))};
      number.value = std::strtod(number.text.c_str(), nullptr);
      const bool inWord = at > 0 && isLetter(whole[at - 1]) && !number.isFraction();
      const bool timing =
          !inWord && isTiming(whole.substr(labelStart, at - labelStart), number, whole.substr(at + length));
      shape += timing ? "\1" : "\2";
      if (!timing) line.numbers.push_back(std::move(number));
      labelStart = at += length;
    }
    shapes[shape].push_back(std::move(line));
  }
  for (auto& [shape, lines] : shapes)
    std::ranges::sort(lines, [](const Line& a, const Line& b) {
      return std::lexicographical_compare(a.numbers.begin(), a.numbers.end(), b.numbers.begin(), b.numbers.end());
    });
  return shapes;
}

/// A line that `more` has more often than `fewer`.
const Line* surplus(const Shapes& more, const Shapes& fewer) {
  for (const auto& [shape, lines] : more)
    if (const auto other = fewer.find(shape); other == fewer.end() || other->second.size() < lines.size())
      return &lines.back();
  return nullptr;
}

bool sameShapes(const Shapes& a, const Shapes& b) { return surplus(a, b) == nullptr && surplus(b, a) == nullptr; }

bool isEcho(std::string_view line, std::uint64_t old, std::uint64_t now, const Echoes& echoes) {
  if (old == now) return false;
  if (echoes.sizes.contains({old, now}) && mentions(line, {"thread", "block", "grid"})) return true;
  return std::ranges::any_of(echoes.lines, [&](const auto& file) {
    return follow(file.second, old).after.holds(now) &&
           (mentions(line, {"line"}) || contains(line, fs::path(file.first).filename().string()));
  });
}

Comparison compareNumber(const std::vector<const Line*>& references, const Line& line, std::size_t index,
                         const Echoes& echoes) {
  const Number& first = references[0]->numbers[index];
  const Number& number = line.numbers[index];
  double low = first.value;
  double high = first.value;
  bool varies = false;
  for (const Line* reference : references) {
    low = std::min(low, reference->numbers[index].value);
    high = std::max(high, reference->numbers[index].value);
    varies = varies || reference->numbers[index].text != first.text;
  }
  if (!varies && number.text == first.text) return {};
  if (varies ? first.isLongHex() && number.isLongHex() : first.isAddress() && number.isAddress())
    return {Result::Same, "but for addresses"};
  if (!varies && !first.isFraction() && isEcho(line.text, toNumber(first.text), toNumber(number.text), echoes))
    return {Result::Same, "but for the launch sizes or line numbers that it prints"};

  const std::string change = text("{} became {}", quotation(references[0]->text), quotation(line.text));
  if (!first.isFraction() || !number.isFraction()) {
    if (varies) return {Result::Varies, text("{} varies from run to run", quotation(references[0]->text))};
    return {Result::Different, change};
  }
  const double distance = std::max({low - number.value, number.value - high, 0.0});
  const Result result = judgeDeviation(distance, high - low, std::max(std::abs(low), std::abs(high)));
  if (result == Result::Same) return {result, "within the original's own spread"};
  if (varies)
    return {std::min(result, Result::Unclear),
            text("{}, and it varies from run to run", change)}; // Perhaps a bare timing.
  return {result, result == Result::Unclear ? change + ", which may be rounding" : change};
}

} // namespace

Result judgeDeviation(double distance, double spread, double scale) {
  constexpr double rounding = 1e-3; // What another order of a million float additions can amount to.
  if (spread > 10 * rounding * scale) return Result::Varies;
  if (spread > 0 && distance <= spread) return Result::Same;
  if (distance > rounding * scale && distance > 100 * spread) return Result::Different;
  return spread > 0 ? Result::Varies : Result::Unclear;
}

Comparison compareOutput(const std::vector<std::string>& references, const std::string& output, const Echoes& echoes) {
  if (std::ranges::all_of(references, [&](const std::string& reference) { return reference == output; })) return {};
  std::vector<Shapes> old;
  old.reserve(references.size());
  for (const std::string& reference : references) old.push_back(shapesOf(reference));
  const Shapes now = shapesOf(output);

  if (!std::ranges::all_of(old, [&](const Shapes& shapes) { return sameShapes(shapes, old[0]); }))
    return {Result::Varies, "the original prints other lines from run to run"};
  const Line* lost = surplus(old[0], now);
  const Line* gained = surplus(now, old[0]);
  if (lost != nullptr && gained != nullptr)
    return {Result::Different, text("{} became {}", quotation(lost->text), quotation(gained->text))};
  if (lost != nullptr) return {Result::Different, text("{} is gone", quotation(lost->text))};
  if (gained != nullptr) return {Result::Different, text("{} is new", quotation(gained->text))};

  Comparison comparison;
  for (const auto& [shape, lines] : now) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      std::vector<const Line*> counterparts;
      counterparts.reserve(old.size());
      for (const Shapes& shapes : old) counterparts.push_back(&shapes.at(shape)[i]);
      for (std::size_t index = 0; index < lines[i].numbers.size() && !comparison.different(); ++index)
        comparison.add(compareNumber(counterparts, lines[i], index, echoes));
    }
  }
  comparison.add({Result::Same, "but for timings or the order of lines"});
  return comparison;
}

} // namespace warplint::verify

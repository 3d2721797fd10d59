// Findings as a compiler prints them: the place, the source line with a caret, then notes.
#include "report/formats.h"
#include "report/printable.h"
#include "report/style.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace warplint::report {
namespace {

constexpr std::uint32_t kWarpSize = 32;
constexpr std::size_t kMostUnfolded = 10;
constexpr std::size_t kExamples = 3;
constexpr std::uint32_t kMaxExcerptLines = 4;
constexpr std::size_t kMaxLeadBytes = 80; // Generated code has lines of megabytes.
constexpr std::size_t kMaxLineBytes = 200;

std::string shown(std::string_view code) {
  std::string text;
  for (const char c : printable(code, "\t")) text.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
  return text;
}

std::size_t characterStart(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return text.size();
  for (int steps = 0; steps < 3 && offset > 0 && (text[offset] & 0xc0) == 0x80; ++steps) --offset;
  return offset;
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

class Printer {
public:
  explicit Printer(const View& view) : view_(view) {}

  void headline(const Finding& finding) {
    out_ += fmt::format("{}: {}: {} {}\n", painted(kBold, view_.place(finding.location)),
                        painted(styleOf(finding.severity), name(finding.severity)),
                        painted(kBold, printable(finding.message)), painted(kFaint, "[" + finding.rule + "]"));
  }

  void whole(const Finding& finding) {
    headline(finding);
    excerpt(finding.location, styleOf(finding.severity), kMaxExcerptLines);
    lanes(finding.blockThreads);
    for (const Note& note : finding.notes) {
      if (!note.location.valid()) continue;
      out_ += fmt::format("{}: {}: {}\n", view_.place(note.location), painted(kCyan, "note"), printable(note.message));
      if (note.location != finding.location) excerpt(note.location, kCyan, 1);
    }
    for (const Note& note : finding.notes)
      if (!note.location.valid()) remark(kCyan, "note", note.message);
    if (finding.fix)
      remark(kGreen, finding.fix->applicability == Applicability::Safe ? "fix" : "unsafe fix", finding.fix->title);
    out_ += '\n';
  }

  void folded(std::span<const Finding* const> ofOneRule) {
    for (const Finding* example : ofOneRule.first(kExamples)) whole(*example);
    std::set<std::string_view> files;
    for (const Finding* other : ofOneRule.subspan(kExamples)) files.insert(other->location.file);
    const Finding& first = *ofOneRule.front();
    out_ += fmt::format("{} in {}; --show-all prints them {}\n\n",
                        painted(styleOf(first.severity),
                                fmt::format("{} more {}s", ofOneRule.size() - kExamples, name(first.severity))),
                        counted(files.size(), "file"), painted(kFaint, "[" + first.rule + "]"));
  }

  std::string take() { return std::move(out_); }

private:
  [[nodiscard]] std::string painted(Style style, std::string_view text) const {
    return paint(view_.colour, style, text);
  }

  void row(std::string_view label, std::string_view text) {
    out_ += fmt::format("{} {}\n", painted(kBlue, fmt::format("{:>5} |", label)), text);
  }

  void remark(Style style, std::string_view label, std::string_view text) {
    out_ += fmt::format("      {} {}: {}\n", painted(kBlue, "="), painted(style, label), printable(text));
  }

  void excerpt(const Location& location, Style style, std::uint32_t maxLines) {
    const SourceText* source = view_.sources.find(location.file);
    if (source == nullptr) return;
    const std::uint32_t first = source->position(location.begin).line;
    const std::uint32_t last = source->position(std::max(location.begin + 1, location.end) - 1).line;
    for (std::uint32_t number = first; number <= last && number - first < maxLines; ++number) {
      const std::string_view line = source->line(number);
      const std::size_t start = source->lineStart(number);
      const std::size_t begin = number == first ? std::min(location.begin - start, line.size()) : 0;
      const std::size_t from = begin > kMaxLeadBytes ? characterStart(line, begin - kMaxLeadBytes) : 0;
      const std::size_t to = characterStart(line, from + kMaxLineBytes);
      const std::string lead = (from > 0 ? "..." : "") + shown(line.substr(from, begin - from));
      row(std::to_string(number), lead + shown(line.substr(begin, to - begin)) + (to < line.size() ? "..." : ""));
      if (number != first) continue;
      const std::size_t end = std::clamp<std::size_t>(std::max(location.begin, location.end) - start, begin, to);
      const std::size_t width = std::max<std::size_t>(displayWidth(shown(line.substr(begin, end - begin))), 1);
      row("", std::string(displayWidth(lead), ' ') + painted(style, "^" + std::string(width - 1, '~')));
    }
  }

  /// The full warps as one row, then the partial one.
  void lanes(std::uint32_t threads) {
    const std::uint32_t full = threads / kWarpSize;
    const std::uint32_t rest = threads % kWarpSize;
    if (rest == 0) return;
    const auto draw = [&](const std::string& label, std::uint32_t used) {
      const std::uint32_t idle = kWarpSize - used;
      row("", fmt::format("{:<11} {}{} {}", label, painted(kGreen, repeated(view_.unicode ? "█" : "#", used)),
                          painted(kRed, repeated(view_.unicode ? "░" : ".", idle)),
                          idle == 0 ? "full" : fmt::format("{} used, {} idle", used, idle)));
    };
    if (full > 0) draw(full == 1 ? "warp 0" : fmt::format("warps 0-{}", full - 1), kWarpSize);
    draw(fmt::format("warp {}", full), rest);
  }

  const View& view_;
  std::string out_;
};

} // namespace

std::string formatText(const View& view) {
  Printer printer(view);
  std::map<std::pair<Severity, std::string_view>, std::vector<const Finding*>> byRule;
  for (const Finding& finding : view.report.findings) byRule[{finding.severity, finding.rule}].push_back(&finding);
  for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
    const auto isFolded = [&](std::string_view rule) {
      return !view.unfolded && byRule[{severity, rule}].size() > kMostUnfolded;
    };
    for (const auto& [key, findings] : byRule)
      if (key.first == severity && isFolded(key.second)) printer.folded(findings);
    for (const Finding& finding : view.report.findings)
      if (finding.severity == severity && !isFolded(finding.rule)) printer.whole(finding);
  }
  return formatGaps(view) + printer.take() + formatSummary(view);
}

std::string formatConcise(const View& view) {
  Printer printer(view);
  for (const Finding& finding : view.report.findings) printer.headline(finding);
  return printer.take() + formatGaps(view) + formatSummary(view);
}

} // namespace warplint::report

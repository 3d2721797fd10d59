// `warplint launches`: a table with one row a launch.
#include "report/formats.h"
#include "report/printable.h"
#include "report/style.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace warplint::report {
namespace {

constexpr std::size_t kMaxPadding = 36; // One long expression should not push every row off the screen.

using Row = std::array<std::string, 6>;

std::string cell(std::string_view text) { return text.empty() ? "?" : printable(text); }

} // namespace

std::string formatLaunchesText(const View& view) {
  std::vector<Row> rows = {{"LAUNCH", "KERNEL", "GRID", "BLOCK", "CHECKED", "WAITED"}};
  for (const LaunchSummary& launch : view.report.launches)
    rows.push_back({view.place(launch.location), cell(launch.kernel), cell(launch.grid), cell(launch.block),
                    cell(name(launch.checked)), cell(name(launch.waited))});
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows)
    for (std::size_t i = 0; i < row.size(); ++i)
      if (const std::size_t width = displayWidth(row[i]); i == 0 || width <= kMaxPadding)
        widths[i] = std::max(widths[i], width);

  std::string text;
  if (rows.size() > 1) {
    for (const Row& row : rows) {
      std::string line;
      std::size_t column = 0;
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (i > 0) line.append(column - std::min(column, displayWidth(line)) + 2, ' ');
        line += row[i];
        column += widths[i] + (i > 0 ? 2 : 0);
      }
      text += (&row == &rows.front() ? paint(view.colour, kBold, line) : line) + '\n';
    }
    text += '\n';
  }
  text += formatGaps(view);
  if (view.quiet) return text;
  const LaunchCounts counts = countLaunches(view.report);
  return text + fmt::format("{} in {}: {} analyzed, kernel read for {}, block size known for {}.\n",
                            counted(counts.seen, "launch", "launches"), counted(view.report.files.size(), "file"),
                            counts.analyzed, counts.kernelsRead, counts.blockSizeKnown);
}

} // namespace warplint::report

#include "cli/terminal.h"

#include "model/error.h"
#include "report/formats.h"
#include "report/printable.h"

#include <fmt/core.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace warplint::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool canDraw(std::FILE* stream) { return isTerminal(stream) && variable("TERM") != "dumb"; }

std::size_t terminalWidth() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

bool isTerminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool wantsColour(std::string_view when, std::FILE* stream) {
  if (when != "auto") return when == "always";
  if (!variable("NO_COLOR").empty()) return false;
  for (const char* name : {"FORCE_COLOR", "CLICOLOR_FORCE"})
    if (!variable(name).empty() && variable(name) != "0") return true;
  return canDraw(stream);
}

bool localeIsUtf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"})
    if (const std::string locale(variable(name)); !locale.empty())
      return ::strcasestr(locale.c_str(), "utf-8") != nullptr || ::strcasestr(locale.c_str(), "utf8") != nullptr;
  return false;
}

std::string readStandardInput() {
  constexpr std::size_t kMostMegabytes = 128;
  std::string bytes;
  std::vector<char> chunk(std::size_t{1} << 16U);
  while (std::feof(stdin) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stdin));
    if (std::ferror(stdin) != 0) throw Error(fmt::format("cannot read standard input: {}", std::strerror(errno)));
    if (bytes.size() > kMostMegabytes << 20U)
      throw Error(fmt::format("standard input is larger than the limit of {} MB", kMostMegabytes));
  }
  return bytes;
}

void printResults(std::string_view text) {
  const bool delivered = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  // A reader such as `head` may have seen enough.
  if (!delivered && errno != EPIPE) throw Error(fmt::format("cannot write the results: {}", std::strerror(errno)));
}

void printAside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void printTrouble(std::string_view label, std::string_view message) {
  printAside(fmt::format("warplint: {}: {}\n", label, report::printable(message)));
}

Progress::Progress(std::string workingFolder)
    : workingFolder_(std::move(workingFolder)), terminal_(canDraw(stderr)),
      next_(Clock::now() + (terminal_ ? 400ms : 15s)) {}

void Progress::update(unsigned done, unsigned total, const std::string& file) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < next_) return;
  next_ = Clock::now() + (terminal_ ? 50ms : 15s);
  if (!terminal_) {
    printAside(fmt::format("warplint: {} of {}\n", done, report::counted(total, "file")));
    return;
  }
  const std::string count = fmt::format("[{}/{}] ", done, total);
  const std::string name = report::printable(report::below(workingFolder_, file));
  // A line that wraps could not be erased.
  std::string_view tail = name;
  while (!tail.empty() && count.size() + report::displayWidth(tail) >= terminalWidth())
    tail.remove_prefix(characterLength(tail));
  printAside(fmt::format("{}{}{}", kEraseLine, count, tail));
  shown_ = true;
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  if (shown_) printAside(kEraseLine);
  shown_ = false;
}

} // namespace warplint::cli

// The standard streams: what they can show, and reading and writing them.
#pragma once

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

namespace warplint::cli {

/// `when` is the value of --color. NO_COLOR, FORCE_COLOR and CLICOLOR_FORCE count under "auto".
bool wantsColour(std::string_view when, std::FILE* stream);
bool isTerminal(std::FILE* stream);
bool localeIsUtf8();

/// Throws Error if it cannot be read, or does not end.
std::string readStandardInput();
/// Throws Error if the results cannot be delivered, as on a full disk.
void printResults(std::string_view text);
void printAside(std::string_view text);
/// "warplint: LABEL: message" on standard error.
void printTrouble(std::string_view label, std::string_view message);

/// Silent on a short run. A terminal gets one line that changes; a log gets a line now and then.
class Progress {
public:
  explicit Progress(std::string workingFolder);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(unsigned done, unsigned total, const std::string& file);
  void clear();

private:
  using Clock = std::chrono::steady_clock;

  std::string workingFolder_;
  bool terminal_;
  bool shown_ = false;
  Clock::time_point next_;
  std::mutex mutex_;
};

} // namespace warplint::cli

// Files and child processes.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warplint::verify {

namespace fs = std::filesystem;

std::optional<std::string> tryRead(const fs::path& file);
/// Both throw an Error that names the file and the cause.
std::string readFile(const fs::path& file);
void writeFile(const fs::path& file, std::string_view bytes);

/// Whether `path` is `folder` or lies below it, by their spelling alone.
bool isWithin(const fs::path& path, const fs::path& folder);
/// Empty if unset.
std::string environmentVariable(const char* name);
/// Searches `first`, then PATH. Empty if it is nowhere.
fs::path findProgram(const std::string& name, const fs::path& first = {});

struct Command {
  std::vector<std::string> words;
  fs::path folder;                                ///< Empty for our own.
  std::map<std::string, std::string> environment; ///< Added to our own.
  double timeoutSeconds = 0;                      ///< 0 for no limit.
};

struct Ending {
  int status = 0; ///< 128 + N after signal N, as in a shell.
  bool timedOut = false;
  std::string out;
  std::string err;

  [[nodiscard]] bool succeeded() const { return status == 0 && !timedOut; }
  [[nodiscard]] bool crashed() const { return status > 128 && status <= 128 + 64 && !timedOut; }
  /// "exit 0", "crash (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

/// Runs in a process group of its own, which is gone on return. Standard input is empty.
Ending execute(const Command& command);

/// Thrown by execute() after Ctrl-C and the like, so that the scratch folder is removed on the way out.
struct Interrupted {
  int signal = 0;
};
void stopOnSignals();

} // namespace warplint::verify

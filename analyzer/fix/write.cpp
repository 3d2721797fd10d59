#include "fix/write.h"

#include "model/error.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>

namespace warplint::fix {
namespace {

[[noreturn]] void fail() { throw std::system_error(errno, std::generic_category()); }

void writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) fail();
  }
  ~Descriptor() { ::close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int get() const { return number_; }

private:
  int number_;
};

/// Holds Ctrl-C back while temporary files exist.
class DeferredSignals {
public:
  DeferredSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &previous_);
  }
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

private:
  sigset_t previous_{};
};

/// Access control lists and security labels are extended attributes. One that cannot be copied is no reason to stop.
void copyAttributes(const std::string& from, int to) {
  constexpr std::size_t kLimit = 65536;
  std::string names(kLimit, '\0');
  std::string value(kLimit, '\0');
  const ssize_t length = ::listxattr(from.c_str(), names.data(), names.size());
  for (ssize_t at = 0; at < length; at = static_cast<ssize_t>(names.find('\0', at)) + 1) {
    const ssize_t size = ::getxattr(from.c_str(), &names[at], value.data(), value.size());
    if (size >= 0) ::fsetxattr(to, &names[at], value.data(), size, 0);
  }
}

/// New contents beside their file, until they replace it or are thrown away.
class StagedFile {
public:
  StagedFile(const std::string& target, std::string_view bytes)
      : target_(target), temporary_(std::filesystem::path(target).replace_filename(".warplint-XXXXXX")) {
    const Descriptor file(::mkostemp(temporary_.data(), O_CLOEXEC));
    try {
      writeAll(file.get(), bytes);
      takeOverMetadata(file.get());
      if (::fsync(file.get()) != 0) fail();
    } catch (const std::system_error&) {
      ::unlink(temporary_.c_str());
      throw;
    }
  }
  ~StagedFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  void commit() {
    if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_.clear();
  }

private:
  void takeOverMetadata(int file) const {
    struct stat old = {};
    if (::stat(target_.c_str(), &old) == 0) {
      if (::access(target_.c_str(), W_OK) != 0) fail();
      // Only root may give a file away, but anyone may keep a group of their own.
      [[maybe_unused]] const bool kept =
          ::fchown(file, old.st_uid, old.st_gid) == 0 || ::fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
      copyAttributes(target_, file);
    } else {
      const mode_t mask = ::umask(0);
      ::umask(mask);
      old.st_mode = 0666 & ~mask;
    }
    if (::fchmod(file, old.st_mode & 07777) != 0) fail();
  }

  std::string target_;
  std::string temporary_;
};

} // namespace

void writeFile(const std::string& file, std::string_view bytes) {
  try {
    if (std::filesystem::exists(file) && !std::filesystem::is_regular_file(file)) {
      // A pipe or /dev/stdout must be written to, not replaced.
      writeAll(Descriptor(::open(file.c_str(), O_WRONLY | O_CLOEXEC)).get(), bytes);
      return;
    }
    const DeferredSignals deferred;
    StagedFile(std::filesystem::weakly_canonical(std::filesystem::absolute(file)), bytes).commit();
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot write {}: {}", file, error.code().message()));
  }
}

std::vector<FileFailure> writeChanges(const std::vector<FileChange>& changes) {
  const DeferredSignals deferred;
  std::map<std::string, std::string> refused;
  std::map<std::string, std::unique_ptr<StagedFile>> staged;
  const auto attempt = [&](const std::string& file, const auto& step) {
    try {
      step();
    } catch (const std::system_error& error) {
      refused[file] = "it cannot be written: " + error.code().message();
    }
  };

  for (const FileChange& change : changes)
    attempt(change.file, [&] { staged[change.file] = std::make_unique<StagedFile>(change.file, change.newBytes); });
  for (const FileChange& change : changes)
    if (readBytes(change.file) != change.oldBytes) refused[change.file] = "it changed while warplint ran";
  for (std::size_t known = 0; known != refused.size();) {
    known = refused.size();
    for (const FileChange& change : changes)
      for (const std::string& other : change.tiedTo)
        if (refused.contains(other)) refused.try_emplace(change.file, "it shares a fix with " + other);
  }
  for (const FileChange& change : changes)
    if (!refused.contains(change.file)) attempt(change.file, [&] { staged.at(change.file)->commit(); });

  std::vector<FileFailure> leftAlone;
  leftAlone.reserve(refused.size());
  for (const auto& [file, reason] : refused) leftAlone.push_back({file, reason});
  return leftAlone;
}

} // namespace warplint::fix

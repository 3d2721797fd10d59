#include "project/git.h"

#include "model/error.h"
#include "model/source_text.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include <unistd.h>

#include <array>

namespace warplint::project {
namespace {

class ScratchFile {
public:
  ScratchFile() {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("warplint-git", "", path_))
      throw Error("cannot make a temporary file for git: " + error.message());
    remover_.setFile(path_);
  }

  [[nodiscard]] llvm::StringRef path() const { return path_; }
  [[nodiscard]] std::string read() const { return readBytes(path().str()).value_or(""); }

private:
  llvm::SmallString<64> path_;
  llvm::FileRemover remover_;
};

/// A hook's variables point git at one repository, whichever folder it runs in.
std::vector<llvm::StringRef> ownEnvironment() {
  std::vector<llvm::StringRef> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const llvm::StringRef name = llvm::StringRef(*entry).split('=').first;
    if (name != "GIT_DIR" && name != "GIT_WORK_TREE" && name != "GIT_INDEX_FILE") entries.emplace_back(*entry);
  }
  return entries;
}

} // namespace

std::string GitResult::line() const { return llvm::StringRef(out).rtrim('\n').str(); }

std::vector<std::string> GitResult::fields() const {
  std::vector<std::string> found;
  for (const llvm::StringRef field : llvm::split(out, '\0'))
    if (!field.empty()) found.push_back(field.str());
  return found;
}

GitResult runGit(const std::string& folder, const std::vector<std::string>& arguments) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program) return {.err = "git is not on PATH"};
  std::vector<llvm::StringRef> command = {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ScratchFile out;
  const ScratchFile err;
  const std::array<std::optional<llvm::StringRef>, 3> redirects = {"", out.path(), err.path()};
  const int status = llvm::sys::ExecuteAndWait(*program, command, ownEnvironment(), redirects);
  return {status == 0, out.read(), err.read()};
}

} // namespace warplint::project

#include "policy/revision.h"

#include "model/error.h"
#include "project/files.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include <unistd.h>

#include <array>
#include <filesystem>
#include <vector>

namespace warplint::policy {
namespace {

struct GitResult {
  bool succeeded = false;
  std::string out;
  std::string err;

  [[nodiscard]] std::string line() const { return llvm::StringRef(out).rtrim('\n').str(); }
};

class ScratchFile {
public:
  ScratchFile() {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("warplint-git", "", path_))
      throw Error("--changed-since cannot make a temporary file: " + error.message());
    remover_.setFile(path_);
  }

  [[nodiscard]] llvm::StringRef path() const { return path_; }
  [[nodiscard]] std::string read() const { return readBytes(path().str()).value_or(""); }

private:
  llvm::SmallString<64> path_;
  llvm::FileRemover remover_;
};

/// A hook's variables point git at one repository, whichever folder it runs in.
std::vector<llvm::StringRef> environment() {
  std::vector<llvm::StringRef> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const llvm::StringRef name = llvm::StringRef(*entry).split('=').first;
    if (name != "GIT_DIR" && name != "GIT_WORK_TREE" && name != "GIT_INDEX_FILE") entries.emplace_back(*entry);
  }
  return entries;
}

class Git {
public:
  explicit Git(std::string folder) : folder_(std::move(folder)) {
    const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("git");
    if (!found) throw Error("--changed-since needs git, which is not on PATH");
    program_ = *found;
    folder_ = std::filesystem::canonical(require({"rev-parse", "--show-toplevel"}).line());
  }

  [[nodiscard]] GitResult run(const std::vector<std::string>& arguments) const {
    std::vector<llvm::StringRef> command = {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder_};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const ScratchFile out;
    const ScratchFile err;
    const std::array<std::optional<llvm::StringRef>, 3> redirects = {"", out.path(), err.path()};
    const int status = llvm::sys::ExecuteAndWait(program_, command, environment(), redirects);
    return {status == 0, out.read(), err.read()};
  }

  [[nodiscard]] GitResult require(const std::vector<std::string>& arguments) const {
    GitResult result = run(arguments);
    if (!result.succeeded)
      throw Error(fmt::format("--changed-since: git {} failed in {}: {}", arguments.front(), folder_,
                              llvm::StringRef(result.err).split('\n').first.str()));
    return result;
  }

  /// For commands that end each name with a NUL.
  [[nodiscard]] std::vector<std::string> fields(const std::vector<std::string>& arguments) const {
    const std::string out = require(arguments).out;
    std::vector<std::string> found;
    for (const llvm::StringRef field : llvm::split(out, '\0'))
      if (!field.empty()) found.push_back(field.str());
    return found;
  }

  [[nodiscard]] std::string absolute(const std::string& name) const { return std::filesystem::path(folder_) / name; }

private:
  std::string program_;
  std::string folder_;
};

std::string baseCommit(const Git& git, const std::string& revision) {
  const GitResult commit = git.run({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!commit.succeeded) {
    const bool shallow = git.run({"rev-parse", "--is-shallow-repository"}).line() == "true";
    throw Error(fmt::format("--changed-since: git does not know the revision '{}'{}", revision,
                            shallow ? ". This clone is shallow: run `git fetch --unshallow`, or check out with "
                                      "`fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
                                    : ""));
  }
  const GitResult fork = git.run({"merge-base", commit.line(), "HEAD"});
  return (fork.succeeded ? fork : commit).line();
}

bool isCode(const std::string& name) { return project::kindOf(name) != project::FileKind::Other; }

void collectTexts(const Git& git, const std::string& base, Overlay& texts);

/// All of a submodule is new if it was not there, or if its clone lacks the earlier commit.
void collectSubmodule(const std::string& folder, const std::string& earlierCommit, Overlay& texts) {
  if (!project::exists(folder + "/.git")) return;
  const Git git(folder);
  const bool known = git.run({"cat-file", "-e", earlierCommit + "^{commit}"}).succeeded;
  collectTexts(git, known ? earlierCommit : git.require({"hash-object", "-t", "tree", "/dev/null"}).line(), texts);
}

void collectTexts(const Git& git, const std::string& base, Overlay& texts) {
  for (const std::string& name : git.fields({"ls-files", "--others", "--exclude-standard", "-z"}))
    if (isCode(name)) texts[git.absolute(name)];

  // Each change is ":oldmode newmode oldblob newblob status", then one name, or two for a rename.
  const std::vector<std::string> fields =
      git.fields({"diff-index", "--raw", "--no-abbrev", "-M", "--ignore-submodules=none", "-z", base, "--"});
  for (std::size_t i = 0; i + 1 < fields.size();) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(fields[i]).split(parts, ' ');
    const bool renamed = parts.back().starts_with("R");
    const std::string& oldName = fields[i + 1];
    const std::string& newName = fields.at(renamed ? i + 2 : i + 1);
    i += renamed ? 3 : 2;
    if (parts[1] == "160000") collectSubmodule(git.absolute(newName), parts[2].str(), texts);
    if (!isCode(newName) || parts[0] == ":120000" || parts[1] == "120000") continue;
    std::string text;
    if (parts[0].starts_with(":100"))
      text = SourceText::decode(git.require({"cat-file", "blob", parts[2].str()}).out).text();
    // A renamed file keeps its findings; the earlier includers of a renamed header still need its old name.
    if (renamed && !project::isSource(project::kindOf(oldName))) texts[git.absolute(oldName)] = text;
    texts[git.absolute(newName)] = std::move(text);
  }
}

} // namespace

Overlay textsAt(const std::string& revision, const std::string& folder) {
  const Git git(folder);
  Overlay texts;
  collectTexts(git, baseCommit(git, revision), texts);
  return texts;
}

} // namespace warplint::policy

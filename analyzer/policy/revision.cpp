#include "policy/revision.h"

#include "model/error.h"
#include "project/files.h"
#include "project/git.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <set>
#include <utility>
#include <vector>

namespace warplint::policy {
namespace {

using project::GitResult;

class Git {
public:
  explicit Git(std::string folder) : folder_(std::move(folder)) {
    folder_ = std::filesystem::canonical(require({"rev-parse", "--show-toplevel"}).line());
  }

  [[nodiscard]] GitResult run(const std::vector<std::string>& arguments) const {
    return project::runGit(folder_, arguments);
  }

  [[nodiscard]] GitResult require(const std::vector<std::string>& arguments) const {
    GitResult result = run(arguments);
    if (!result.succeeded)
      throw Error(fmt::format("--changed-since: git {} failed in {}: {}", arguments.front(), folder_,
                              llvm::StringRef(result.err).split('\n').first.str()));
    return result;
  }

  [[nodiscard]] std::string absolute(const std::string& name) const { return std::filesystem::path(folder_) / name; }

private:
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

/// A file of any ending is code if an #include names it.
class CodeFiles {
public:
  explicit CodeFiles(const Git& git) : git_(git) {}

  bool holds(const std::string& name) {
    if (project::kindOf(name) != project::FileKind::Other) return true;
    if (!std::exchange(listed_, true)) listIncluded();
    return included_.contains(project::nameOf(git_.absolute(name)));
  }

private:
  void listIncluded() {
    const std::string lines =
        git_.run({"grep", "--untracked", "--no-color", "-ahoE", R"(#[[:blank:]]*include[[:blank:]]*["<][^">]+)"}).out;
    for (const llvm::StringRef line : llvm::split(lines, '\n'))
      included_.emplace(line.substr(line.find_last_of("\"</\\") + 1));
  }

  const Git& git_;
  std::set<std::string, std::less<>> included_;
  bool listed_ = false;
};

void collectTexts(const Git& git, const std::string& base, Overlay& texts);

/// All of a submodule is new if it was not there, or if its clone lacks the earlier commit.
void collectSubmodule(const std::string& folder, const std::string& earlierCommit, Overlay& texts) {
  if (!project::exists(folder + "/.git")) return;
  const Git git(folder);
  const bool known = git.run({"cat-file", "-e", earlierCommit + "^{commit}"}).succeeded;
  collectTexts(git, known ? earlierCommit : git.require({"hash-object", "-t", "tree", "/dev/null"}).line(), texts);
}

void collectTexts(const Git& git, const std::string& base, Overlay& texts) {
  CodeFiles code(git);
  for (const std::string& name : git.require({"ls-files", "--others", "--exclude-standard", "-z"}).fields())
    if (code.holds(name)) texts[git.absolute(name)];

  // Each change is ":oldmode newmode oldblob newblob status", then one name, or two for a rename.
  const std::vector<std::string> fields =
      git.require({"diff-index", "--raw", "--no-abbrev", "-M", "--ignore-submodules=none", "-z", base, "--"}).fields();
  for (std::size_t i = 0; i + 1 < fields.size();) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(fields[i]).split(parts, ' ');
    const bool renamed = parts.back().starts_with("R");
    const std::string& oldName = fields[i + 1];
    const std::string& newName = fields.at(renamed ? i + 2 : i + 1);
    i += renamed ? 3 : 2;
    if (parts[1] == "160000") collectSubmodule(git.absolute(newName), parts[2].str(), texts);
    if (!code.holds(newName) || parts[0] == ":120000" || parts[1] == "120000") continue;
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

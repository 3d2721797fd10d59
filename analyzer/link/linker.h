// Ties calls to definitions in other files, and loads what that takes. One repository can hold hundreds of programs, so
// a name is never enough: the two files must share a build target, a declaration or a folder.
#pragma once

#include "cuda/host_run.h"
#include "link/codebase.h"

#include <optional>

namespace warplint::link {

using symbolic::FunctionRef;

struct Callers {
  std::vector<FunctionRef> functions;
  std::vector<FunctionRef> mentioners; ///< They take its address.
  bool untied = false;                 ///< A call may lead to it, but is virtual or could not be parsed.
};

class Linker {
public:
  explicit Linker(Codebase& codebase) : codebase_(codebase) {}

  void load(const std::vector<std::string>& files);
  /// It must be loaded.
  [[nodiscard]] const ir::Unit& unit(const std::string& file) const { return *units_.at(file); }
  /// Links every call that can be reached from these functions.
  void completeFrom(std::vector<FunctionRef> functions) { complete(std::move(functions), false); }
  /// Likewise, but a unit that calls launchers in many others has none of those loaded: they become remote.
  void completeSparingly(std::vector<FunctionRef> functions) { complete(std::move(functions), true); }
  /// Links the remote functions that these units may define, and adds them to `read`.
  void readRemote(const std::set<std::string>& units, std::set<FunctionRef>& read);
  /// After linking, and before a run.
  void ready() { program_.spreadEffects(); }
  /// The other files that may call it, judged by their text.
  std::vector<std::string> possibleCallers(FunctionRef function, bool nearMainOnly);
  /// Loads and links as needed; load the files beforehand to have them parsed together.
  Callers callersIn(const std::vector<std::string>& files, FunctionRef function);
  [[nodiscard]] const symbolic::Program& program() const { return program_; }

private:
  /// Lower is closer.
  using Rank = std::pair<int, std::size_t>;

  void complete(std::vector<FunctionRef> functions, bool sparingly);
  /// The files that may define it, if it launches in all of them.
  std::vector<std::string> launcherFiles(FunctionRef declaration);
  bool isHub(const ir::Unit& unit);
  bool isRemote(FunctionRef function);
  std::optional<Rank> rank(const std::string& caller, FunctionRef declaration, const std::string& definer);
  std::vector<std::string> definers(FunctionRef declaration, bool evenWithoutCuda);
  std::optional<FunctionRef> definitionIn(const std::vector<std::string>& files, FunctionRef declaration);
  const std::vector<Definition>& definitionsOf(const std::string& name);

  Codebase& codebase_;
  symbolic::Program program_{cuda::effectsOfCalling};
  std::map<std::string, std::shared_ptr<const ir::Unit>> units_;
  std::map<std::string, std::vector<Definition>> definitions_;
  std::set<FunctionRef> completed_;
  std::set<FunctionRef> completedSparingly_;
  std::map<const ir::Unit*, bool> hubs_;
  std::map<FunctionRef, std::vector<std::string>> remote_; ///< With their definers.
};

} // namespace warplint::link

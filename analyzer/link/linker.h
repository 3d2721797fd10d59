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
  /// Links every call that can be reached from these functions, and readies the program.
  void completeFrom(std::vector<FunctionRef> functions);
  /// The other files that may call it, judged by their text.
  std::vector<std::string> possibleCallers(FunctionRef function, bool nearMainOnly);
  /// Loads and links as needed; load the files beforehand to have them parsed together.
  Callers callersIn(const std::vector<std::string>& files, FunctionRef function);
  [[nodiscard]] const symbolic::Program& program() const { return program_; }

private:
  /// Lower is closer.
  using Rank = std::pair<int, std::size_t>;

  std::optional<Rank> rank(const std::string& caller, FunctionRef declaration, const std::string& definer);
  std::vector<std::string> definers(FunctionRef declaration, bool evenWithoutCuda);
  std::optional<FunctionRef> definitionIn(const std::vector<std::string>& files, FunctionRef declaration);
  const std::vector<Definition>& definitionsOf(const std::string& name);

  Codebase& codebase_;
  symbolic::Program program_{cuda::effectsOfCalling};
  std::map<std::string, std::shared_ptr<const ir::Unit>> units_;
  std::map<std::string, std::vector<Definition>> definitions_;
  std::set<FunctionRef> completed_;
};

} // namespace warplint::link

// The ways to set up a parse, from the fastest to the most faithful. docs/parsing.md describes the ladder.
#pragma once

#include "model/parse_request.h"

#include <set>
#include <string>
#include <vector>

namespace warplint::frontend {

/// Everything that a precompiled header is made from.
struct Prelude {
  bool isC = false;
  std::string standard;
  std::vector<std::string> folders; ///< The system include folders, in order.
  std::string text;
};

struct Rung {
  std::string name;
  Prelude prelude;
  std::vector<std::string> quoteFolders;
  std::vector<std::string> userFolders;
  std::vector<std::string> systemFolders; ///< Searched before the prelude's.
  std::vector<std::string> lastFolders;   ///< Searched after the prelude's.
  std::string settings;                   ///< Read after the prelude, so that all files can share that.
  bool defersBodies = false;              ///< See DeferredBodies.
  /// Every function of the project's can run on both sides, so its declarations need not agree on __device__.
  bool mergesSides = false;
  std::uint32_t architecture = 0; ///< For __CUDA_ARCH__, which 0 leaves undefined: 90 for sm_90.
  bool skipsKernels = false;
};

/// The real headers behind the built-in stand-ins, as far as this machine has them.
struct RealLibraries {
  std::vector<std::string> folders;
  bool toolkit = false;
  bool cccl = false;
  bool torch = false;
};

class Ladder {
public:
  explicit Ladder(const ParseRequest& request);

  /// Stand-ins for all libraries, over one precompiled header that serves every file.
  [[nodiscard]] Rung builtinRung() const;
  /// The real libraries, with no more declared than nvcc and the file's own `headers` would declare.
  [[nodiscard]] Rung faithfulRung(const std::set<std::string>& headers) const;

  [[nodiscard]] const RealLibraries& real() const { return real_; }
  [[nodiscard]] const std::vector<std::string>& versionHeaders() const { return versionHeaders_; }
  /// The folders of the C and C++ libraries.
  [[nodiscard]] const std::vector<std::string>& standardFolders() const { return standardFolders_; }

private:
  bool takeLibraryFolder(const std::string& folder);
  [[nodiscard]] Rung baseRung(std::string name) const;
  [[nodiscard]] std::string versionMacros() const;

  const ParseRequest& request_;
  RealLibraries real_;
  std::string toolkitFolder_;
  std::vector<std::string> mixedFolders_; ///< Hold the toolkit, and perhaps other libraries, as conda's do.
  std::vector<std::string> userFolders_;
  std::vector<std::string> systemFolders_;
  std::vector<std::string> standardFolders_;
  std::vector<std::string> versionHeaders_;
};

/// The lines that define or undefine a macro as the flag "-DNAME=value" or "-UNAME" does.
std::string directiveFor(const std::string& macroFlag);

} // namespace warplint::frontend

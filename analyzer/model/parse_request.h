// What the parser is asked, and what it says about the parse itself.
#pragma once

#include "model/location.h"

#include <cstdint>
#include <string>
#include <vector>

namespace warplint {

enum class Language : std::uint8_t { Cuda, Cxx, C };

/// Everything that decides the outcome of a parse, apart from the contents of files.
struct ParseRequest {
  std::string file;
  std::string
      root; ///< The top of the project. Every header that no system include folder supplies is analyzed, here or not.
  Language language = Language::Cuda;
  std::string standard;                    ///< "c++17"; empty for the default.
  std::vector<std::string> includeFolders; ///< Absolute, like all paths here.
  std::vector<std::string> systemFolders;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> macroFlags;      ///< "-DNAME=value" and "-UNAME", in order.
  std::vector<std::uint32_t> architectures; ///< 86 for sm_86; empty when the build does not say.
  bool embedsPtx = true;                    ///< The code then runs on later architectures too.
  bool perThreadStream = false;
  std::vector<std::string> registerFlags;  ///< nvcc's, such as -maxrregcount=64.
  std::string toolkit;                     ///< Empty when there is none.
  std::vector<std::string> heavyFolders;   ///< Libraries with built-in stand-ins, such as torch; read only if needed.
  std::vector<std::string> installedTorch; ///< For nvcc alone, so that findings do not depend on the machine.
  std::vector<std::string> quoteFolders;   ///< For #include "..." only; searched before includeFolders.
  std::string sysroot;                     ///< Holds the usr/include to use; empty for the machine's own.

  auto fields() {
    return std::tie(file, root, language, standard, includeFolders, systemFolders, forcedIncludes, macroFlags,
                    architectures, embedsPtx, perThreadStream, registerFlags, toolkit, heavyFolders, installedTorch,
                    quoteFolders, sysroot);
  }
};

struct FileRead {
  std::string file;
  std::uint64_t hash = 0; ///< xxh3 of SourceText::text().

  auto fields() { return std::tie(file, hash); }
};

struct ParseOutcome {
  std::string failure; ///< Why there is no result at all: a crash, a limit, an unreadable file.
  std::uint32_t errors = 0;
  std::vector<std::string> missingHeaders;
  std::vector<Location> inactive;       ///< The #if branches of project files that were left out.
  std::vector<FileRead> filesRead;      ///< The result holds while these are unchanged...
  std::vector<std::string> filesAbsent; ///< ...and none of these appears.

  auto fields() { return std::tie(failure, errors, missingHeaders, inactive, filesRead, filesAbsent); }
};

} // namespace warplint

// Which translation units may use which code, judged from the scans alone. It decides what gets parsed.
#pragma once

#include "project/bundles.h"

#include <unordered_map>

namespace warplint::project {

class Usage {
public:
  explicit Usage(Project& project);

  /// Whether the file launches, uses a macro that does, or may print from a device.
  bool matters(FileId id);
  /// Whether the file launches or uses a macro that does.
  bool launches(FileId id);
  /// The units in which a file that matters is analyzed. Sorted.
  std::vector<FileId> contextsOf(FileId id);
  /// The names of what launches in the unit and its headers, itself or through the others.
  const std::set<Name>& launchersIn(FileId unit);
  /// The units that may call `name`, themselves or through what their headers define. Sorted.
  std::vector<FileId> unitsCalling(Name name);
  /// The units that may read the last error: directly, through a macro, or through a wrapper in any file. Sorted.
  std::vector<FileId> unitsReadingLastError();
  /// The units that give a function `name` a body, with its length. Sorted.
  std::vector<std::pair<FileId, std::uint32_t>> unitsDefining(Name name);

  Bundles& bundles() { return bundles_; }

  /// Headers that would have made a file matter, had they been there.
  [[nodiscard]] const std::set<std::string>& soughtInVain() const { return soughtInVain_; }

private:
  /// Macros by name, with the files that define them.
  using Macros = std::map<Name, std::vector<FileId>>;
  /// A name that is worth following in some units only: those that can see a definition which leads on.
  struct Lead {
    Name name = 0;
    bool isMacro = false;
    std::vector<FileId> units;
  };

  struct Body {
    Name name = 0;
    FileId file = 0;
    std::uint32_t tokens = 0;
  };

  Macros macrosReaching(const std::function<bool(const FileScan&, const Definition&)>& isSeed);
  bool usesMacro(FileId id, std::span<const Name> names, const Macros& macros);
  bool launches(FileId id, const Definition& definition);
  bool printsOnDevice(FileId id, const Definition& definition);
  bool printsOnDevice(FileId id);
  /// It includes a header that is ignored or lies outside the project, whose macros could launch.
  bool mayUseUnscannedMacro(FileId id);
  const std::vector<FileId>& unitsIncluding(FileId id);
  const std::vector<FileId>& filesNaming(Name name);
  std::vector<FileId> follow(std::vector<Lead> leads);
  std::vector<FileId> leadersOf(std::vector<FileId> units);
  std::vector<FileId> unbundledContextsOf(FileId id);
  std::vector<FileId> usersOf(FileId id, const std::vector<FileId>& includers, bool ofLaunches);

  Project& project_;
  std::set<std::string> soughtInVain_;
  IncludeGraph& graph_;
  Bundles bundles_;
  Macros launching_, printing_, onDevice_;
  std::unordered_map<FileId, std::vector<FileId>> unitsIncluding_;
  std::unordered_map<Name, std::vector<FileId>> filesNaming_;
  std::unordered_map<FileId, std::set<Name>> launchers_;
  bool allNamesListed_ = false;
  std::vector<Body> bodies_; ///< Of the functions in source files, by name; listed when first needed.
};

} // namespace warplint::project

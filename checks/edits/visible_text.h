// The definitions that a file gets from its own text and from the headers that it includes.
#pragma once

#include "checks/edits/file_outline.h"
#include "model/location.h"
#include "model/source_text.h"

#include <functional>
#include <memory>
#include <set>

namespace warplint::checks {

/// What the project's index knows, by real paths.
struct ProjectIndex {
  std::function<std::string(const std::string& file, std::string_view name)> included; ///< Empty if it is not found.
  std::function<std::vector<std::string>(const std::string& file)> includers;          ///< Direct or not.
  std::function<std::vector<std::string>(const std::string& function)> definers;
  std::function<bool(const std::string& variable, const std::string& file)> isDeclaredExtern;
};

class Outlines {
public:
  Outlines(const Sources& sources, ProjectIndex index) : index(std::move(index)), sources_(sources) {}

  const ProjectIndex index;

  /// Of an empty text if the file cannot be read.
  const FileOutline& of(const std::string& file);

private:
  const Sources& sources_;
  std::map<std::string, FileOutline> outlines_;
};

/// Whether both can hold where a launch is compiled.
bool canCoincide(const Tests& first, const Tests& second);
/// Whether one of `choices` holds wherever `given` does and a launch is compiled.
bool isCovered(const std::vector<Tests>& choices, const Tests& given);

class VisibleText {
public:
  /// The file itself, or a header by one chain of #include lines.
  struct Reach {
    std::string file;
    const FileOutline* outline = nullptr;
    Tests tests;
    std::uint32_t from = 0; ///< Where the chain starts; 0 for the file itself.
    bool active = true;     ///< With the flags in force.
  };
  struct Found {
    const TextDefinition* definition = nullptr;
    const Reach* reach = nullptr;

    [[nodiscard]] Tests tests() const;
  };

  VisibleText(Outlines& outlines, const std::string& file, const std::vector<Location>& inactive);

  Outlines& outlines;
  std::deque<Reach> reaches; ///< The file comes first.

  [[nodiscard]] const FileOutline& own() const { return *reaches.front().outline; }
  [[nodiscard]] std::vector<Found> find(std::string_view name) const;
  [[nodiscard]] bool isActive(const Reach& reach, std::uint32_t offset) const;
  /// Whether the name is defined at this offset of the file, whatever the flags.
  [[nodiscard]] bool isDefinedAt(std::string_view name, std::uint32_t offset) const;
  /// Whether a header whose name is wanted is included before this offset, whatever the flags.
  [[nodiscard]] bool includesAt(const std::function<bool(std::string_view)>& wanted, std::uint32_t offset) const;

private:
  void follow(const Reach& reach);

  const std::vector<Location>& inactive_;
  std::multimap<std::string, const Reach*> byFile_;
};

} // namespace warplint::checks

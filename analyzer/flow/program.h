// The loaded units as one program: which body a call leads to, and what a function can do without running it.
#pragma once

#include "model/ir.h"

#include <map>
#include <memory>
#include <set>
#include <vector>

namespace warplint::flow {

struct FunctionRef {
  const ir::Unit* unit = nullptr;
  std::uint32_t index = 0;

  const ir::Function* operator->() const { return &unit->functions[index]; }
  const ir::Function& operator*() const { return unit->functions[index]; }
  [[nodiscard]] bool hasBody() const { return unit->functions[index].body != ir::kNoNode; }
  [[nodiscard]] const ir::Outline::Function& outline() const { return unit->outline.functions[index]; }
  auto operator<=>(const FunctionRef&) const = default;
};

namespace effect {
constexpr std::uint8_t kLaunches = 1;
constexpr std::uint8_t kUsesRuntime = 2; ///< Or ends the program, or reads a clock.
constexpr std::uint8_t kReadsLastError = 4;
constexpr std::uint8_t kMayWait = 8;
constexpr std::uint8_t kWritesGlobals = 16;
} // namespace effect

class Program {
public:
  void add(std::shared_ptr<const ir::Unit> unit);
  void link(FunctionRef declaration, FunctionRef definition) { links_[declaration] = definition; }
  /// Call after adding and linking, before anything is interpreted.
  void spreadEffects();

  /// The function itself if no body is known.
  [[nodiscard]] FunctionRef resolve(FunctionRef function) const;
  [[nodiscard]] std::uint8_t effects(FunctionRef function) const {
    return units_.at(function.unit).effects[function.index];
  }

  /// Whether calling `function` can lead to a launch in `unit`.
  [[nodiscard]] bool launchesIn(FunctionRef function, const ir::Unit& unit) const;

private:
  struct Loaded {
    std::shared_ptr<const ir::Unit> unit;
    std::vector<std::uint8_t> effects;
  };

  std::map<const ir::Unit*, Loaded> units_;
  std::map<FunctionRef, FunctionRef> links_;
};

} // namespace warplint::flow

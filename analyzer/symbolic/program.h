// The loaded units as one program: which body a call leads to, and what a function can do without running it.
#pragma once

#include "model/ir.h"

#include <map>
#include <memory>
#include <set>
#include <vector>

namespace warplint::symbolic {

struct FunctionRef {
  const ir::Unit* unit = nullptr;
  std::uint32_t index = 0;

  const ir::Function* operator->() const { return &unit->functions[index]; }
  const ir::Function& operator*() const { return unit->functions[index]; }
  [[nodiscard]] bool hasBody() const { return unit->functions[index].body != ir::kNoNode; }
  [[nodiscard]] const ir::Outline::Function& outline() const { return unit->outline.functions[index]; }
  auto operator<=>(const FunctionRef&) const = default;
};

/// What a function can do, itself or through its callees. The higher bits are the model's.
namespace effect {
constexpr std::uint8_t kLaunches = 1;
constexpr std::uint8_t kModelled = 2; ///< It does something that the model follows.
constexpr std::uint8_t kWritesGlobals = 4;
constexpr std::uint8_t kCallsUnknown = 8; ///< Through a pointer.
} // namespace effect

class Program {
public:
  /// Gives the effects of a function without a body.
  using Describe = std::uint8_t (*)(const ir::Function&);

  explicit Program(Describe describe) : describe_(describe) {}

  /// `shared` has the globals that another unit declares too.
  void add(const std::shared_ptr<const ir::Unit>& unit, std::set<std::string> shared = {});
  void link(FunctionRef declaration, FunctionRef definition) { links_[declaration] = definition; }
  /// Call after adding and linking, before anything is interpreted.
  void spreadEffects();

  /// The function itself if no body is known.
  [[nodiscard]] FunctionRef resolve(FunctionRef function) const;
  /// The same function as the threads of a launch see it, where that differs.
  [[nodiscard]] FunctionRef forThreads(FunctionRef function) const;
  [[nodiscard]] std::uint8_t effects(FunctionRef function) const {
    return units_.at(function.unit).effects[function.index];
  }
  [[nodiscard]] bool isShared(const ir::Unit& unit, const ir::Global& global) const {
    return global.exposed || (global.external && units_.at(&unit).shared.contains(global.name));
  }
  /// The launches of `unit` that calling `function` can lead to, by calls or by handing out addresses. Sorted.
  [[nodiscard]] std::vector<std::uint32_t> sitesBehind(FunctionRef function, const ir::Unit& unit,
                                                       bool throughTables) const;

private:
  struct Loaded {
    std::shared_ptr<const ir::Unit> unit;
    std::set<std::string> shared;
    std::vector<std::uint8_t> own; ///< Without those of callees.
    std::vector<std::uint8_t> effects;
  };

  Describe describe_;
  std::map<const ir::Unit*, Loaded> units_;
  std::map<FunctionRef, FunctionRef> links_;
};

} // namespace warplint::symbolic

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
constexpr std::uint8_t kAll = 127;
} // namespace effect

class Program {
public:
  /// Gives the effects of a function without a body.
  using Describe = std::uint8_t (*)(const ir::Function&);

  explicit Program(Describe describe) : parts_(std::make_shared<Parts>(Parts{describe})) {}

  /// `shared` has the globals that another unit declares too.
  void add(const std::shared_ptr<const ir::Unit>& unit, std::set<std::string> shared = {});
  void link(FunctionRef declaration, FunctionRef definition) { parts_->links[declaration] = definition; }
  /// It stands for a launcher in another unit, which a sparing program leaves unread.
  void markRemote(FunctionRef declaration);
  /// Call after adding and linking, before anything is interpreted.
  void spreadEffects();

  /// The same program, in which only the remote functions in `read` have a body. What leads to any remote function may
  /// have every effect, so that nothing depends on which units are loaded. `read` must outlive the result.
  [[nodiscard]] Program sparing(const std::set<FunctionRef>& read) const;
  /// Whether its effects are taken to be all, for that reason.
  [[nodiscard]] bool isSpared(FunctionRef function) const {
    return read_ != nullptr && (knownEffects(function) & kLeadsToRemote) != 0;
  }
  [[nodiscard]] std::vector<FunctionRef> unreadBehind(FunctionRef function) const;

  /// The function itself if no body is known.
  [[nodiscard]] FunctionRef resolve(FunctionRef function) const;
  /// The same function as the threads of a launch see it, where that differs.
  [[nodiscard]] FunctionRef forThreads(FunctionRef function) const;
  [[nodiscard]] std::uint8_t effects(FunctionRef function) const {
    const std::uint8_t known = knownEffects(function);
    return read_ != nullptr && (known & kLeadsToRemote) != 0 ? effect::kAll : known & effect::kAll;
  }
  [[nodiscard]] bool isShared(const ir::Unit& unit, const ir::Global& global) const {
    return global.exposed || (global.external && parts_->units.at(&unit).shared.contains(global.name));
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

  struct Parts {
    Describe describe;
    std::map<const ir::Unit*, Loaded> units;
    std::map<FunctionRef, FunctionRef> links;
    std::set<FunctionRef> remote;
  };
  static constexpr std::uint8_t kLeadsToRemote = 128;

  [[nodiscard]] std::uint8_t knownEffects(FunctionRef function) const {
    return parts_->units.at(function.unit).effects[function.index];
  }
  [[nodiscard]] bool isUnread(FunctionRef function) const {
    return read_ != nullptr && parts_->remote.contains(function) && !read_->contains(function);
  }

  std::shared_ptr<Parts> parts_;
  const std::set<FunctionRef>* read_ = nullptr;
};

} // namespace warplint::symbolic

// A launcher as its caller sees it: the numbers that can be chosen, and the launches that follow from them.
#pragma once

#include "cuda/launch_view.h"

namespace warplint::harness {

using cuda::LaunchView;
using symbolic::Assignment;
using symbolic::Conditions;
using symbolic::Kind;
using symbolic::kNoTerm;
using symbolic::TermId;
using symbolic::Type;

/// An integer argument, or a tensor's size along one axis.
struct Slot {
  std::size_t argument = 0;
  std::int64_t axis = -1;
  std::string name;
  TermId symbol = kNoTerm;
  std::int64_t most = 0;
  bool sizesLaunch = false;
  std::int64_t unit = 0; ///< How much of it one block takes, if blocks are counted by it.
};

/// A value for each slot.
using Row = std::vector<std::int64_t>;

class Launcher {
public:
  explicit Launcher(cuda::HostView& host);

  cuda::HostView& host;
  symbolic::Terms& terms = host.terms;
  const ir::CallForm& form = host.entry->call;
  std::vector<std::size_t> supplied; ///< Of the arguments. The others stay zero.
  std::vector<Slot> slots;
  std::vector<std::shared_ptr<LaunchView>> launches;

  [[nodiscard]] std::string nameOf(std::size_t argument) const;
  /// The buffer or tensor that a pointer was taken from.
  [[nodiscard]] std::optional<std::size_t> argumentBehind(TermId pointer) const;
  /// The type that the launcher takes a tensor's items to have.
  [[nodiscard]] std::string itemTypeOf(std::size_t argument) const;

  /// The term with the slots' symbols for the unknowns that they decide.
  TermId inSlots(TermId term) { return terms.rewrite(terms.resolved(term), rewritten_); }
  std::vector<std::size_t> slotsOf(TermId term);
  /// The values of those unknowns.
  Assignment unknownsAt(const Row& row);
  Assignment symbolsAt(const Row& row) const;

private:
  /// "0.cells.size" for that field of the first parameter; empty if the term is no part of one.
  [[nodiscard]] std::string pathOf(TermId term) const;
  [[nodiscard]] std::string pathOf(std::size_t argument) const;
  void addSlots(std::size_t argument, const std::multimap<std::string, TermId>& unknowns);
  void addAxes(std::size_t argument, const std::multimap<std::string, TermId>& unknowns);
  std::int64_t rankOf(std::size_t argument, const std::multimap<std::string, TermId>& unknowns);
  void findUnits(LaunchView& launch);

  std::map<TermId, TermId> meanings_; ///< Of unknowns, in the slots' symbols.
  std::unordered_map<TermId, TermId> rewritten_;
  std::map<std::size_t, std::set<std::string>> itemTypes_; ///< Template arguments, by tensor.
};

} // namespace warplint::harness

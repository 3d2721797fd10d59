// Objects, and reading and writing them through addresses. Each object is one cell that holds a value or an aggregate.
#pragma once

#include "symbolic/prover.h"
#include "symbolic/state.h"

#include <deque>
#include <span>

namespace warplint::symbolic {

enum class Storage : std::uint8_t {
  Unknown, ///< Behind a pointer of unknown origin.
  Stack,
  Heap,
  Static,
  Allocated, ///< By the model.
};

struct Object {
  Storage storage = Storage::Unknown;
  Origin origin;
  TermId bytes = kNoTerm;
  TermId initial = kNoTerm; ///< What it holds until it is written.
  ir::Space space = ir::Space::Host;
  Type type = Type::Other;
  TermId pointer = kNoTerm;  ///< The unknown pointer that leads to it, if that is all there is.
  TermId device = kNoTerm;   ///< The model's: where it was allocated.
  std::string_view itemType; ///< The model's: the template arguments with which a tensor gave it out.
};

/// The fields and items that lead from an object to one of its parts.
using Keys = std::vector<TermId>;

/// An address taken apart.
struct Place {
  std::uint32_t object = 0;
  std::vector<TermId> steps; ///< The FieldOf and Item terms, outermost first.
};

/// What all the interpreters of one run share.
class Memory {
public:
  Terms terms;
  Maps maps;
  Paths paths{terms};
  Prover prover{terms};
  std::function<std::string(const Location&)> quote; ///< Gives the source's text, if it is set.
  std::map<std::pair<const ir::Unit*, std::uint32_t>, TermId> functionTerms;
  std::map<std::tuple<Location, const ir::Global*, std::string_view>, TermId> statics; ///< The addresses of globals.
  std::map<std::pair<std::string_view, Type>, TermId> unknownNames; ///< Each has one value, wherever it is named.
  std::vector<std::pair<const ir::Unit*, std::uint32_t>> functions; ///< What Function terms stand for.

  /// Returns its address.
  TermId create(Object object);
  /// Returns a pointer to its first item.
  TermId allocate(Object object);
  Object& object(std::uint32_t index) { return objects_[index]; }
  [[nodiscard]] std::uint32_t objectCount() const { return static_cast<std::uint32_t>(objects_.size()); }
  Place place(TermId address);
  /// The addresses that a choice between a few pointers can be, each with the condition under which it is.
  std::vector<std::pair<TermId, TermId>> alternatives(TermId address);
  TermId offset(TermId pointer, TermId index, std::int64_t itemBytes, TermId length = kNoTerm);
  TermId firstItem(TermId array, std::int64_t itemBytes);
  /// From the start of the object, leaving out the offsets of fields; kNoTerm if an item's size is unknown.
  TermId byteOffset(const Place& place);

  TermId load(const State& state, TermId address, Type type);
  void store(State& state, TermId address, TermId value);
  /// Forgets what the pointer leads to: a whole array if it points into one.
  void forget(State& state, TermId pointer, std::uint8_t traits = 0);
  TermId content(const State& state, std::uint32_t object, Type type = Type::Other);
  /// Where two contents of an object differ. Fields are told apart, and the items of an array are not.
  std::vector<Keys> changedParts(TermId before, TermId after, unsigned nesting = 0);
  TermId part(TermId whole, const Keys& keys);
  TermId withPart(TermId whole, std::span<const TermId> keys, TermId value);
  /// Returns the condition under which the first state is the one that was taken.
  TermId merge(const State& first, State& second);
  void assume(State& state, TermId condition);

private:
  /// Turns many nested choices between records into one record of choices, so that reading a field stays cheap.
  TermId flattened(TermId value, unsigned nesting = 0);
  TermId replaced(TermId whole, std::span<const TermId> steps, TermId value);
  bool collectKeys(TermId aggregate, std::vector<TermId>& keys, TermId& base, unsigned& budget) const;

  /// One unknown that nothing has looked at is as good as another, which spares most of the forgetting and merging.
  [[nodiscard]] bool isUnread(TermId value) const { return value < unread_.size() && unread_[value]; }
  TermId read(TermId value) {
    if (isUnread(value)) unread_[value] = false;
    return value;
  }

  std::vector<bool> unread_;
  TermId zero_ = terms.constant(0);
  std::deque<Object> objects_{Object{}};
  std::unordered_map<TermId, std::uint32_t> pointees_;
};

} // namespace warplint::symbolic

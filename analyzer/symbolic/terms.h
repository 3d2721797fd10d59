// Symbolic values. A plain term is folded and unique, so equal values have equal ids. A traced term also remembers
// how it was written and through which names it went, which notes and fixes need; plain() gives its value.
#pragma once

#include "model/gap.h"
#include "model/ir.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace warplint::symbolic {

using TermId = std::uint32_t;
using ir::Type;
constexpr TermId kNoTerm = 0;

enum class Kind : std::uint8_t {
  // These stand in the order of ir::Operator.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  Equal,
  Not,
  And,
  Ite, ///< value: 1 if it is a lower clamp.
  Cast,
  Ceil,
  Single, ///< `a`, rounded to single precision.
  Opaque, ///< Has the value of `a`, but does not count as known: it came out of a loop of unknown length.
  Label,  ///< Has the value of `a`, but `reads` of its own.
  Constant,
  // Atoms: what the solver chooses.
  Symbol,
  Apply,   ///< An uninterpreted function of `a` and `b`.
  Select,  ///< What the unknown aggregate `a` holds at `b`.
  Builtin, ///< A variable that the model provides.
  Clock,
  Status, ///< The result of a call that is taken to succeed, and whose uses the model follows.
  // Aggregates.
  Zero,
  With, ///< `a`, but holding `c` at the key `b`.
  Key,
  // Addresses and handles.
  Object,
  FieldOf, ///< Of `a`, by the key `b`.
  Item,    ///< Of `a`, at `b`; `c` is the array's length if it was subscripted. value: the item's size.
  Function,
  Handle,
  // Traced only.
  Named,
  Chosen, ///< `a`, picked by a decision that the trace does not hold.
  Comma,
};

namespace trait {
constexpr std::uint8_t kLoop = 1;    ///< Depends on how many trips a loop has made.
constexpr std::uint8_t kNoInput = 2; ///< Depends on something that no caller chooses, such as a device property.
constexpr std::uint8_t kStatus = 4;
constexpr std::uint8_t kClock = 8;
constexpr std::uint8_t kChoice = 16; ///< Deciding a condition may make it constant.
constexpr std::uint8_t kGap = 32;    ///< Depends on a value that is unknown only because something was left out.
constexpr std::uint8_t kData = 64;   ///< Depends on memory that other threads share.
constexpr std::uint8_t kState = 128; ///< Depends on a variable that the program itself sets, out of sight.
} // namespace trait

struct Term {
  Kind kind = Kind::Zero;
  Type type = Type::Other;
  std::uint8_t traits = 0;
  TermId a = kNoTerm;
  TermId b = kNoTerm;
  TermId c = kNoTerm;
  std::int64_t value = 0;
  TermId plain = kNoTerm;
  std::uint32_t reads = 0; ///< Bits that the model gives to builtins and labels, and that results inherit.
  std::uint32_t depth = 0;
  std::uint32_t origin = 0;
  TermId firstUser = kNoTerm; ///< Starts the list of the first few terms whose newest part this is.
  TermId nextUser = kNoTerm;
};

struct Origin {
  /// A helper only computes a result from its parameters.
  /// PartOfMacro is one number among others in a macro, which the macro's name does not stand for.
  enum class Role : std::uint8_t { Text, Call, Constant, PartOfMacro, Variable, Parameter, HelperParameter };

  const ir::Unit* unit = nullptr;
  ir::Span span;
  Role role = Role::Text;
  std::string_view name;
  const ir::Function* function = nullptr; ///< Whose variable or parameter it is.

  [[nodiscard]] Location location() const { return unit != nullptr ? unit->locate(span) : Location{}; }
};

/// A Gap that is cheap to make, since few are ever shown.
struct Cause {
  GapKind kind = GapKind::Limit;
  const char* reason = ""; ///< {} stands for the origin's name.
  Origin origin;

  [[nodiscard]] Gap gap() const;
};

constexpr bool overflowIsUndefined(Type type) { return type == Type::I32 || type == Type::I64 || type == Type::Other; }
constexpr bool isAtom(Kind kind) { return kind >= Kind::Symbol && kind <= Kind::Clock; }
constexpr bool isAddress(Kind kind) { return kind >= Kind::Object && kind <= Kind::Handle; }

std::int64_t wrap(std::int64_t value, Type type);
/// Nothing for a division by zero and the like. Floating values are the bits of a double.
std::optional<std::int64_t> compute(Kind kind, std::int64_t left, std::int64_t right, Type type);
/// sqrt, pow and their kind, by name.
std::optional<std::int64_t> computeMath(std::string_view function, std::int64_t first, std::int64_t second);
std::int64_t convert(std::int64_t value, Type from, Type to);
/// The type in which two values are compared.
Type comparedAs(Type left, Type right);

class Terms {
public:
  Terms();

  /// The reference lasts only until the next term is made.
  const Term& operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] TermId plain(TermId id) const { return terms_[id].plain; }
  [[nodiscard]] Term plainTerm(TermId id) const { return terms_[plain(id)]; }
  [[nodiscard]] bool has(TermId id, std::uint8_t traits) const { return (terms_[plain(id)].traits & traits) != 0; }
  [[nodiscard]] std::uint32_t reads(TermId id) const { return terms_[plain(id)].reads; }
  [[nodiscard]] std::optional<std::int64_t> integerOf(TermId id) const;
  /// The plain term without the integer casts around it.
  [[nodiscard]] TermId bare(TermId id) const;
  [[nodiscard]] bool same(TermId left, TermId right) const;
  [[nodiscard]] const Origin& origin(TermId id) const { return origins_[terms_[id].origin]; }

  TermId make(Term shape);
  /// As make(), but quicker, for a term that nothing will ask for by its shape again.
  TermId append(Term shape);
  void settleType(TermId id, Type type) { terms_[id].type = type; }
  TermId constant(std::int64_t value, Type type = Type::I64);
  TermId symbol(Type type, std::uint8_t traits = 0);
  /// An unknown that stands for what was left out.
  TermId gap(Type type, const Cause& cause);
  /// The cause of one of the gaps that the term depends on.
  [[nodiscard]] Gap gapIn(TermId id) const;
  /// Stands for a variable in some trip of a loop, until the loop has ended and can define it.
  TermId placeholder(Type type) { return symbol(type, trait::kLoop); }
  void define(TermId placeholder, TermId value) { definitions_[placeholder] = plain(value); }
  /// The plain term, with its placeholders replaced by their definitions.
  TermId resolved(TermId id);
  /// What 32-bit arithmetic was meant to compute: the same in 64 bits, where it does not wrap.
  TermId exact(TermId id);
  TermId key(std::string_view name);
  /// Empty unless the term is a Key.
  [[nodiscard]] std::string_view keyName(TermId id) const {
    return terms_[id].kind == Kind::Key ? keyNames_[static_cast<std::size_t>(terms_[id].value)] : "";
  }
  TermId apply(TermId left, TermId right, Type type);
  [[nodiscard]] TermId truth(bool value) const { return value ? true_ : false_; }
  [[nodiscard]] bool isTrue(TermId id) const { return id == true_; }
  [[nodiscard]] bool isFalse(TermId id) const { return id == false_; }

  TermId binary(ir::Operator op, TermId left, TermId right, Type type, const Origin* origin = nullptr);
  TermId arithmetic(Kind kind, TermId left, TermId right, Type type, const Origin* origin = nullptr);
  TermId cast(TermId value, Type type);
  TermId ceil(TermId value);
  TermId single(TermId value);
  TermId opaque(TermId value);
  TermId label(TermId value, std::int64_t tag, std::uint32_t reads);
  TermId ite(TermId condition, TermId then, TermId otherwise);
  TermId less(TermId left, TermId right);
  TermId equal(TermId left, TermId right);
  TermId truthOf(TermId value);
  TermId negate(TermId condition);
  TermId both(TermId left, TermId right);
  TermId either(TermId left, TermId right);

  TermId with(TermId aggregate, TermId key, TermId value);
  TermId select(TermId aggregate, TermId key, Type type);
  /// Wraps `value` in a traced term of this kind.
  TermId mark(Kind kind, TermId value, const Origin& origin = {});

  // rewriting.cpp
  /// Rebuilds a plain term with parts replaced. `memo` holds the replacements, and keeps the results.
  TermId rewrite(TermId id, std::unordered_map<TermId, TermId>& memo);
  /// Appends the parts of a conjunction.
  void conjuncts(TermId condition, std::vector<TermId>& parts);

private:
  struct Slot {
    std::uint32_t hash = 0;
    TermId id = kNoTerm;
  };

  TermId traced(Term shape, TermId plain, const Origin* origin);
  TermId fold(Kind kind, TermId left, TermId right, Type type);
  TermId rebuilt(TermId id, TermId a, TermId b, TermId c);
  TermId plainIte(TermId condition, TermId then, TermId otherwise);
  TermId compare(Kind kind, TermId left, TermId right);
  TermId without(TermId aggregate, TermId key);
  TermId selectUncached(TermId aggregate, TermId key, Type type);
  [[nodiscard]] bool opposite(TermId left, TermId right) const;
  void grow();

  llvm::SmallVector<Term, 0> terms_; ///< It grows by realloc, which moves pages and needs no room for a copy.
  std::vector<Slot> table_;          ///< Open addressing over the plain terms that are in no list of users.
  std::size_t unique_ = 0;
  llvm::SmallVector<Origin, 0> origins_{Origin{}};
  std::unordered_map<std::string_view, TermId> keys_;
  std::vector<std::string_view> keyNames_;
  llvm::DenseMap<std::uint64_t, TermId> selections_;
  std::unordered_map<TermId, Cause> causes_;
  llvm::DenseMap<TermId, TermId> definitions_;
  llvm::DenseMap<TermId, TermId> resolved_;
  std::unordered_set<TermId> resolving_;
  llvm::DenseMap<TermId, TermId> exact_;
  std::int64_t symbols_ = 0;
  TermId true_ = kNoTerm;
  TermId false_ = kNoTerm;
};

} // namespace warplint::symbolic

#include "symbolic/explainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace warplint::symbolic {
namespace {

constexpr std::size_t kMostNotes = 4;

int precedenceOf(Kind kind) {
  if (kind == Kind::Mul || kind == Kind::Div || kind == Kind::Rem) return 3;
  return kind == Kind::Add || kind == Kind::Sub ? 2 : 1;
}

} // namespace

TermId Explainer::inner(TermId value) {
  const Term term = terms_[value];
  switch (term.kind) {
  case Kind::Named:
  case Kind::Chosen:
  case Kind::Comma:
  case Kind::Single:
  case Kind::Cast: return term.a;
  case Kind::Ite: {
    const auto taken = memory_.prover.evaluate(term.a, witness_);
    if (!taken) return kNoTerm;
    return *taken != 0 ? term.b : term.c;
  }
  default: return kNoTerm;
  }
}

bool Explainer::isOwn(const Origin& origin) const {
  return origin.function == nullptr || origin.function == &function_ ||
         (function_.lambda && function_.qualified == origin.function->qualified);
}

TermId Explainer::peel(TermId value) {
  for (TermId next = inner(value); next != kNoTerm; next = inner(value)) value = next;
  return value;
}

void Explainer::trace(TermId value, std::vector<Note>& notes) {
  if (notes.size() >= kMostNotes || budget_ == 0) return;
  --budget_;
  const Term term = terms_[value];
  const Origin origin = terms_.origin(value);
  const auto known = term.kind == Kind::Named ? memory_.prover.evaluate(value, witness_) : std::nullopt;
  // A field that only repeats a dim3's default tells nothing.
  if (known && origin.location().valid() && term.type != Type::Float && origin.name != "]" &&
      origin.role != Origin::Role::PartOfMacro && (term.b == kNoTerm || known != 1)) {
    const std::string_view field = terms_.keyName(term.b);
    const std::string name = fmt::format("{}{}{}", origin.name, field.empty() ? "" : ".", field);
    Note note{origin.location(), origin.role >= Origin::Role::Parameter
                                     ? fmt::format("this call passes {} as '{}'", *known, name)
                                     : fmt::format("'{}' is {}", name, *known)};
    const auto samePlace = std::ranges::find(notes, note.location, &Note::location);
    if (samePlace == notes.end())
      notes.push_back(std::move(note));
    else if (!field.empty() && samePlace->message.find(note.message) == std::string::npos &&
             origin.role < Origin::Role::Parameter)
      samePlace->message += " and " + note.message;
  }
  if (const TermId next = inner(value)) return trace(next, notes);
  if (term.kind > Kind::Max && term.kind != Kind::Ceil) return;
  for (const TermId part : {term.a, term.b})
    if (part != kNoTerm) trace(part, notes);
}

std::optional<Location> Explainer::commaIn(TermId value) {
  for (; value != kNoTerm; value = inner(value))
    if (terms_[value].kind == Kind::Comma) return terms_.origin(value).location();
  return std::nullopt;
}

std::string_view Explainer::nameOf(TermId value) {
  for (; value != kNoTerm; value = inner(value)) {
    const Origin& origin = terms_.origin(value);
    const bool visible = origin.function == &function_ || origin.function == nullptr;
    if (terms_[value].kind == Kind::Named && visible && origin.name != "]" && origin.role != Origin::Role::PartOfMacro)
      return origin.name;
  }
  return "";
}

std::string Explainer::spelling(TermId named) {
  constexpr std::size_t kLongest = 48;
  const Origin origin = terms_.origin(named);
  const std::string_view field = terms_.keyName(terms_[named].b);
  if (origin.role == Origin::Role::PartOfMacro) return "";
  std::string name(origin.name);
  if (origin.role <= Origin::Role::Call) {
    // Inside a macro, the text is that of the macro's use.
    const std::string text = memory_.quote ? memory_.quote(origin.location()) : "";
    if (text.size() <= kLongest && text.find(name) != std::string::npos &&
        text.find_first_of("\r\n;") == std::string::npos)
      name = text;
    else if (origin.role == Origin::Role::Call)
      name += "(...)";
    else if (name == "]" || name == "the field" || name.starts_with('#'))
      return "";
  }
  return field.empty() ? name : fmt::format("{}.{}", name, field);
}

TermId Explainer::namedInput(TermId atom, std::span<const TermId> values) {
  TermId best = kNoTerm;
  std::pair<std::int64_t, int> bestRank{std::numeric_limits<std::int64_t>::min(), 0};
  std::unordered_set<TermId> seen;
  for (std::deque<TermId> work(values.begin(), values.end()); !work.empty(); work.pop_front()) {
    const TermId id = work.front();
    const Term term = terms_[id];
    if (term.plain == id || !seen.insert(id).second) continue;
    work.insert(work.end(), {term.a, term.b, term.c});
    if (term.kind != Kind::Named || !ir::isInteger(term.type) ||
        std::ranges::count(memory_.prover.atomsOf(id), atom) == 0)
      continue;
    const Origin origin = terms_.origin(id);
    const std::pair rank(-std::int64_t{terms_[terms_.bare(id)].depth},
                         origin.role == Origin::Role::HelperParameter || terms_.keyName(term.b).size() == 1 ? 1
                         : origin.function != nullptr && isOwn(origin)                                      ? 3
                                                                                                            : 2);
    if (rank > bestRank && !spelling(id).empty()) std::tie(best, bestRank) = std::pair(id, rank);
  }
  return best;
}

void Explainer::addends(TermId value, bool negative, std::vector<std::pair<TermId, bool>>& parts) {
  TermId bare = value;
  while (terms_[bare].kind == Kind::Cast) bare = terms_[bare].a;
  const Term term = terms_[bare];
  if ((term.kind != Kind::Add && term.kind != Kind::Sub) || parts.size() > 8) {
    parts.emplace_back(value, negative);
    return;
  }
  addends(term.a, negative, parts);
  addends(term.b, negative != (term.kind == Kind::Sub), parts);
}

std::optional<Quotient> Explainer::divided(TermId division) {
  const Term term = terms_[division];
  Quotient result{.extent = term.a, .divisor = term.b, .division = division};
  if (term.kind == Kind::Shr) {
    const auto shift = terms_.integerOf(term.b);
    if (!shift || *shift < 0 || *shift > 30) return std::nullopt;
    result.divisor = terms_.constant(std::int64_t{1} << *shift);
  }
  // Without types, a division may be a floating one.
  result.adjusted = !ir::isInteger(term.type);
  std::vector<std::pair<TermId, bool>> parts;
  addends(peel(term.a), false, parts);
  if (parts.size() < 2) return result;
  const auto take = [&](bool negative, auto matches) {
    const auto found = std::find_if(parts.rbegin(), parts.rend(),
                                    [&](const auto& part) { return part.second == negative && matches(part.first); });
    if (found == parts.rend()) return kNoTerm;
    const TermId taken = found->first;
    parts.erase(std::next(found).base());
    return taken;
  };
  const auto size = terms_.integerOf(result.divisor);
  if (take(false, [&](TermId part) { return terms_.same(part, result.divisor); }) != kNoTerm)
    result.addsOne = take(true, [&](TermId part) { return terms_.integerOf(part) == 1; }) == kNoTerm;
  else if (result.padding = take(false, [&](TermId part) { return size && terms_.integerOf(part) == *size - 1; });
           result.padding == kNoTerm)
    return result;
  if (parts.empty() || parts.front().second) return std::nullopt;
  result.roundsUp = true;
  result.adjusted = false;
  result.extent = parts.front().first;
  for (const auto& [part, negative] : std::span(parts).subspan(1))
    result.extent = terms_.arithmetic(negative ? Kind::Sub : Kind::Add, result.extent, part, terms_[term.a].type);
  return result;
}

std::optional<Quotient> Explainer::quotient(TermId value) {
  if (budget_ == 0) return std::nullopt;
  --budget_;
  bool chosen = false;
  for (TermId next = inner(value); next != kNoTerm; next = inner(value)) {
    chosen |= terms_[value].kind == Kind::Ite || terms_[value].kind == Kind::Chosen;
    value = next;
  }
  const Term term = terms_[value];
  const auto either = [&](TermId first, TermId second) {
    const auto found = quotient(first);
    return found ? found : quotient(second);
  };
  std::optional<Quotient> result;
  if (term.kind == Kind::Div || term.kind == Kind::Shr) {
    result = divided(value);
    if (result && chosen && !result->roundsUp) result->adjusted = true;
  } else if (term.kind == Kind::Ceil) {
    const Term division = terms_[peel(term.a)];
    if (division.kind != Kind::Div || division.type != Type::Float) return quotient(term.a);
    const auto whole = [&](TermId real) {
      while (terms_[real].kind == Kind::Single) real = terms_[real].a;
      return terms_[real].kind == Kind::Cast ? terms_[real].a : terms_.cast(real, Type::I64);
    };
    result = Quotient{.extent = whole(division.a), .divisor = whole(division.b), .roundsUp = true};
  } else if (term.kind == Kind::Min || term.kind == Kind::Max) {
    result = either(term.a, term.b);
    if (result) (term.kind == Kind::Min ? result->clamped : result->raised) = true;
  } else if (term.kind == Kind::Ite) {
    result = either(term.b, term.c);
    if (result) std::tie(result->adjusted, result->addsOne) = std::pair(true, false);
  } else if (term.kind == Kind::Add) {
    result = either(term.a, term.b);
    if (!result) return result;
    // n / b + 1, (n - 1) / b + 1 and n / b + (n % b != 0).
    const TermId extra =
        terms_[peel(term.a)].kind == Kind::Div || terms_[peel(term.a)].kind == Kind::Shr ? term.b : term.a;
    const bool one = terms_.integerOf(extra) == 1 || terms_[peel(extra)].type == Type::Bool;
    result->adjusted = !one || result->roundsUp;
    result->roundsUp = true;
    const Term shortened = terms_[peel(result->extent)];
    if (shortened.kind == Kind::Sub && terms_.integerOf(shortened.b) == 1)
      result->extent = shortened.a;
    else
      result->addsOne = !chosen && terms_.integerOf(extra);
  }
  return result;
}

std::string Explainer::renderOperand(TermId value, int precedence) {
  const std::string text = render(value, false);
  const Kind kind = terms_[peel(value)].kind;
  const bool spelledOut = text.find(' ') != std::string::npos && kind <= Kind::BitXor;
  return spelledOut && precedenceOf(kind) < precedence ? "(" + text + ")" : text;
}

std::string Explainer::render(TermId value, bool expand) {
  if (budget_ == 0) return "...";
  --budget_;
  std::string name;
  for (TermId link = value; link != kNoTerm; link = inner(link)) {
    const Origin origin = terms_.origin(link);
    if (terms_[link].kind != Kind::Named) continue;
    const std::string_view field = terms_.keyName(terms_[link].b);
    const bool own = isOwn(origin);
    const std::string written = spelling(link);
    if (written.empty()) continue;
    if (own || name.empty()) name = written;
    if (!own || field.size() == 1) continue;
    if (!expand || origin.role >= Origin::Role::Parameter || terms_[peel(link)].kind > Kind::Max) return name;
  }
  const Term term = terms_[peel(value)];
  if (term.kind == Kind::Constant)
    return term.type == Type::Float ? fmt::format("{}", std::bit_cast<double>(term.value)) : std::to_string(term.value);
  if (term.kind == Kind::Min || term.kind == Kind::Max)
    return fmt::format("{}({}, {})", term.kind == Kind::Min ? "min" : "max", render(term.a, false),
                       render(term.b, false));
  if (term.kind == Kind::Ceil) return fmt::format("ceil({})", render(term.a, false));
  if (term.kind > Kind::BitXor) return name.empty() ? "a run-time value" : name;
  static constexpr std::array kSigns{"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"};
  const int precedence = precedenceOf(term.kind);
  return fmt::format("{} {} {}", renderOperand(term.a, precedence), kSigns[static_cast<std::size_t>(term.kind)],
                     renderOperand(term.b, precedence + 1));
}

} // namespace warplint::symbolic

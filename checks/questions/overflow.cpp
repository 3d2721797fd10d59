#include "checks/questions/overflow.h"

#include <limits>

namespace warplint::checks {
namespace {

/// Larger factors are those of hashes, which mean to wrap.
constexpr std::int64_t kLargestStride = std::int64_t{1} << 24;
constexpr unsigned kDeepestIndex = 24;

struct Step {
  TermId value = kNoTerm;
  bool throughVariable = false;
};

/// The first step of `value` whose result does not fit its type, for the witness.
Step firstOverflow(LaunchView& launch, TermId value, const Assignment& witness, unsigned depth = 0) {
  Terms& terms = launch.terms;
  const Term term = terms[value];
  const bool passes = term.kind == Kind::Named || term.kind == Kind::Cast || term.kind == Kind::Label;
  if (depth > kDeepestIndex || (!passes && term.kind != Kind::Add && term.kind != Kind::Mul && term.kind != Kind::Shl))
    return {};
  if (term.kind == Kind::Mul && terms[term.b].kind == Kind::Constant && terms[term.b].value > kLargestStride) return {};
  for (const TermId part : {term.a, passes ? kNoTerm : term.b})
    if (const Step found = part != kNoTerm ? firstOverflow(launch, part, witness, depth + 1) : Step{};
        found.value != kNoTerm)
      return {found.value, found.throughVariable || term.kind == Kind::Named};
  if (term.kind == Kind::Named || (term.type != Type::I32 && term.type != Type::U32)) return {};
  const auto meant = launch.evaluate(terms.exact(launch.bind(value)), witness);
  return meant && *meant > 0 && symbolic::wrap(*meant, term.type) != *meant ? Step{value} : Step{};
}

} // namespace

std::optional<Overflow> findOverflow(LaunchView& launch, const cuda::Index& index) {
  Terms& terms = launch.terms;
  if (launch.hasInputs(index.value) || !needsNoSpecialInput(launch, index.guard, index.value)) return std::nullopt;
  const TermId meant = terms.exact(launch.bind(index.value));
  const Conditions goal{terms.less(terms.constant(std::numeric_limits<std::int32_t>::max()), meant),
                        terms.exact(launch.bind(index.guard))};
  const Answer answer = launch.example.empty() ? launch.findThread(goal) : launch.findThreadQuickly(goal);
  if (answer.witness() == nullptr) return std::nullopt;
  Assignment witness = *answer.witness();
  const auto reaches = launch.largest(meant, goal, witness);
  const Step step = firstOverflow(launch, index.value, witness);
  if (!reaches || step.value == kNoTerm) return std::nullopt;
  const Location arithmetic = terms.origin(step.value).location();
  return Overflow{fmt::format("an index of the kernel reaches {}, but is computed as {}", *reaches,
                              terms[step.value].type == Type::I32 ? "an int" : "an unsigned int"),
                  arithmetic.valid() ? arithmetic : index.origin.location(),
                  step.throughVariable || !arithmetic.valid(), *reaches};
}

void describeOverflow(const Overflow& overflow, Claim& claim) {
  const Location& product = overflow.arithmetic;
  if (product.valid()) claim.notes.push_back({product, "this arithmetic has 32 bits"});
  if (!overflow.throughVariable) claim.place = product;
}

std::optional<Fix> widenProduct(Editor& /*editor*/, const Launch& /*site*/, const Claim& claim) {
  const Location& product = claim.place;
  if (!product.valid()) return std::nullopt;
  return Fix{"compute the index in 64 bits",
             Applicability::Unsafe,
             {{{product.file, product.begin, product.begin}, "(long long)"}}};
}

} // namespace warplint::checks

#include "cuda/threads.h"

namespace warplint::cuda {

TermId builtinTerm(Terms& terms, BuiltinKind kind, std::size_t axis) {
  const auto index = static_cast<std::int64_t>((3 * static_cast<std::size_t>(kind)) + axis);
  return terms.make({.kind = Kind::Builtin, .type = Type::U32, .value = index, .reads = builtinBit(kind, axis)});
}

TermId rankInBlock(Terms& terms) {
  TermId rank = terms.constant(0);
  for (const std::size_t axis : {2U, 1U, 0U})
    rank = terms.arithmetic(
        Kind::Add, terms.arithmetic(Kind::Mul, rank, builtinTerm(terms, BuiltinKind::BlockDim, axis), Type::I64),
        builtinTerm(terms, BuiltinKind::ThreadIdx, axis), Type::I64);
  return terms.plain(rank);
}

TermId recognizePosition(Terms& terms, TermId value) {
  const Term term = terms.plainTerm(value);
  const auto is = [&](TermId part, BuiltinKind kind, std::size_t axis) {
    return terms[terms.bare(part)].kind == Kind::Builtin && terms.reads(part) == builtinBit(kind, axis);
  };
  const auto isProduct = [&](TermId part, BuiltinKind count, std::size_t axis) {
    const Term& product = terms[terms.bare(part)];
    return product.kind == Kind::Mul && ((is(product.a, count, axis) && is(product.b, BuiltinKind::BlockDim, axis)) ||
                                         (is(product.b, count, axis) && is(product.a, BuiltinKind::BlockDim, axis)));
  };
  for (std::size_t axis = 0; axis < 3 && (term.reads & kBareBuiltins) != 0; ++axis) {
    const auto tag = static_cast<std::int64_t>(axis);
    if (term.kind == Kind::Mul && isProduct(value, BuiltinKind::GridDim, axis))
      return terms.label(value, 3 + tag, strideBit(axis));
    for (const auto& [product, thread] : {std::pair(term.a, term.b), std::pair(term.b, term.a)})
      if (term.kind == Kind::Add && isProduct(product, BuiltinKind::BlockIdx, axis) &&
          is(thread, BuiltinKind::ThreadIdx, axis))
        return terms.label(value, tag, globalIndexBit(axis));
  }
  return value;
}

TermId toDim3(Terms& terms, TermId value) {
  const Term term = terms.plainTerm(value);
  if (term.kind == Kind::Ite && term.type == Type::Other)
    return terms.ite(term.a, toDim3(terms, term.b), toDim3(terms, term.c));
  // Of a value whose type is lost, not even the number of axes is known.
  if (term.type == Type::Other && term.kind > Kind::Constant) return value;
  TermId result = terms.with(terms.make({.kind = Kind::Zero}), terms.key("x"), terms.cast(value, Type::U32));
  for (const char* axis : {"y", "z"}) result = terms.with(result, terms.key(axis), terms.constant(1, Type::U32));
  return result;
}

} // namespace warplint::cuda

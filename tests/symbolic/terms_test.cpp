#include "symbolic/intervals.h"
#include "symbolic/memory.h"

#include <gtest/gtest.h>

namespace warplint::symbolic {
namespace {

TEST(Terms, FoldInTheirType) {
  Terms terms;
  const auto number = [&](std::int64_t value, Type type) { return terms.constant(value, type); };
  EXPECT_EQ(terms.integerOf(terms.arithmetic(Kind::Sub, number(0, Type::U32), number(1, Type::U32), Type::U32)),
            0xFFFFFFFF);
  EXPECT_EQ(terms.integerOf(terms.cast(number(300, Type::I32), Type::U8)), 44);
  EXPECT_EQ(terms.integerOf(terms.arithmetic(Kind::Div, number(-7, Type::I32), number(2, Type::I32), Type::I32)), -3);
  EXPECT_EQ(terms.integerOf(terms.arithmetic(Kind::Div, number(1, Type::I32), number(0, Type::I32), Type::I32)),
            std::nullopt);
}

TEST(Terms, SinglePrecisionLosesTheLastBit) {
  Terms terms;
  const TermId rounded = terms.single(terms.cast(terms.constant((1 << 24) + 1), Type::Float));
  EXPECT_EQ(terms.integerOf(terms.cast(rounded, Type::I64)), 1 << 24);
}

TEST(Terms, ExactUndoesTheWrap) {
  Terms terms;
  const TermId rows = terms.symbol(Type::U32);
  const TermId product = terms.plain(terms.arithmetic(Kind::Mul, rows, terms.constant(1 << 20, Type::U32), Type::U32));
  Evaluator evaluator(terms);
  EXPECT_EQ(evaluator.evaluate(product, {{rows, 4097}}), 1 << 20);
  EXPECT_EQ(evaluator.evaluate(terms.exact(product), {{rows, 4097}}), std::int64_t{4097} << 20);
}

TEST(Terms, AGapFlowsIntoWhatIsComputedFromIt) {
  Terms terms;
  const TermId lost = terms.gap(Type::I32, {GapKind::Limit, "too long", {}});
  const TermId sum = terms.arithmetic(Kind::Add, lost, terms.symbol(Type::I32), Type::I32);
  ASSERT_TRUE(terms.has(sum, trait::kGap));
  EXPECT_EQ(terms.gapIn(terms.plain(sum)).reason, "too long");
  EXPECT_FALSE(terms.has(terms.symbol(Type::I32), trait::kGap));
}

TEST(Intervals, NarrowByConditions) {
  Terms terms;
  const TermId thread = terms.symbol(Type::U32);
  const std::vector<TermId> conditions{terms.less(thread, terms.constant(64))};
  Intervals intervals(terms, conditions);
  const TermId doubled = terms.plain(terms.arithmetic(Kind::Mul, thread, terms.constant(2, Type::U32), Type::U32));
  EXPECT_TRUE(intervals.of(doubled) == (Interval{0, 126}));
  const TermId wrapped = terms.plain(terms.arithmetic(Kind::Sub, thread, terms.constant(1, Type::U32), Type::U32));
  EXPECT_TRUE(intervals.of(wrapped).high == 0xFFFFFFFF);
}

TEST(Memory, AJoinKeepsBothValuesWithTheirCondition) {
  Memory memory;
  Terms& terms = memory.terms;
  const TermId flag = terms.symbol(Type::Bool);
  const TermId variable = memory.create({.storage = Storage::Stack, .type = Type::I32});
  State then;
  memory.store(then, variable, terms.constant(1, Type::I32));
  State otherwise = then;
  memory.assume(then, flag);
  memory.store(then, variable, terms.constant(2, Type::I32));
  memory.assume(otherwise, terms.negate(flag));
  memory.merge(then, otherwise);
  const TermId value = memory.load(otherwise, variable, Type::I32);
  EXPECT_EQ(memory.prover.evaluate(value, {{flag, 1}}), 2);
  EXPECT_EQ(memory.prover.evaluate(value, {{flag, 0}}), 1);
}

} // namespace
} // namespace warplint::symbolic

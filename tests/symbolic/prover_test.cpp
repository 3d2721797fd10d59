#include "symbolic/prover.h"

#include <gtest/gtest.h>

#include <type_traits>

namespace warplint::symbolic {
namespace {

static_assert(!std::is_constructible_v<bool, Answer>, "a caller must say which of the three answers it means");

class ProverTest : public testing::Test {
protected:
  TermId compute(Kind kind, TermId left, TermId right, Type type = Type::I32) {
    return terms.plain(terms.arithmetic(kind, left, right, type));
  }
  TermId number(std::int64_t value, Type type = Type::I32) { return terms.constant(value, type); }
  TermId within(TermId value, std::int64_t low, TermId end) {
    return terms.both(terms.less(number(low - 1), value), terms.less(value, end));
  }

  Terms terms;
  Prover prover{terms};
  TermId a = terms.symbol(Type::I32);
  TermId b = terms.symbol(Type::I32);
  TermId lost = terms.gap(Type::I32, {GapKind::UnseenCode, "unseen", {}});
};

TEST_F(ProverTest, FindsAWitnessThatNoGuessWould) {
  const auto leaves = [&](std::int64_t divisor, std::int64_t rest) {
    return terms.equal(compute(Kind::Rem, a, number(divisor)), number(rest));
  };
  const Conditions goal{within(a, 0, number(89 * 97)), leaves(89, 7), leaves(97, 50)};
  EXPECT_FALSE(prover.findQuickly(goal).refuted());
  const Answer answer = prover.find(goal);
  ASSERT_NE(answer.witness(), nullptr);
  EXPECT_EQ(answer.witness()->at(a) % 89, 7);
  EXPECT_EQ(answer.witness()->at(a) % 97, 50);
}

TEST_F(ProverTest, ProvesWhatIntervalsCannot) {
  const TermId row = terms.symbol(Type::I32);
  const TermId column = terms.symbol(Type::I32);
  const TermId index = compute(Kind::Add, compute(Kind::Mul, row, a), column);
  const TermId beyond = terms.negate(terms.less(index, compute(Kind::Mul, a, b)));
  EXPECT_TRUE(prover.find({within(row, 0, b), within(column, 0, a), beyond}).refuted());
  EXPECT_TRUE(prover.find({within(row, 0, compute(Kind::Add, b, number(1))), within(column, 0, a), beyond}).found());
}

TEST_F(ProverTest, UnsignedWrapsAndSignedDoesNot) {
  const TermId count = terms.symbol(Type::U32);
  EXPECT_TRUE(prover.find({terms.less(compute(Kind::Add, count, number(1, Type::U32), Type::U32), count)}).found());
  EXPECT_FALSE(prover.find({terms.less(compute(Kind::Add, a, number(1)), a)}).found());
}

TEST_F(ProverTest, AWitnessDoesNotRestOnAGap) {
  const Answer answer = prover.find({terms.less(number(1024), lost)});
  ASSERT_NE(answer.gap(), nullptr);
  EXPECT_EQ(answer.gap()->reason, "unseen");
}

TEST_F(ProverTest, AGapThatDoesNotMatterSpoilsNothing) {
  const TermId large = terms.less(number(1024), a);
  EXPECT_TRUE(prover.find({terms.either(large, terms.less(number(0), lost))}).found());
  EXPECT_TRUE(prover.find({large}, {terms.less(number(0), lost)}).found());
  EXPECT_TRUE(prover.find({terms.less(lost, a), terms.less(a, lost)}).refuted());
}

TEST_F(ProverTest, WhatIsGivenRefutesAndBinds) {
  EXPECT_TRUE(prover.find({terms.less(number(1024), a)}, {terms.less(a, b), terms.less(b, number(1025))}).refuted());
  const Answer answer =
      prover.find({terms.less(number(1024), a)}, {terms.equal(compute(Kind::Rem, a, number(1000)), number(7))});
  ASSERT_NE(answer.witness(), nullptr);
  EXPECT_EQ(answer.witness()->at(a) % 1000, 7);
}

TEST_F(ProverTest, ItsLimitGivesUnknownAndNotNo) {
  // The least solution has 16 digits.
  const TermId c = terms.symbol(Type::I64);
  TermId sum = number(0, Type::I64);
  for (const TermId each : {terms.symbol(Type::I64), terms.symbol(Type::I64), c})
    sum = compute(Kind::Add, sum, compute(Kind::Mul, each, compute(Kind::Mul, each, each, Type::I64), Type::I64),
                  Type::I64);
  const Answer answer = prover.find({terms.equal(sum, number(33, Type::I64))});
  ASSERT_NE(answer.gap(), nullptr);
  EXPECT_EQ(answer.gap()->kind, GapKind::Undecided);
}

TEST_F(ProverTest, TwoReadsOfOneItemAgree) {
  const TermId array = terms.symbol(Type::Other);
  const TermId differ = terms.negate(terms.equal(terms.select(array, a, Type::I32), terms.select(array, b, Type::I32)));
  EXPECT_TRUE(prover.find({differ}).found());
  EXPECT_TRUE(prover.find({differ, terms.equal(a, b)}).refuted());
}

TEST_F(ProverTest, Maximizes) {
  const Conditions goal{within(a, 0, number(100)), terms.equal(compute(Kind::Rem, a, number(7)), number(3))};
  const Answer answer = prover.find(goal);
  ASSERT_NE(answer.witness(), nullptr);
  Assignment witness = *answer.witness();
  EXPECT_EQ(prover.maximize(a, goal, {}, witness), 94);
}

} // namespace
} // namespace warplint::symbolic

// The tests and assertions of GoogleTest.
#pragma once
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

namespace testing {
struct Test { virtual ~Test(); virtual void SetUp(), TearDown(); };
template <class T> struct TestWithParam : Test { static const T& GetParam(); };
template <class... T> struct Types {};
void InitGoogleTest(int*, char**);
struct __Report { template <class T> __Report operator<<(const T&) const; };
}
int RUN_ALL_TESTS();

#define TEST(suite, name) void suite##_##name##_Test()
#define TEST_F(Fixture, name) struct Fixture##_##name##_Test : Fixture { void TestBody(); }; void Fixture##_##name##_Test::TestBody()
#define TEST_P TEST_F
#define TYPED_TEST(Fixture, name) template <class TypeParam> struct Fixture##_##name##_Test : Fixture<TypeParam> { \
  using TestFixture = Fixture<TypeParam>; void TestBody(); }; \
  template <class TypeParam> void Fixture##_##name##_Test<TypeParam>::TestBody()
#define TYPED_TEST_SUITE(...)
#define TYPED_TEST_CASE(...)
#define INSTANTIATE_TEST_SUITE_P(...)
#define INSTANTIATE_TEST_CASE_P(...)

#define EXPECT_TRUE(...) if (__VA_ARGS__) {} else ::testing::__Report()
#define EXPECT_FALSE(...) EXPECT_TRUE(!(__VA_ARGS__))
#define EXPECT_EQ(a, b) EXPECT_TRUE((a) == (b))
#define EXPECT_NE(a, b) EXPECT_TRUE((a) != (b))
#define EXPECT_LT(a, b) EXPECT_TRUE((a) < (b))
#define EXPECT_LE(a, b) EXPECT_TRUE((a) <= (b))
#define EXPECT_GT(a, b) EXPECT_TRUE((a) > (b))
#define EXPECT_GE(a, b) EXPECT_TRUE((a) >= (b))
#define EXPECT_NEAR(a, b, error) EXPECT_TRUE((a) - (b) <= (error))
#define EXPECT_FLOAT_EQ EXPECT_EQ
#define EXPECT_DOUBLE_EQ EXPECT_EQ
// A failed assertion is a path that ends in failure. What follows the macro is its message.
#define ASSERT_TRUE(...) if (__VA_ARGS__) {} else if (true) __builtin_abort(); else ::testing::__Report()
#define ASSERT_FALSE(...) ASSERT_TRUE(!(__VA_ARGS__))
#define ASSERT_EQ(a, b) ASSERT_TRUE((a) == (b))
#define ASSERT_NE(a, b) ASSERT_TRUE((a) != (b))
#define ASSERT_LT(a, b) ASSERT_TRUE((a) < (b))
#define ASSERT_LE(a, b) ASSERT_TRUE((a) <= (b))
#define ASSERT_GT(a, b) ASSERT_TRUE((a) > (b))
#define ASSERT_GE(a, b) ASSERT_TRUE((a) >= (b))
#define ASSERT_NEAR(a, b, error) ASSERT_TRUE((a) - (b) <= (error))
#define ASSERT_FLOAT_EQ ASSERT_EQ
#define ASSERT_DOUBLE_EQ ASSERT_EQ
#define FAIL() ASSERT_TRUE(false)
#define GTEST_SKIP() ASSERT_TRUE(false)

#include "frontend/chevrons.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace warplint::frontend {
namespace {

std::string joined(std::string text) {
  joinChevrons(text);
  return text;
}

TEST(Chevrons, AreJoinedAtTheirOuterEnds) {
  EXPECT_EQ(joined("k<< <1, 2>> >(a);"), "k<<< 1, 2 >>>(a);");
  EXPECT_EQ(joined("k < < < 1, 2 > > > (a);"), "k <<<   1, 2   >>> (a);");
  EXPECT_EQ(joined("k<<<1, 2>> >();"), "k<<<1, 2 >>>();");
  EXPECT_EQ(joined("k<T> << <f(a >> 1), n >> 2 >> >();"), "k<T> <<< f(a >> 1), n >> 2  >>>();");
  EXPECT_EQ(joined("k<< <1, size<A<B> > >> >();"), "k<<< 1, size<A<B> >  >>>();");
  EXPECT_EQ(joined("k<< <A<B<C<int> > >::n, 2>> >();"), "k<<< A<B<C<int> > >::n, 2 >>>();");
  EXPECT_EQ(joined("int n = 1'0; k<< <1, 2>> >();"), "int n = 1'0; k<<< 1, 2 >>>();");
}

TEST(Chevrons, AreJoinedInMacros) {
  EXPECT_EQ(joined("#define ON(g, b) << <g, b>> >\nint x;"), "#define ON(g, b) <<< g, b >>>\nint x;");
  EXPECT_EQ(joined("#define L k<< \\\n<1, 2>>>()"), "#define L k<<< \\\n1, 2>>>()");
}

TEST(Chevrons, LeaveOtherCodeAlone) {
  for (const char* text : {
           "friend S& operator<< <T>(S&, A<B<C<T> > >);",
           "friend S& operator /* shift */ << <>(S&, T);",
           "k<<<1, 2>>>(); A<B<C<int> > > x;",
           "// k<< <1, 2>> >();",
           "// a \\\r\n k<< <1, 2>> >();",
           "/* k<< <1, 2>> >(); */",
           "puts(\"\\\" k<< <1, 2>> >()\");",
           "puts(R\"x(\n)\" k<< <1, 2>> >())x\");",
           "<<<<<<< HEAD\n< <\n>>>>>>> main",
       })
    EXPECT_EQ(joined(text), text);
}

TEST(Chevrons, OnlyEverMoveBlanks) {
  constexpr std::array pieces = {"<", "<<", ">", ">>", " ", "\n", "\\", "(", ")", "\"", "'", "R\"", "/", "*", "k", ";"};
  const auto withoutBlanks = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\\'; });
    return text;
  };
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  int changed = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (int piece = 0; piece < 14; ++piece) text += pieces.at(random() % pieces.size());
    const std::string result = joined(text);
    ASSERT_TRUE(std::ranges::is_permutation(result, text)) << text;
    ASSERT_EQ(withoutBlanks(result), withoutBlanks(text)) << text;
    changed += result != text ? 1 : 0;
  }
  EXPECT_GT(changed, 100);
}

} // namespace
} // namespace warplint::frontend

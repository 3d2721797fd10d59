// The fixer, against a toy linter whose findings are words.
#include "fix/edit_set.h"
#include "fix/fixer.h"
#include "hand_made.h"
#include "support/temp_project.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Edit edit(std::uint32_t begin, std::uint32_t end, std::string text, const std::string& file = kFile) {
  return {{file, begin, end}, std::move(text)};
}

Fix safe(std::vector<Edit> edits) { return {"title", Applicability::Safe, std::move(edits)}; }

/// Reports each occurrence of a rule's word. Each ! is a parse error.
struct Toy {
  using Propose = std::function<Fix(const Location&, const std::string& text)>;

  std::map<std::string, Propose> rules;
  std::string root = kRoot;
  std::string file = kFile;
  unsigned lints = 0;

  static Propose replaceBy(const std::string& word) {
    return [word](const Location& place, const std::string&) { return safe({{place, word}}); };
  }

  Report lint(const Sources& sources) {
    ++lints;
    const std::string& text = sources.find(file)->text();
    Report report{.root = root, .units = {{file, static_cast<std::uint32_t>(std::ranges::count(text, '!'))}}};
    for (std::size_t at = 0; at < text.size(); ++at)
      for (const auto& [word, propose] : rules)
        if (text.compare(at, word.size(), word) == 0) {
          const Location place = placeOf(text, word, at, file);
          report.findings.push_back({word, Severity::Warning, place, word, {}, propose(place, text)});
        }
    return report;
  }

  fix::Outcome fix(const Sources& sources, fix::Request request = {}) {
    request.lint = [this](const Sources& texts) { return lint(texts); };
    return fix::applyFixes(request, sources);
  }

  fix::Outcome fix(const std::string& text, fix::Request request = {}) {
    return fix(Sources(Overlay{{file, text}}), std::move(request));
  }

  std::string fixed(const std::string& text) { return fix(text).overlay.at(file); }
};

TEST(EditSet, SharesIdenticalEditsAndKeepsTheOrderOfInsertions) {
  fix::EditSet edits;
  EXPECT_TRUE(edits.add(safe({edit(0, 0, "z"), edit(0, 0, "a"), edit(1, 2, "B")})));
  EXPECT_TRUE(edits.add(safe({edit(0, 0, "z"), edit(1, 1, "<"), edit(2, 2, ">")})));
  EXPECT_EQ(edits.apply(kFile, "012"), "za0<B>2");
}

TEST(EditSet, TakesNothingOfAFixThatConflicts) {
  fix::EditSet edits;
  ASSERT_TRUE(edits.add(safe({edit(1, 4, "X"), edit(5, 5, "Y")})));
  EXPECT_FALSE(edits.add(safe({edit(0, 1, "free"), edit(3, 5, "overlaps")})));
  EXPECT_FALSE(edits.add(safe({edit(2, 2, "inside")})));
  EXPECT_FALSE(edits.add(safe({edit(5, 5, "another")})));
  EXPECT_EQ(edits.apply(kFile, "012345"), "0X4Y5");
}

TEST(EditSet, MovesALocationWithItsText) {
  fix::EditSet edits;
  ASSERT_TRUE(edits.add(safe({edit(2, 2, "<<"), edit(3, 4, "long"), edit(5, 5, ">>")})));
  EXPECT_EQ(edits.moved({kFile, 2, 5}), placeOf(edits.apply(kFile, "0123456"), "2long4"));
  EXPECT_EQ(edits.moved({kFile, 5, 7}), placeOf(edits.apply(kFile, "0123456"), "56"));
}

TEST(Fixer, AddsASharedHelperOnceAndLintsTwice) {
  Toy toy{{{"bad",
            [](const Location& place, const std::string&) { return safe({edit(0, 0, "helper "), {place, "ok"}}); }}}};
  const fix::Outcome outcome = toy.fix("x bad bad");
  ASSERT_EQ(outcome.changes.size(), 1U);
  EXPECT_EQ(outcome.changes[0].oldText, "x bad bad");
  EXPECT_EQ(outcome.changes[0].newText, "helper x ok ok");
  EXPECT_THAT(outcome.fixed, ElementsAre(true, true));
  EXPECT_EQ(toy.lints, 2U);
}

TEST(Fixer, AppliesAConflictingFixInTheNextRound) {
  const auto append = [](const std::string& tail) {
    return [tail](const Location& place, const std::string& text) {
      return safe({{place, "_"}, edit(text.size(), text.size(), tail)});
    };
  };
  Toy toy{{{"a", append(" 1")}, {"b", append(" 2")}}};
  const fix::Outcome outcome = toy.fix("a b.");
  EXPECT_EQ(outcome.overlay.at(kFile), "_ _. 1 2");
  EXPECT_THAT(outcome.fixed, ElementsAre(true, true));
}

TEST(Fixer, FixesWhatAFixUncovers) {
  Toy toy{{{"one", Toy::replaceBy("two")}, {"two", Toy::replaceBy("fine")}}};
  EXPECT_EQ(toy.fixed("one"), "fine");
}

TEST(Fixer, DropsOnlyTheFixesThatBreakTheParse) {
  Toy toy{{{"a", Toy::replaceBy("A")}, {"x", Toy::replaceBy("!")}}};
  const fix::Outcome outcome = toy.fix("! a x a a x a");
  EXPECT_EQ(outcome.overlay.at(kFile), "! A x A A x A");
  EXPECT_THAT(outcome.fixed, ElementsAre(true, false, true, true, false, true));
  ASSERT_EQ(outcome.dropped.size(), 2U);
  EXPECT_THAT(outcome.dropped[0].reason, HasSubstr("would not parse"));
}

TEST(Fixer, DropsAFixThatLeavesItsFinding) {
  Toy toy{{{"a", Toy::replaceBy("A")}, {"x", Toy::replaceBy("(x)")}}};
  const fix::Outcome outcome = toy.fix("x a x");
  EXPECT_EQ(outcome.overlay.at(kFile), "x A x");
  ASSERT_EQ(outcome.dropped.size(), 2U);
  EXPECT_THAT(outcome.dropped[1].reason, HasSubstr("remains"));
}

TEST(Fixer, DropsAFixThatHidesALaunchFromTheAnalysis) {
  Toy toy{{{"a", Toy::replaceBy("?")}}};
  const auto lint = [&](const Sources& sources) {
    Report report = toy.lint(sources);
    report.launches = {{.location = {kFile}, .notAnalyzed = sources.find(kFile)->text() == "?" ? "lost" : ""}};
    return report;
  };
  EXPECT_TRUE(fix::applyFixes({.lint = lint}, Sources(Overlay{{kFile, "a"}})).changes.empty());
}

TEST(Fixer, DropsAFixThatUndoesASuppression) {
  Toy toy{{{"a", Toy::replaceBy("\n")}, {"s", Toy::replaceBy("S")}}};
  const auto lint = [&](const Sources& sources) {
    Report report = toy.lint(sources);
    if (sources.find(kFile)->text() == "sa") {
      report.hidden.suppressed = {report.findings.front()};
      report.findings.erase(report.findings.begin());
    }
    return report;
  };
  const fix::Outcome outcome = fix::applyFixes({.lint = lint}, Sources(Overlay{{kFile, "sa"}}));
  EXPECT_TRUE(outcome.changes.empty());
  EXPECT_THAT(outcome.dropped.at(0).reason, HasSubstr("suppression"));
}

TEST(Fixer, LeavesFixesThatUndoEachOther) {
  Toy toy{{{"a", Toy::replaceBy("A")}, {"x", Toy::replaceBy("y")}, {"y", Toy::replaceBy("x")}}};
  const std::string once = toy.fixed("a x");
  EXPECT_TRUE(once.starts_with("A "));
  EXPECT_EQ(toy.fixed("A x"), "A" + once.substr(1));
}

TEST(Fixer, AppliesUnsafeFixesOnlyOnRequest) {
  Toy toy{{{"a",
            [](const Location& place, const std::string&) { return Fix{"", Applicability::Unsafe, {{place, "A"}}}; }}}};
  EXPECT_EQ(toy.fixed("a"), "a");
  EXPECT_EQ(toy.fix("a", {.includeUnsafe = true}).overlay.at(kFile), "A");
}

TEST(Fixer, RefusesEditsThatItMustNotOrCannotMake) {
  const Sources sources({{kFile, "a"}, {"/project2/b.h", "b"}, {"/project/vendor.h", "v"}});
  for (const auto& [stray, reason] :
       std::vector<std::pair<Edit, std::string>>{{edit(0, 1, "", "/project2/b.h"), "outside the project"},
                                                 {edit(0, 1, "", "/project/vendor.h"), "excluded"},
                                                 {edit(1, 9, ""), "do not fit the file"},
                                                 {edit(0, 1, "other"), "do not fit together"}}) {
    Toy toy{{{"a", [&stray](const Location& place, const std::string&) { return safe({{place, "A"}, stray}); }}}};
    const fix::Outcome outcome =
        toy.fix(sources, {.mayEdit = [](const std::string& file) { return !file.ends_with("vendor.h"); }});
    EXPECT_TRUE(outcome.changes.empty());
    ASSERT_EQ(outcome.dropped.size(), 1U);
    EXPECT_THAT(outcome.dropped[0].reason, HasSubstr(reason));
  }
}

TEST(Fixer, KeepsTheEncodingOverSeveralRounds) {
  using namespace std::string_literals;
  for (const auto& [before, after] :
       std::vector<std::pair<std::string, std::string>>{{"\xff\xfe"s + "a\0\r\0\n\0"s, "\xff\xfe"s + "c\0\r\0\n\0"s},
                                                        {"\xef\xbb\xbf"s + "a\r\n", "\xef\xbb\xbf"s + "c\r\n"},
                                                        {"a // \xe9", "c // \xe9"}}) {
    const TempProject project{{"a.cu", before}};
    Toy toy{{{"a", Toy::replaceBy("b")}, {"b", Toy::replaceBy("c")}}, project.root(), project.path("a.cu")};
    const fix::Outcome outcome = toy.fix(Sources());
    ASSERT_EQ(outcome.changes.size(), 1U);
    EXPECT_EQ(outcome.changes[0].oldBytes, before);
    EXPECT_EQ(outcome.changes[0].newBytes, after);
  }
}

} // namespace
} // namespace warplint::test

#include "model/source_text.h"
#include "support/temp_project.h"

#include <gtest/gtest.h>

#include <sys/stat.h>

#include <random>

namespace warplint {
namespace {

using namespace std::string_literals;

TEST(SourceText, DecodesMarksAndUtf16) {
  EXPECT_EQ(SourceText::decode("\xEF\xBB\xBFint").text(), "int");
  EXPECT_EQ(SourceText::decode("\xFF\xFEi\0\xE9\0\x3D\xD8\x00\xDE"s).text(), "i\xC3\xA9\xF0\x9F\x98\x80");
  EXPECT_EQ(SourceText::decode("\xFE\xFF\0i\0n"s).text(), "in");
  EXPECT_EQ(SourceText::decode("i\0n\0t\0"s).text(), "int");
  EXPECT_EQ(SourceText::decode("// caf\xE9\r\n").text(), "// caf\xE9\r\n");
}

TEST(SourceText, EncodingGivesAnyBytesBack) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const std::string alphabet = "a\n\r\0\xD8\xDC\xFF\xFE\xED\x80"s;
  for (const std::string& start : {""s, "\xFF\xFE"s, "\xFE\xFF"s, "\xEF\xBB\xBF"s, "a\0b\0"s})
    for (int round = 0; round < 2000; ++round) {
      std::string bytes = start;
      for (auto left = random() % 12; left > 0; --left) bytes += alphabet[random() % alphabet.size()];
      const SourceText source = SourceText::decode(bytes);
      ASSERT_EQ(source.encode(source.text()), bytes);
    }
}

TEST(SourceText, ColumnsCountCharacters) {
  const SourceText source = SourceText::decode("a\r\n\xC3\xA9\xE9\tx\ry");
  EXPECT_EQ(source.position(7).line, 2U);
  EXPECT_EQ(source.position(7).column, 4U);
  EXPECT_EQ(source.lineCount(), 3U);
  EXPECT_EQ(source.line(1), "a");
  EXPECT_EQ(source.line(3), "y");
  EXPECT_EQ(source.lineEnd(0), "\r\n");
  EXPECT_EQ(source.lineEnd(9), "\r");
  EXPECT_EQ(source.position(99).column, 2U);
}

TEST(Sources, ReadsOnceAndPrefersTheOverlay) {
  const test::TempProject folder{{"a.cu", "old"}, {"b.cu", "disk"}};
  const Sources sources(Overlay{{folder.path("b.cu"), "typed"}});
  EXPECT_EQ(sources.find(folder.path("a.cu"))->text(), "old");
  folder.write("a.cu", "new");
  EXPECT_EQ(sources.find(folder.path("a.cu"))->text(), "old");
  EXPECT_EQ(sources.find(folder.path("b.cu"))->text(), "typed");
  ASSERT_EQ(::mkfifo(folder.path("pipe.cu").c_str(), 0600), 0);
  EXPECT_EQ(sources.find(folder.path("pipe.cu")), nullptr);
}

} // namespace
} // namespace warplint

// The built-in headers accept real code, and agree with the toolkit where there is one.
#include "frontend/builtin_files.h"
#include "parsed.h"

#include <gmock/gmock.h>

#include <sstream>

namespace warplint::test {
namespace {

ParseRequest requestForInput(const std::string& name) {
  return {.file = WARPLINT_SOURCE_DIR "/tests/frontend/inputs/" + name, .root = WARPLINT_SOURCE_DIR};
}

/// An #include for each name in these sections of names.txt.
std::string includesOf(std::initializer_list<std::string_view> sections) {
  std::istringstream names(std::string(*frontend::builtinText(frontend::builtinPath("names.txt"))));
  std::string includes;
  bool wanted = false;
  for (std::string word; names >> word;) {
    if (word.starts_with('#'))
      std::getline(names, word);
    else if (word.starts_with('['))
      wanted = std::ranges::count(sections, word) != 0;
    else if (wanted && !word.ends_with(':'))
      includes += "#include <" + word + ">\n";
  }
  std::ranges::replace(includes, '*', 'x');
  return includes;
}

TEST(BuiltinHeaders, ParseTogetherInEveryStandard) {
  const TempProject project{{"a.cu", includesOf({"[cuda]", "[cccl]", "[torch]"})}};
  ParseRequest request = requestFor(project);
  for (const char* standard : {"c++14", "c++20"}) {
    request.standard = standard;
    const Parsed parsed = parse(request);
    EXPECT_EQ(parsed.errors(), 0) << standard;
    EXPECT_THAT(parsed.unit.outcome.missingHeaders, testing::IsEmpty());
  }
}

TEST(BuiltinHeaders, AreSafeFromMacrosOfOneLetter) {
  std::string code;
  for (char name = 'A'; name <= 'Z'; ++name) code += std::string("#define ") + name + " 1\n";
  EXPECT_EQ(parseText(code + includesOf({"[cuda]", "[cccl]", "[torch]"}) + "static_assert(N + T == 2);").errors(), 0);
}

TEST(BuiltinHeaders, NeedNoHeaderOfTheMachine) {
  const TempProject project{{"a.cu", includesOf({"[cuda]", "[cccl]", "[torch]", "[absent]", "[c]", "[c++]"})}};
  for (ParseRequest request : {requestFor(project), requestForInput("toolkit.cu"), requestForInput("extension.cu")}) {
    request.sysroot = "/no-such-root";
    const Parsed parsed = parse(request);
    EXPECT_EQ(parsed.errors(), 0) << request.file;
    EXPECT_THAT(parsed.filesRead(), testing::ElementsAre(request.file));
  }
}

TEST(BuiltinHeaders, AcceptCodeForTheToolkitAndForPyTorch) {
  for (const char* input : {"toolkit.cu", "extension.cu"}) {
    const Parsed parsed = parse(requestForInput(input));
    EXPECT_EQ(parsed.errors(), 0) << input;
    EXPECT_EQ(parsed.passes.size(), 1) << input;
  }
}

TEST(BuiltinHeaders, AgreeWithTheToolkit) {
  if (installedToolkit().empty()) GTEST_SKIP() << "no CUDA toolkit";
  ParseRequest request = requestForInput("toolkit.cu");
  request.toolkit = installedToolkit();
  const Parsed builtin = parse(request, {.withConstants = true});
  const Parsed real = parse(request, {.faithfulRungOnly = true, .withConstants = true});
  EXPECT_EQ(real.errors(), 0);

  int compared = 0;
  for (const auto& [name, value] : builtin.passes[0].constants) {
    const auto found = real.passes[0].constants.find(name);
    if (found == real.passes[0].constants.end()) continue;
    EXPECT_EQ(value, found->second) << name;
    ++compared;
  }
  EXPECT_GT(compared, 500);
}

} // namespace
} // namespace warplint::test

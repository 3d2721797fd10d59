#include "hand_made.h"
#include "policy/config.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

policy::Config parse(const std::string& bytes) { return policy::parseConfig(bytes, kRoot, "s.yaml"); }

TEST(Config, ReadsEverySetting) {
  const policy::Config config = parse(R"(version: 1
select: [empty-launch, "block-*"]
extend-select: missing-sync, unchecked-launch
ignore:
  - block-not-warp-multiple
exclude: [./vendor, "*.gen.cu"]
per-file-ignores:
  "tests/**": [unchecked-launch]
flags: [-Iinclude, -D A=1, "'-DB=x y'"]
compile-commands: out/release
cuda-path: none
baseline: ci/known.json
check-wrappers: [my::check, CHECK()]
sync-wrappers: wait
check: immediately
sync: every-launch
min-idle-percent: 5%
)");
  EXPECT_THAT(config.rules.appliedTo({}),
              ElementsAre("block-too-large", "empty-launch", "missing-sync", "unchecked-launch"));
  EXPECT_THAT(config.exclude, ElementsAre("/vendor", "*.gen.cu"));
  ASSERT_EQ(config.perFileIgnores.size(), 1U);
  EXPECT_EQ(config.perFileIgnores[0].pattern, "tests/**");
  EXPECT_THAT(config.flags, ElementsAre("-Iinclude", "-D", "A=1", "-DB=x y"));
  EXPECT_EQ(config.database, "/project/out/release");
  EXPECT_EQ(config.cudaPath, "none");
  EXPECT_EQ(config.baseline, "/project/ci/known.json");
  EXPECT_THAT(config.analysis.checkWrappers, ElementsAre("CHECK", "my::check"));
  EXPECT_THAT(config.analysis.syncWrappers, ElementsAre("wait"));
  EXPECT_EQ(config.analysis.check, CheckPolicy::Immediately);
  EXPECT_EQ(config.analysis.sync, SyncPolicy::EveryLaunch);
  EXPECT_EQ(config.analysis.minIdlePercent, 5U);
}

TEST(Config, MayBeEmpty) {
  for (const char* text :
       {"", "# nothing\n", "---\n", "ignore:\nexclude: []\n", "ignore: ~\nbaseline: null\ncheck:\nselect:\n"}) {
    const policy::Config config = parse(text);
    EXPECT_THAT(config.rules.appliedTo({"empty-launch"}), ElementsAre("empty-launch")) << text;
    EXPECT_EQ(config.baseline, "");
  }
}

TEST(Config, IsReadHoweverItWasSaved) {
  const std::string plain = "check: immediately\r\n";
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : plain) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& bytes : {plain, "\xef\xbb\xbf" + plain, little, big, "# gr\xf6\xdf\x65\n" + plain,
                                   "# \x95\x5c\r" + plain, std::string("{\"check\": \"immediately\"}")})
    EXPECT_EQ(parse(bytes).analysis.check, CheckPolicy::Immediately) << bytes;
}

TEST(Config, NamesTheLineAndTheCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n\nignor: []", "s.yaml:3: unknown setting 'ignor'; did you mean 'ignore'?"},
           {"check_wrappers: [a]", "s.yaml:1: unknown setting 'check_wrappers'; did you mean 'check-wrappers'?"},
           {"zzz: 1", "s.yaml:1: unknown setting 'zzz'; the settings are baseline, check,"},
           {"ignore:\r  - empty-launch\r  - missing-snyc",
            "s.yaml:3: unknown rule 'missing-snyc'; did you mean 'missing-sync'?"},
           {"check: imediately", "s.yaml:1: 'check' is 'eventually' or 'immediately', not 'imediately'; did you mean"},
           {"min-idle-percent: 101", "s.yaml:1: 'min-idle-percent' is a whole number from 0 to 100, not '101'"},
           {"version: 2", "s.yaml:1: this warplint reads settings of version 1, not '2'"},
           {"ignore: []\nignore: []", "s.yaml:2: 'ignore' is set twice"},
           {"\ncheck: [a]", "s.yaml:2: 'check' lacks a plain value"},
           {"exclude:\n  - *.cu", "s.yaml:2: a value that starts with * or ! needs quotes"},
           {"per-file-ignores: [a]", "s.yaml:1: 'per-file-ignores' must be lines of the form 'name: value'"},
           {"- a", "s.yaml:1: settings must be"},
           {"check: \"open", "s.yaml:1: invalid YAML"},
           {"exclude: [a, b\ncheck: immediately", "s.yaml:"}})
    EXPECT_THAT(errorOf([&text] { parse(text); }), StartsWith(message));
}

} // namespace
} // namespace warplint::test

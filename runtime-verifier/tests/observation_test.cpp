// What the verifier makes of traces, output and memory.
#include "support.h"
#include "trace/printf_text.h"
#include "verdict/trial.h"

#include <bit>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

/// `calls` are trace lines joined by ';', where "L5" is a launch on stream 5, and "C5" one captured there.
Run runOf(std::string_view calls) {
  std::string trace = "process\nstream 5 0\nstream 6 1\nstream 7 1\n";
  for (const std::string_view call : split(calls, ';')) {
    const bool launch = call[0] == 'L' || call[0] == 'C';
    trace += launch ? text("{} {} 1 0 1 1 1 32 1 1 0 0\n", call[0] == 'L' ? "launch" : "capture", call.substr(1))
                    : text("{}\n", call);
  }
  return readRun({"", {}, trace});
}

TEST(VerifierOrder, KnowsWhatWaitsForALaunch) {
  for (const char* calls :
       {"L6;wait-device", "L6;wait-stream 6", "L5;wait-stream 0", "L0;wait-stream 5", "L6;record 6 9;wait-event 0 9",
        "L6;record 6 9;depend 7 9;wait-stream 7", "C6;end-capture 0 3;instantiate 4 3;graph 7 4;wait-stream 7",
        "C6;end-capture 0 3;embed 2 3;instantiate 8 2;instantiate 4 8;graph 7 4;wait-stream 7"})
    EXPECT_TRUE(runOf(calls).launches[0].waited) << calls;
  for (const char* calls : {"L0", "wait-device;L0", "L6;wait-stream 0", "L6;wait-stream 7",
                            "record 6 9;L6;wait-event 0 9", "L0;process;wait-device", "L6;stream 6 1;wait-stream 6",
                            "C6;end-capture 0 3;wait-device;instantiate 4 3;graph 7 4"})
    EXPECT_FALSE(runOf(calls).launches[0].waited) << calls;
}

TEST(VerifierOrder, KnowsWhatRunsBesideALaunch) {
  for (const char* calls : {"L6;L0", "copy 6;L7", "L6;record 6 9;L6;depend 7 9;L7"})
    EXPECT_TRUE(runOf(calls).launches.back().unordered) << calls;
  for (const char* calls : {"L6;L6", "L5;L0", "L6;wait-stream 6;L0", "L6;record 6 9;depend 7 9;L7"})
    EXPECT_FALSE(runOf(calls).launches.back().unordered) << calls;
  EXPECT_TRUE(runOf("L0;clock;wait-device").launches[0].timedEarly);
  EXPECT_FALSE(runOf("clock;L0;wait-device;clock").launches[0].timedEarly);
}

TEST(VerifierHarness, OtherInputsVouchOnlyForBuffersThatGrowAndAreUsedInFull) {
  const auto shortfall = [](const std::vector<std::string>& worked, const std::string& now) {
    return Baseline{worked}.shortfallOf(readRun({"", {0, false, now, ""}, ""}));
  };
  const std::string small = "buffer out of 8: written throughout\n";
  const std::string large = "buffer out of 99: written throughout\n";
  EXPECT_EQ(shortfall({small}, large), "");
  EXPECT_HOLDS(shortfall({small}, "buffer out of 99: 3 left as they were\n"), "3 left as they were");
  EXPECT_HOLDS(shortfall({small}, small), "no buffer is known to grow");
  EXPECT_HOLDS(shortfall({small, "buffer out of 9: 1 left as they were\n"}, large), "nothing shows");
  EXPECT_HOLDS(shortfall({}, large), "no input works");
}

TEST(VerifierTrace, NamesKernelsAsTheAnalyzerDoes) {
  EXPECT_EQ(kernelName("_Z10mirror_rowIfEvPT_i"), "mirror_row");
  EXPECT_EQ(kernelName("_ZN2ns12_GLOBAL__N_14fillEPi"), "ns::fill");
  EXPECT_EQ(kernelName("f"), "f");
  EXPECT_HOLDS(errorOf([] { runOf("blind CUPTI_ERROR_NOT_SUPPORTED"); }), "CUPTI cannot trace");
}

Result output(const std::vector<std::string>& references, const std::string& now) {
  const Echoes echoes{{{250, 256}}, {{"src/a.cu", {{{3, 3}, {3, 5}}}}}};
  return compareOutput(references, now, echoes).result;
}

TEST(VerifierOutput, PassesOverOrderTimingsAndAddresses) {
  EXPECT_EQ(output({"thread 1: 5\nthread 2: 7\n"}, "thread 2: 7\nthread 1: 5\n"), Result::Same);
  EXPECT_EQ(output({"sum 7 in 0.25 ms, 12 GB/s\n"}, "sum 7 in 10.5 ms, 9 GB/s\n"), Result::Same);
  EXPECT_EQ(output({"Elapsed time:   0.25\n"}, "Elapsed time: 100.5\n"), Result::Same);
  EXPECT_EQ(output({"at 0x7f1200000000\n", "at 0x7f3400000000\n"}, "at 0x7fab00000000\n"), Result::Same);
  EXPECT_EQ(output({"blocks of 250 threads\n"}, "blocks of 256 threads\n"), Result::Same);
  EXPECT_EQ(output({"a.cu:40: done\n"}, "a.cu:42: done\n"), Result::Same);
}

TEST(VerifierOutput, FindsChangedResults) {
  EXPECT_EQ(output({"thread 1: 5\nthread 2: 7\n"}, "thread 1: 7\nthread 2: 5\n"), Result::Different);
  EXPECT_EQ(output({"sum 7.5 in 0.25 ms\n"}, "sum 8.5 in 0.25 ms\n"), Result::Different);
  EXPECT_EQ(output({"ran 3 times\n"}, "ran 4 times\n"), Result::Different);
  EXPECT_EQ(output({"count 250\n"}, "count 256\n"), Result::Different);
  EXPECT_EQ(output({"count 40\n"}, "count 42\n"), Result::Different);
  EXPECT_EQ(output({"a.cu:40: sum 7\n"}, "a.cu:42: sum 8\n"), Result::Different);
  EXPECT_EQ(output({"checksum 0x1234567890ab\n"}, "checksum 0x1234567890ac\n"), Result::Different);
  EXPECT_EQ(output({"hello\n"}, "hello\nhello\n"), Result::Different);
  EXPECT_EQ(output({"1.5\n"}, "nan\n"), Result::Different);
  EXPECT_EQ(output({"9007199254740993\n"}, "9007199254740992\n"), Result::Different);
}

TEST(VerifierOutput, LearnsTheOriginalsOwnVariation) {
  EXPECT_EQ(output({"7403.12\n", "7403.18\n"}, "7403.21\n"), Result::Same);
  EXPECT_EQ(output({"7403.12\n", "7403.18\n"}, "7404.50\n"), Result::Varies);
  EXPECT_EQ(output({"7403.12\n"}, "7403.13\n"), Result::Unclear);
  EXPECT_EQ(output({"random 0.1\n", "random 0.9\n"}, "random 0.5\n"), Result::Varies);
  EXPECT_EQ(output({"pid 1\nsum 3\n", "pid 2\nsum 3\n"}, "pid 3\nsum 4\n"), Result::Different);
}

template <typename T> std::string bytesOf(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

TEST(VerifierMemory, TellsWrongValuesFromVariation) {
  const auto result = [](const std::vector<std::string>& references, const std::string& now) {
    return compareBytes(references, now).result;
  };
  EXPECT_EQ(compareBytes({bytesOf({1, 1, 0, 0})}, bytesOf({1, 1, 1, 0})).detail, "1 byte differs, from offset 8");
  EXPECT_EQ(result({bytesOf({100000})}, bytesOf({100001})), Result::Different);
  EXPECT_EQ(result({bytesOf({1.0F, 2.0F})}, bytesOf({3.0F, 2.0F})), Result::Different);
  EXPECT_EQ(result({bytesOf({1e9F, 0.0F})}, bytesOf({1e9F, 1.0F})), Result::Different);
  EXPECT_EQ(result({bytesOf({7403.12F}), bytesOf({7403.18F})}, bytesOf({7403.2F})), Result::Same);
  EXPECT_EQ(result({bytesOf({7403.12F}), bytesOf({7403.18F})}, bytesOf({3701.0F})), Result::Different);
  EXPECT_EQ(result({bytesOf({7403.12F})}, bytesOf({7403.13F})), Result::Unclear);
  EXPECT_EQ(result({bytesOf({1, 2, 3})}, bytesOf({3, 1, 2})), Result::Unclear);
  const auto node = [](std::uint64_t next, std::uint64_t value) { return bytesOf({next, value}); };
  EXPECT_EQ(result({node(0x7f1000000000, 5), node(0x7f2000000000, 5)}, node(0x7f3000000000, 5)), Result::Same);
  EXPECT_NE(result({node(0x7f1000000000, 5), node(0x7f2000000000, 5)}, node(0x7f3000000000, 6)), Result::Same);
}

TEST(VerifierMemory, NeverCallsAnotherOrderOfAdditionsAFault) {
  for (int i = 1; i < 2000; ++i) {
    const double sum = 0.37 * i;
    const auto nudged = [&](int steps) {
      return bytesOf({std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) + steps)});
    };
    ASSERT_NE(compareBytes({nudged(0)}, nudged(3)).result, Result::Different) << sum;
    ASSERT_NE(compareBytes({nudged(0), nudged(2)}, nudged(900)).result, Result::Different) << sum;
  }
}

std::optional<std::string> hostText(const std::string& format,
                                    std::initializer_list<std::pair<char, std::uint64_t>> values) {
  std::string record = "\1" + text("{:08x}\2{}\2{}", 14, toHex("a.cu"), toHex(format));
  for (const auto& [type, bits] : values) record += text("\2{}{:016x}{}", type, bits, type == 's' ? toHex("word") : "");
  return readProbedOutput(record + "\3device\4").calls.at(0).host;
}

TEST(VerifierPrintf, GivesTheValuesToTheHostsPrintf) {
  EXPECT_EQ(hostText("%zu in %d%%", {{'U', 5000000000}, {'i', 5}}), "5000000000 in 5%");
  EXPECT_EQ(hostText("%d %lld %hhd", {{'I', 5000000000}, {'i', -5}, {'i', 261}}), "5000000000 -5 5");
  EXPECT_EQ(hostText("%.*f|%-6s|%#x", {{'i', 2}, {'f', std::bit_cast<std::uint64_t>(1.5)}, {'s', 1}, {'u', 255}}),
            "1.50|word  |0xff");
  EXPECT_EQ(hostText("%2$d %1$d", {{'i', 1}, {'i', 2}}), "2 1");
  for (const char* format : {"%f", "%s", "%n", "%d %d", "%"})
    EXPECT_EQ(hostText(format, {{'i', 5}}), std::nullopt) << format;
  EXPECT_EQ(readProbedOutput("a \1 program's own \4 bytes").ideal, "a \1 program's own \4 bytes");
}

} // namespace
} // namespace warplint::verify

// Random functions are compiled and run on every input. The core is then asked whether each can produce a value: a
// witness must be inputs that did, and a "no" must have no such run. That holds for every way of reading them.
#include "cuda/generator.h"
#include "cuda/test_unit.h"
#include "support/process.h"
#include "support/temp_project.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

namespace warplint::test {
namespace {
using namespace cuda;

constexpr int kFunctions = 40;
constexpr std::size_t kValuesAsked = 3;

/// The inputs under which each value reached SINK.
using Truth = std::map<std::int64_t, std::set<std::pair<std::int64_t, std::int64_t>>>;

std::vector<Truth> runOnEveryInput(const std::vector<std::string>& bodies) {
  std::string code = "#include <cstdio>\n#define SIDE\n#define SINK(v) std::printf(\"%d %d %d %d\\n\", id, a, b, v)\n";
  code += Generator::kHelpers;
  std::string calls;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    code += fmt::format("void f{0}(int a, int b) {{ const int id = {0};\n{1}}}\n", i, bodies[i]);
    calls += fmt::format("f{}(a, b);", i);
  }
  const TempProject host{
      {"run.cpp", code + "int main() { for (int a = 0; a < 12; ++a) for (int b = 0; b < 12; ++b) {" + calls + "} }"}};
  EXPECT_EQ(run({WARPLINT_HOST_COMPILER, "-w", "run.cpp", "-o", "run"}, {.folder = host.root()}).err, "");
  std::vector<Truth> truths(bodies.size());
  std::istringstream lines(run({host.path("run")}).out);
  for (std::int64_t id = 0, a = 0, b = 0, value = 0; lines >> id >> a >> b >> value;)
    truths.at(id)[value].emplace(a, b);
  return truths;
}

/// Some that occur, and their neighbours, which mostly do not.
std::set<std::int64_t> valuesToAsk(const Truth& truth) {
  std::set<std::int64_t> values{1};
  std::size_t index = 0;
  for (const auto& [value, inputs] : truth)
    if (index++ % ((truth.size() / kValuesAsked) + 1) == 0) values.insert({value, value + 1});
  if (!truth.empty()) values.insert({truth.rbegin()->first, truth.rbegin()->first + 1});
  return values;
}

struct Tally {
  int yes = 0;
  int no = 0;
  int unknown = 0;
};

/// The answers for the places that a value may come from, taken together.
class Verdict {
public:
  Verdict(const Truth& truth, std::int64_t value)
      : inputs_(truth.contains(value) ? truth.at(value) : Truth::mapped_type{}) {}

  void add(const Answer& answer, symbolic::Prover& prover, TermId a, TermId b) {
    unknown_ |= answer.gap() != nullptr;
    if (answer.witness() == nullptr) return;
    found_ = true;
    EXPECT_THAT(inputs_, testing::Contains(std::pair(prover.evaluate(a, *answer.witness()).value_or(0),
                                                     prover.evaluate(b, *answer.witness()).value_or(0))))
        << "the witness does not replay";
  }
  void close(Tally& tally) const {
    EXPECT_TRUE(found_ || unknown_ || inputs_.empty()) << "a run contradicts the proof";
    ++(found_ ? tally.yes : unknown_ ? tally.unknown : tally.no);
  }

private:
  Truth::mapped_type inputs_;
  bool found_ = false;
  bool unknown_ = false;
};

void askHost(const TestUnit& unit, const std::string& name, const Truth& truth, Tally& tally) {
  const auto host = unit.run(name);
  EXPECT_EQ(host->lostPath, std::nullopt);
  for (const std::int64_t value : valuesToAsk(truth)) {
    SCOPED_TRACE(value);
    Verdict verdict(truth, value);
    for (const Execution& execution : host->executions) {
      Conditions goal = host->memory.paths.conditions(execution.state.path);
      goal.push_back(host->terms.equal(execution.arguments[2], host->terms.constant(value)));
      verdict.add(host->memory.prover.find(goal), host->memory.prover, execution.arguments[0], execution.arguments[1]);
    }
    verdict.close(tally);
  }
}

void askKernel(const TestUnit& unit, const std::string& name, const Truth& truth, Tally& tally) {
  unit.forEachLaunch(name, [&](LaunchView& launch) {
    Terms& terms = launch.terms;
    EXPECT_THAT(launch.trace->gaps, testing::IsEmpty());
    for (const std::int64_t value : valuesToAsk(truth)) {
      SCOPED_TRACE(value);
      Verdict verdict(truth, value);
      for (const Access& access : launch.trace->accesses)
        verdict.add(launch.findThread({access.guard, terms.equal(access.offset, terms.constant(value))}),
                    launch.host.memory.prover, launch.execution.arguments[1],
                    builtinTerm(terms, BuiltinKind::ThreadIdx, 0));
      verdict.close(tally);
    }
  });
}

struct Reading {
  const char* name;
  const char* form; ///< Of the function `{0}` with the body `{1}`.
  bool fromTokens = false;
  bool onDevice = false;
};

constexpr std::array kReadings{
    Reading{"ast", "void {0}(int a, int b) {{ {1} }}\n"},
    Reading{"unused template", "template <class T> void {0}(int a, int b) {{ {1} }}\n", true},
    Reading{"damaged", "void {0}(int a, int b) {{ undeclared(); {1} }}\n", true},
    Reading{"tokens alone", "void Missing::{0}(int a, int b) {{ {1} }}\n", true},
    Reading{"kernel",
            "__global__ void k{0}(char* out, int a) {{ const int b = threadIdx.x; {1} }}\n"
            "void {0}(char* out, int a) {{ k{0}<<<1, 12>>>(out, a); }}\n",
            false, true},
};

using Property = testing::TestWithParam<unsigned>;

TEST_P(Property, EveryWitnessReplaysAndNoProofIsContradicted) {
  Generator generator(GetParam());
  std::vector<std::string> bodies(kFunctions);
  std::ranges::generate(bodies, [&] { return generator.body(); });
  const std::vector<Truth> truths = runOnEveryInput(bodies);
  for (const Reading& reading : kReadings) {
    SCOPED_TRACE(reading.name);
    std::string code =
        fmt::format("#define SIDE __host__ __device__\n__global__ void k(int, int, int) {{}}\n#define SINK(v) {}\n{}",
                    reading.onDevice ? "out[v] = 0" : "k<<<1, 1>>>(a, b, v)", Generator::kHelpers);
    for (int i = 0; i < kFunctions; ++i)
      code += fmt::format(fmt::runtime(reading.form), fmt::format("f{}", i), bodies[i]);
    const TestUnit unit(code);
    Tally tally;
    for (int i = 0; i < kFunctions; ++i) {
      SCOPED_TRACE(bodies[i]);
      const std::string name = fmt::format("f{}", i);
      EXPECT_EQ(unit.function(name)->recovered, reading.fromTokens);
      (reading.onDevice ? askKernel : askHost)(unit, name, truths[i], tally);
    }
    RecordProperty(reading.name, fmt::format("{} yes, {} no, {} unknown", tally.yes, tally.no, tally.unknown));
    // Answering "unknown" throughout would pass the rest.
    EXPECT_GT(std::min(tally.yes, tally.no), (tally.yes + tally.no + tally.unknown) / 12);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Property, testing::Values(1U, 2U, 3U, 4U));

} // namespace
} // namespace warplint::test

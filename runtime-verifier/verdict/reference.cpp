// Where the defect spoilt the original's results, something else must say that the new ones are right: a run that gives
// what the original was meant to, the program's own test, or a harness's other inputs.
#include "base/text.h"
#include "verdict/evidence.h"

#include <algorithm>

namespace warplint::verify {
namespace {

struct BufferUse {
  std::uint64_t items = 0;
  bool full = false;
  std::string words;
};

/// From lines such as "buffer out of 1000: written throughout".
std::map<std::string, BufferUse> buffersIn(std::string_view output) {
  std::map<std::string, BufferUse> buffers;
  for (const std::string_view line : split(output, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() > 4 && words[0] == "buffer" && words[2] == "of")
      buffers[std::string(words[1])] = {toNumber(words[3]),
                                        line.ends_with("written throughout") || line.ends_with("read to its end"),
                                        std::string(line.substr(line.find(": ") + 2))};
  }
  return buffers;
}

/// Empty if the reference ran as it should.
std::string flawIn(const Run& run, const Reference& reference) {
  if (!run.impossible.empty()) return text("{} cannot be run: {}", reference.name, run.impossible);
  if (run.ending.timedOut) return reference.name + " was stopped at the time limit";
  const std::set<std::string>& kernels = reference.experiment.kernels;
  const bool failed = std::ranges::any_of(run.launches, [&](const Launch& launch) {
    return launch.fault != 0 || (launch.status != 0 && (kernels.contains(run.origins.at(launch.origin).symbol) ||
                                                        reference.experiment.chosen.contains(launch.origin)));
  });
  if (!failed) return "";
  return reference.experiment.mode == Mode::Pieces ? "the original's launch cannot be run in pieces"
                                                   : reference.name + " fails";
}

/// Equal results say nothing of a launch that leaves no mark on them.
bool leavesMark(const Question& question, const Reference& reference) {
  Trial& trial = question.trial;
  if (reference.experiment.mode == Mode::Widen && trial.before().ending.succeeded() &&
      !trial.agree({"before", Mode::Serial}, reference.experiment))
    return true;
  const Experiment fixed{trial.version(), Mode::Serial};
  if (firstWhere(question.focus.old, isRefused) != nullptr && trial.before().ending.succeeded())
    return question.focus.now.size() < question.focus.old.size() || !trial.agree({"before", Mode::Serial}, fixed);
  return question.focus.now.empty() || !trial.agree(fixed, {trial.version(), Mode::Skip, question.focus.after});
}

} // namespace

std::string Baseline::shortfallOf(const Run& run) const {
  if (outputs.empty()) return "no input works in both versions";
  bool shown = false;
  for (const auto& [name, use] : buffersIn(run.ending.out)) {
    bool alwaysFull = true;
    bool grows = false;
    for (const std::string& output : outputs) {
      const BufferUse other = buffersIn(output)[name];
      alwaysFull = alwaysFull && other.full;
      grows = grows || other.items != use.items;
    }
    if (alwaysFull && !use.full) return text("of the {} items of {}, {}", use.items, name, use.words);
    if (grows && !alwaysFull) return text("nothing shows that all of {} is used", name);
    shown = shown || grows;
  }
  return shown ? "" : "no buffer is known to grow with the input";
}

bool passesOwnTest(const Question& question) {
  Trial& trial = question.trial;
  if (!passes(trial.after()) || !passes(trial.after(Mode::Serial)) || question.focus.after.empty()) return false;
  if (trial.ofHarness()) return trial.baseline.shortfallOf(trial.after(Mode::Serial)).empty();
  const auto catches = [&](Mode damage) {
    const Run& run = trial.after(damage, question.focus.after);
    return run.impossible.empty() && !passes(run) && !run.ending.timedOut && std::ranges::none_of(run.launches, fails);
  };
  // Half the blocks of a kernel that strides still do all the work.
  return catches(Mode::Halve) ||
         (trial.agree({trial.version(), Mode::Serial}, {trial.version(), Mode::Halve, question.focus.after}) &&
          catches(Mode::Skip));
}

void checkNewResults(const Question& question, const std::optional<Reference>& reference, Evidence& evidence) {
  if (evidence.outcome != Outcome::Confirmed) return;
  Trial& trial = question.trial;
  const Experiment fixed{trial.version(), Mode::Serial};
  std::string lack = "the original has none that are right";
  if (reference) lack = flawIn(trial.run(reference->experiment), *reference);
  if (lack.empty()) {
    const bool referencePasses = passes(trial.run(reference->experiment));
    // One that fails its own test is no reference for a program that passes it.
    const Comparison comparison = referencePasses || !passes(trial.run(fixed))
                                      ? trial.compare(reference->experiment, fixed).overall()
                                      : Comparison{Comparison::Result::Unclear, "it fails the program's own test"};
    evidence.byReference = true;
    evidence.rows.push_back(
        {"against " + reference->name, "", comparison.same() ? "the same results" : comparison.detail});
    if (comparison.same() && !referencePasses && !passes(trial.run(fixed)) &&
        std::ranges::none_of(trial.run(fixed).launches, fails))
      return (void)evidence.notComparable("the program still says that it fails");
    if (comparison.same() && leavesMark(question, *reference)) return;
    if (comparison.different() && reference->exact)
      return (void)evidence.conclude(Outcome::Refuted,
                                     text("the results are not those of {}; {}", reference->name, comparison.detail));
    // A test that both pass cannot tell which of two results is right.
    if (comparison.different() && referencePasses && !trial.ofHarness())
      return (void)evidence.notComparable(text("they differ from those of {}; {}", reference->name, comparison.detail));
    lack = comparison.same() ? "the launch leaves no mark on them"
                             : text("against {}, {}", reference->name, comparison.detail);
    if (comparison.different() && referencePasses && reference->experiment.mode == Mode::Widen)
      return (void)evidence.notComparable(lack);
  }
  if (passesOwnTest(question)) {
    evidence.byReference = false;
    return evidence.rows.push_back(trial.ofHarness()
                                       ? Row{"buffers", "", "used as fully as on the inputs that worked before"}
                                       : Row{"its own test", "", "passes, and fails if the launch is cut short"});
  }
  evidence.notComparable(text("{}, and {}", lack,
                              !trial.ofHarness() ? "the program has no test that tells whether the new ones are right"
                              : passes(trial.run(fixed)) ? trial.baseline.shortfallOf(trial.run(fixed))
                                                         : "the harness still fails"));
}

} // namespace warplint::verify

// A harness has many inputs. Both versions run on each, and those that can tell the most get the whole trial.
#include "base/text.h"
#include "verdict/judge.h"

#include <algorithm>
#include <deque>

namespace warplint::verify {
namespace {

constexpr std::size_t maxInputsJudged = 6;
constexpr int unusableInput = 3;

enum class Trouble : std::uint8_t { None, EmptyLaunch, RefusedLaunch, BadAccess, Other };

Trouble troubleIn(const Run& run) {
  const auto refused = std::ranges::find_if(run.launches, isRefused);
  if (refused != run.launches.end()) return refused->threads() == 0 ? Trouble::EmptyLaunch : Trouble::RefusedLaunch;
  if (std::ranges::any_of(run.launches, fails) || contains(run.ending.out, "outside")) return Trouble::BadAccess;
  return passes(run) ? Trouble::None : Trouble::Other;
}

struct Input {
  const Harness::Input& given;
  Runs runs;
  bool usable = false; ///< The original gets to a launch, and the harness has not failed by itself.
  Trouble before = Trouble::None;
  Trouble after = Trouble::None;
  bool agrees = false;
  bool needsExplaining = false; ///< The versions differ here, in a way that only a confirmed fix accounts for.
};

class Sweep {
public:
  Sweep(const Case& judged, Lab& lab)
      : judged_(judged), lab_(lab),
        version_(judged.derive || !changesOf(judged, "after").empty() ? "after" : "before") {
    for (const Harness::Input& each : judged.inputs) inputs_.push_back({each, Runs(lab, inputs_.size() + 1)});
    judgement_.program = judged.program;
    judgement_.launcher = judged.launcher;
  }

  Judgement run() {
    std::vector<Experiment> all;
    for (unsigned input = 1; input <= inputs_.size(); ++input)
      for (const std::string& version : std::set<std::string>{"before", version_})
        all.push_back({.version = version, .mode = Mode::Serial, .input = input});
    lab_.expect(all);
    for (Input& input : inputs_) classify(input);
    if (std::ranges::none_of(inputs_, &Input::usable)) return giveUp();

    if (judged_.derive || std::ranges::count(judged_.subjects, "", &Subject::notFixed) != 0) judgeFixesOnAll();
    for (const Subject& subject : judged_.subjects)
      if (!subject.notFixed.empty()) judgement_.verdicts.push_back(reproduceOnAny(subject));
    for (Input& input : inputs_) judgement_.launches += serial(input, version_).launches.size();
    return judgement_;
  }

private:
  static const Run& serial(Input& input, const std::string& version) { return input.runs.get({version, Mode::Serial}); }

  static bool leavesItems(Input& input, const std::string& version) {
    return contains(serial(input, version).ending.out, "left as they were");
  }

  void classify(Input& input) {
    const Run& old = serial(input, "before");
    const Run& now = serial(input, version_);
    input.before = troubleIn(old);
    input.after = troubleIn(now);
    input.usable = !old.launches.empty() && old.ending.status != unusableInput && !old.ending.timedOut &&
                   (input.before != Trouble::Other || input.after != Trouble::Other);
    input.agrees = input.usable && input.before == input.after &&
                   Trial(input.runs, version_, changesOf(judged_, version_))
                       .agree({"before", Mode::Serial}, {version_, Mode::Serial});
    if (input.agrees && input.before == Trouble::None) baseline_.outputs.push_back(old.ending.out);
  }

  Judgement giveUp() {
    const Run& first = serial(inputs_.at(0), "before");
    Evidence evidence{.output = first.output()};
    evidence.notSeen(first.impossible.empty()
                         ? text("no input of its harness gets {} to a launch", judged_.launcher)
                         : text("no harness for {} could be built: {}", judged_.launcher, first.impossible));
    return withoutHarness(judged_, evidence);
  }

  /// In the order of what they can tell.
  std::vector<Input*> choose() {
    std::set<Trouble> mended;
    for (const Input& input : inputs_)
      if (input.usable && input.after == Trouble::None && input.before != Trouble::None) mended.insert(input.before);
    // A fix that gives threads to items that had none must do so for every size.
    const bool mendsCoverage = std::ranges::any_of(inputs_, [&](Input& input) {
      return input.usable && input.after == Trouble::None && !leavesItems(input, version_) &&
             (input.before == Trouble::EmptyLaunch || leavesItems(input, "before")) &&
             !serial(input, version_).launches.empty();
    });
    std::vector<Input*> chosen;
    const auto take = [&](const auto& wanted, std::size_t most) {
      for (Input& input : inputs_)
        if (input.usable && wanted(input) && std::ranges::count(chosen, &input) == 0 && most > 0) {
          chosen.push_back(&input);
          --most;
        }
    };
    const auto stillFails = [&](const Input& input) {
      return input.after != Trouble::None && (input.after != input.before || mended.contains(input.after));
    };
    const auto isWitness = [&](const Input& input) {
      return std::ranges::any_of(judged_.subjects, [&](const Subject& subject) {
        return subject.notFixed.empty() && subject.rule == input.given.rule;
      });
    };
    for (Input& input : inputs_) {
      const bool mendedVisibly =
          input.after == Trouble::None && baseline_.shortfallOf(serial(input, version_)).empty() &&
          (input.before != Trouble::None || !baseline_.shortfallOf(serial(input, "before")).empty());
      const bool otherDefect = input.after != Trouble::None && !stillFails(input);
      input.needsExplaining = input.usable && (stillFails(input) || (!input.agrees && !mendedVisibly && !otherDefect) ||
                                               (mendsCoverage && leavesItems(input, version_)));
    }
    take(stillFails, 1);
    take([&](const Input& input) { return input.needsExplaining; }, inputs_.size());
    take(isWitness, inputs_.size());
    if (chosen.empty()) take([](const Input& input) { return !input.agrees && input.after == Trouble::None; }, 1);
    if (chosen.empty())
      take(
          [&](const Input& input) {
            return judged_.derive && !input.given.rule.empty() && input.before == Trouble::None;
          },
          1);
    if (chosen.empty()) take([](const Input& input) { return input.after == Trouble::None && input.agrees; }, 1);
    if (chosen.empty()) take([](const Input&) { return true; }, 1);

    std::set<Site> reached;
    const auto reachesMore = [&](Input& input) {
      const std::size_t known = reached.size();
      for (const auto& [id, origin] : serial(input, "before").origins) reached.insert(origin.site);
      return reached.size() > known;
    };
    for (Input* input : chosen) reachesMore(*input);
    take(reachesMore, inputs_.size());
    return chosen;
  }

  void judgeFixesOnAll() {
    const std::vector<Input*> chosen = choose();
    std::string unexplained;
    for (std::size_t i = 0; i < chosen.size() && !isRefuted(); ++i) {
      Input& input = *chosen[i];
      if (i >= maxInputsJudged) {
        if (input.needsExplaining && unexplained.empty() && !explainsAlone(input)) unexplained = input.given.label;
        continue;
      }
      input.runs.expect({{"before"}, {version_}});
      Judgement part = judgeFixes(judged_, input.runs, baseline_);
      const auto settles = [](const Verdict& verdict) { return verdict.evidence.outcome != Outcome::Inconclusive; };
      if (input.needsExplaining && unexplained.empty() && std::ranges::none_of(part.verdicts, settles))
        unexplained = input.given.label;
      for (Verdict& verdict : part.verdicts) absorb(std::move(verdict), input);
      if (judgement_.failures.empty()) judgement_.failures = std::move(part.failures);
    }
    const auto isAbsent = [](const Verdict& verdict) { return verdict.evidence.absent; };
    if (judged_.derive && !std::ranges::all_of(judgement_.verdicts, isAbsent))
      std::erase_if(judgement_.verdicts, isAbsent);
    for (Verdict& verdict : judgement_.verdicts) {
      if (verdict.evidence.outcome != Outcome::Confirmed) continue;
      if (!unexplained.empty())
        verdict.evidence.conclude(Outcome::Inconclusive,
                                  text("with {}, it is left open whether the results are right", unexplained));
      verdict.evidence.rows.push_back({"inputs", "",
                                       text("{} tried; the same results on the {} that worked before",
                                            std::ranges::count_if(inputs_, &Input::usable), baseline_.outputs.size())});
    }
  }

  /// For an input that is not worth keeping a verdict of.
  bool explainsAlone(Input& input) {
    return std::ranges::all_of(judgeFixes(judged_, input.runs, baseline_).verdicts,
                               [](const Verdict& verdict) { return verdict.evidence.outcome == Outcome::Confirmed; });
  }

  [[nodiscard]] bool isRefuted() const {
    return !judgement_.verdicts.empty() && std::ranges::all_of(judgement_.verdicts, [](const Verdict& verdict) {
      return verdict.evidence.outcome == Outcome::Refuted;
    });
  }

  /// Keeps the worst verdict on each subject, unless that says only that its defect did not show.
  void absorb(Verdict verdict, const Input& input) {
    verdict.evidence.reason += text(" (with {})", input.given.label);
    const auto weight = [](const Evidence& evidence) {
      return evidence.outcome == Outcome::Refuted     ? 3
             : evidence.outcome == Outcome::Confirmed ? 1
             : evidence.absent                        ? 0
                                                      : 2;
    };
    const auto known = std::ranges::find_if(judgement_.verdicts, [&](const Verdict& other) {
      const auto key = [](const Subject& each) { return std::tie(each.rule, each.file, each.line, each.column); };
      return key(other.subject) == key(verdict.subject);
    });
    if (known == judgement_.verdicts.end())
      judgement_.verdicts.push_back(std::move(verdict));
    else if (weight(verdict.evidence) > weight(known->evidence))
      *known = std::move(verdict);
  }

  Verdict reproduceOnAny(const Subject& subject) {
    const auto holdsLaunch = [&](Input& input) {
      return std::ranges::any_of(serial(input, "before").origins, [&](const auto& origin) {
        return origin.second.site.line >= subject.firstLine && origin.second.site.line <= subject.lastLine;
      });
    };
    Input& input = *std::ranges::max_element(inputs_, {}, [&](Input& each) {
      return std::tuple(each.usable, holdsLaunch(each), each.given.rule == subject.rule);
    });
    Verdict verdict = reproduce(subject, input.runs);
    // Buffers that are wrong for every input are the harness's fault, and not the launcher's.
    const bool anyWorks =
        std::ranges::any_of(inputs_, [](const Input& each) { return each.usable && each.before == Trouble::None; });
    const bool inSharedMemory = contains(verdict.evidence.output, "__shared__");
    if (verdict.reproduced == true && input.before == Trouble::BadAccess && !anyWorks && !inSharedMemory) {
      verdict.reproduced = false;
      verdict.evidence.reason = subject.notFixed + "; the kernel fails on every input, so its harness may be at fault";
    }
    verdict.evidence.reason += text(" (with {})", input.given.label);
    return verdict;
  }

  const Case& judged_;
  Lab& lab_;
  std::string version_;
  std::deque<Input> inputs_;
  Baseline baseline_;
  Judgement judgement_;
};

} // namespace

Judgement withoutHarness(const Case& judged, const Evidence& evidence) {
  Judgement judgement{.program = judged.program, .launcher = judged.launcher};
  for (const Subject& subject : judged.derive ? std::vector{Subject{"change"}} : judged.subjects)
    judgement.verdicts.push_back({subject, evidence, subject.notFixed.empty() ? std::nullopt : std::optional(false)});
  return judgement;
}

Judgement judgeHarness(const Case& judged, Lab& lab) { return Sweep(judged, lab).run(); }

} // namespace warplint::verify

// Defects in what follows a launch: its check, and the wait for it.
#include "base/text.h"
#include "verdict/evidence.h"

#include <algorithm>
#include <array>
#include <span>

namespace warplint::verify {
namespace {

/// What a program did about a failure that the tracer brought on.
struct Reaction {
  int status = 0; ///< 0 if the failure could not be brought on.
  bool reported = false;
  std::string cell;
};

bool readsError(const Event& event) { return event.kind == Event::Kind::Status && event.status != 0; }

/// Lines on standard error, and those on standard output that speak of an error.
std::size_t complaints(const Ending& ending) {
  return split(ending.err, '\n').size() + std::ranges::count_if(split(ending.out, '\n'), [](std::string_view line) {
           return contains(line, "error") || contains(line, "Error") || contains(line, "ERROR");
         });
}

/// As when the status is read a second time for the message, and is gone by then.
bool deniesError(const Run& run, const Run& normal) {
  return std::ranges::any_of(std::array{"no error", "cudaSuccess", "CUDA_SUCCESS"}, [&](const char* words) {
    return contains(run.output(), words) && !contains(normal.output(), words);
  });
}

/// A program that merely finds its results wrong has not reported the failure. It must name the error, or be seen to
/// act on it: by a complaint after reading the status, or by stopping at once.
Reaction react(const Run& run, const Run& normal, std::size_t failedEvent, bool failsAnyway) {
  const int status = run.events[failedEvent].status;
  std::span<const Event> later = std::span(run.events).subspan(failedEvent + 1);
  later = {later.begin(), std::ranges::find(later, Event::Kind::Process, &Event::kind)};
  const auto read = std::ranges::find_if(later, readsError);
  const bool wasRead = read != later.end();
  const bool goesOn = std::any_of(wasRead ? read : later.begin(), later.end(), [&](const Event& event) {
    const bool cleansUp = wasRead && event.kind == Event::Kind::WaitDevice;
    return event.isWork() || event.kind == Event::Kind::EndCapture || (event.isWait() && !cleansUp);
  });
  const bool named = namesStatus(run.output(), status) && (failsAnyway || !namesStatus(normal.output(), status));
  const bool complains = wasRead && complaints(run.ending) > complaints(normal.ending);
  const bool stops = !goesOn && !run.ending.succeeded() && (failsAnyway || run.ending.status != normal.ending.status);
  // A refused launch spoils a stream capture. The next call's report of that says nothing of the launch.
  const bool reported =
      named || (((complains && !deniesError(run, normal)) || stops) && !namesStatus(run.output(), captureInvalidated));
  const char* word = reported                                    ? "reported"
                     : run.ending.status == normal.ending.status ? "unnoticed"
                                                                 : "not reported; fails later";
  return {status, reported, text("{}, {}", word, run.ending.describe())};
}

Reaction toRefusal(Trial& trial, const std::string& version, const Origins& origins) {
  const Run& normal = trial.run({version});
  const Run& run = trial.run({version, Mode::Refuse, origins});
  const Launch* refused = firstWhere(run.launchesFrom(origins), isRefused);
  if (refused == nullptr) return {};
  const Launches all = normal.launchesFrom(origins);
  const bool failsAnyway = firstWhere(all, isRefused) != nullptr;
  Reaction toFirst = react(run, normal, refused->event, failsAnyway);
  if (!toFirst.reported || all.size() < 2 || failsAnyway || trial.ofHarness()) return toFirst;
  // A check may cover only the first trip of a loop.
  const Run& late = trial.run({.version = version, .mode = Mode::Refuse, .chosen = origins, .spared = all.size() - 1});
  const Launch* last = firstWhere(late.launchesFrom(origins), isRefused);
  return last != nullptr ? react(late, normal, last->event, false) : toFirst;
}

Reaction toFault(Trial& trial, const std::string& version, const Origins& origins) {
  const Run& run = trial.run({version, Mode::Trap, origins});
  const auto failed =
      std::ranges::find_if(run.events, [](const Event& event) { return event.isWait() && event.status != 0; });
  if (failed == run.events.end()) return {};
  return react(run, trial.run({version}), failed - run.events.begin(), false);
}

Evidence unreported(const Question& question, Reaction (*provoke)(Trial&, const std::string&, const Origins&),
                    const std::string& failure) {
  Evidence evidence;
  if (question.focus.now.empty()) return evidence.notSeen("the launch was not reached after the fix");
  const Reaction old = provoke(question.trial, "before", question.focus.before);
  const Reaction now = provoke(question.trial, question.trial.version(), question.focus.after);
  if (old.status == 0 || now.status == 0) return evidence.notShown(text("no {} could be injected", failure));
  evidence.rows.push_back({"injected " + failure, old.cell, now.cell});
  if (!now.reported) return evidence.remains(text("an injected {} is not reported", failure));
  if (old.reported) return evidence.notShown(text("the original reports an injected {} too, on this path", failure));
  return evidence.conclude(Outcome::Confirmed, text("an injected {} went unreported, and is reported now", failure));
}

std::size_t countWhere(const Launches& launches, bool (*predicate)(const Launch&)) {
  return std::ranges::count_if(launches, [&](const Launch* launch) { return predicate(*launch); });
}

Row shares(const std::string& what, const Launches& old, const Launches& now, bool (*predicate)(const Launch&)) {
  const auto cell = [&](const Launches& all) {
    return text("{} of {}", countWhere(all, predicate), counted(all.size(), "launch", "launches"));
  };
  return {what, cell(old), cell(now)};
}

bool changesOnlyAdd(const Trial& trial) {
  return std::ranges::all_of(trial.changes(), [](const auto& file) {
    return std::ranges::all_of(file.second, [](const Hunk& hunk) { return hunk.before.begin == hunk.before.end; });
  });
}

/// A program without a race gives the same results when the device is late as when every call is waited for.
Evidence race(const Question& question, const Origins& promptBefore, const Origins& promptAfter) {
  Trial& trial = question.trial;
  const auto whenLate = [&](const std::string& version, const Origins& prompt) {
    return trial.compare({version, Mode::Serial}, {version, Mode::Stall, prompt}).overall();
  };
  const auto cell = [](const Comparison& late) { return late.same() ? "the same results" : late.detail; };
  const Comparison old = whenLate("before", promptBefore);
  const Comparison now = whenLate(trial.version(), promptAfter);
  Evidence evidence{Outcome::Inconclusive, "", {{"with the device late", cell(old), cell(now)}}, Effect::Races};
  if (now.different()) return evidence.remains("the results depend on how late the device is");
  if (old.same()) return evidence.notShown("the original's results do not depend on how late the device is");
  if (!old.different() || !now.same()) return evidence.notComparable((now.same() ? old : now).detail);
  // A wait that was only moved leaves the same calls, but then so does a sleep that outlasts the delay.
  const auto waits = [](const Run& run) { return std::ranges::count_if(run.events, &Event::isWait); };
  if (promptBefore.empty() && waits(trial.after()) <= waits(trial.before()) && changesOnlyAdd(trial))
    return evidence.conclude(Outcome::Inconclusive, "the race was won, but the fix adds no wait for the device");
  return evidence.conclude(Outcome::Confirmed, "the results depended on how late the device was, and no longer do");
}

} // namespace

Evidence uncheckedLaunch(const Question& question) { return unreported(question, toRefusal, "launch failure"); }
Evidence uncheckedWait(const Question& question) { return unreported(question, toFault, "kernel fault"); }

Evidence missingWait(const Question& question) {
  const Focus& focus = question.focus;
  Trial& trial = question.trial;

  const auto lines = [](const Run& run) { return split(run.ending.out, '\n').size(); };
  Evidence evidence{
      Outcome::Inconclusive, "", {shares("not waited for at exit", focus.old, focus.now, isAbandoned)}, Effect::Races};
  if (countWhere(focus.old, isAbandoned) == 0)
    return evidence.notShown("the original waits for the launch on this path");
  if (focus.now.empty()) return evidence.conclude(Outcome::Refuted, "the launch no longer takes place");
  if (countWhere(focus.now, isAbandoned) > 0)
    return evidence.remains("the program ends with the launch not waited for");

  const std::size_t due = lines(trial.after(Mode::Serial));
  if (due > 0)
    evidence.rows.push_back({"lines that arrive",
                             text("{} of {}", lines(trial.before()), lines(trial.before(Mode::Serial))),
                             text("{} of {}", lines(trial.after()), due)});
  if (lines(trial.after()) < due &&
      trial.compare({trial.version(), Mode::Serial}, {trial.version()}).output.different())
    return evidence.remains("lines are still lost");
  return evidence.conclude(Outcome::Confirmed, "the program ended with the launch not waited for, and waits now");
}

Evidence earlyRead(const Question& question) { return race(question, {}, {}); }

Evidence wrongStream(const Question& question) {
  const Focus& focus = question.focus;
  const auto unordered = +[](const Launch& launch) { return launch.unordered; };
  Evidence evidence = race(question, focus.before, focus.after);
  evidence.rows.push_back(shares("beside another stream", focus.old, focus.now, unordered));
  const bool ordered =
      countWhere(focus.old, unordered) > 0 && countWhere(focus.now, unordered) == 0 && !focus.now.empty();
  if (evidence.outcome == Outcome::Inconclusive && ordered)
    evidence.conclude(Outcome::Confirmed,
                      "nothing ordered the launch after another stream's work, and something does now");
  return evidence;
}

Evidence defaultStream(const Question& question) {
  Trial& trial = question.trial;
  if (!trial.ofHarness()) return wrongStream(question);
  // The harness makes its stream before the launcher can make any.
  const auto strays = [](const Run& run, const Launches& launches) {
    const auto given = std::ranges::find(run.events, Event::Kind::Stream, &Event::kind);
    return std::ranges::count_if(launches, [&](const Launch* launch) {
      return given != run.events.end() && run.events[launch->event].stream != given->stream;
    });
  };
  const auto old = strays(trial.before(), question.focus.old);
  const auto now = strays(trial.after(), question.focus.now);
  Evidence evidence{.rows = {{"launches off the caller's stream", text("{}", old), text("{}", now)}},
                    .effect = Effect::Races};
  if (old == 0) return evidence.notShown("no launch leaves a stream that the caller chose");
  if (question.focus.now.empty()) return launchGone(question);
  if (now > 0) return evidence.remains("the launch does not take the caller's stream");
  return evidence.conclude(Outcome::Confirmed, "the launch left the caller's stream, and takes it now");
}

Evidence earlyClock(const Question& question) {
  const auto early = +[](const Launch& launch) { return launch.timedEarly; };
  const Launches old = question.trial.before(Mode::Clocks).launchesFrom(question.focus.before);
  const Launches now = question.trial.after(Mode::Clocks).launchesFrom(question.focus.after);
  Evidence evidence{Outcome::Inconclusive, "", {shares("clock read before the wait", old, now, early)}, Effect::Races};
  if (countWhere(old, early) == 0) return evidence.notShown("the host reads no clock while the launch is pending");
  if (now.empty()) return evidence.conclude(Outcome::Refuted, "the launch no longer takes place");
  if (countWhere(now, early) >= countWhere(old, early))
    return evidence.remains("the host reads a clock while the launch is pending");
  if (countWhere(now, early) > 0)
    return evidence.conclude(Outcome::Inconclusive,
                             "fewer launches are pending when a clock is read, but some still are");
  return evidence.conclude(Outcome::Confirmed,
                           "the host read a clock while the launch was pending, and waits first now");
}

} // namespace warplint::verify

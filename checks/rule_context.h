// What a rule is given: a view to ask about, and a way to report.
#pragma once

#include "checks/edits/editor.h"
#include "cuda/launch_view.h"
#include "model/gpu_limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace warplint::checks {

using cuda::Access;
using cuda::Answer;
using cuda::Assignment;
using cuda::BuiltinKind;
using cuda::Conditions;
using cuda::Dimension;
using cuda::Explainer;
using cuda::Kind;
using cuda::kNoTerm;
using cuda::LaunchView;
using cuda::Ledger;
using cuda::Quotient;
using cuda::Space;
using cuda::Term;
using cuda::TermId;
using cuda::Terms;
using cuda::Threads;
using cuda::Type;
using cuda::WorkId;
namespace trait = cuda::trait;

using Judgements = std::map<cuda::SiteRef, Judgement>;

class LaunchContext {
public:
  LaunchContext(const Rule& rule, LaunchView& launch, const Habits& habits, Judgement& site)
      : launch(launch), habits(habits), rule_(rule), site_(site) {}

  LaunchView& launch;
  const Habits& habits;

  /// Whether inputs that are not ordinary count too.
  [[nodiscard]] bool judgesEveryInput() const { return launch.host.settings.rules.contains(everyInputOf(rule_.name)); }
  void askCallers() { site_.asksCallers = true; }
  /// The reference lasts until the next report.
  Claim& report(std::string message, std::vector<Note> notes = {}) {
    return site_.claims.emplace_back(Claim{&rule_, std::move(message), std::move(notes)});
  }
  /// For a fault that shows with these values of the inputs, which the message then starts with. Callers get a say.
  /// Nothing is reported unless the host can get to the launch with them.
  /// `traced` is a further value in which to look for their names.
  Claim& report(const Assignment& inputs, const std::string& message, std::vector<Note> notes = {},
                TermId traced = kNoTerm);
  /// Where report() looks for the names of inputs.
  [[nodiscard]] std::vector<TermId> namedValues(TermId first) const;

private:
  const Rule& rule_;
  Judgement& site_;
  Claim withdrawn_;
};

class HostContext {
public:
  HostContext(const Rule& rule, cuda::HostView& host, Judgements& sites) : host(host), rule_(rule), sites_(sites) {}

  cuda::HostView& host;

  /// Whether the run is for this launch, and the rule has yet to report it.
  [[nodiscard]] bool isOpen(cuda::SiteRef site) const {
    return isWanted(site) && std::ranges::count(sites_.at(site).claims, &rule_, &Claim::rule) == 0;
  }
  [[nodiscard]] bool isWanted(cuda::SiteRef site) const { return sites_.contains(site); }
  Claim& report(cuda::SiteRef site, std::string message, std::vector<Note> notes = {}) {
    return sites_.at(site).claims.emplace_back(Claim{&rule_, std::move(message), std::move(notes)});
  }

private:
  const Rule& rule_;
  Judgements& sites_;
};

class PrintfContext {
public:
  PrintfContext(const Rule& rule, const std::vector<PrintfCall>& calls, Editor& editor, std::vector<Finding>& findings)
      : calls(calls), editor(editor), rule_(rule), findings_(findings) {}

  const std::vector<PrintfCall>& calls;
  Editor& editor;

  void report(const PrintfCall& call, std::string message, std::optional<Fix> fix = std::nullopt);

private:
  const Rule& rule_;
  std::vector<Finding>& findings_;
};

/// For Rule::mend.
inline std::optional<Fix> resizeBlock(Editor& editor, const Launch& site, const Claim& /*claim*/) {
  return editor.resizeBlock(site);
}

/// Users search for the name that their CUDA version prints.
Note refusalNote();
std::vector<Note> notes(std::vector<Note> trace, std::initializer_list<Note> more);

} // namespace warplint::checks

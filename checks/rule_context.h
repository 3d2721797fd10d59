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
  LaunchContext(const Rule& rule, LaunchView& launch, std::vector<Claim>& claims)
      : launch(launch), rule_(rule), claims_(claims) {}

  LaunchView& launch;

  /// The reference lasts until the next report.
  Claim& report(std::string message, std::vector<Note> notes = {}) {
    return claims_.emplace_back(Claim{&rule_, std::move(message), std::move(notes)});
  }

private:
  const Rule& rule_;
  std::vector<Claim>& claims_;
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

/// Users search for the name that their CUDA version prints.
Note refusalNote();
std::vector<Note> notes(std::vector<Note> trace, std::initializer_list<Note> more);

} // namespace warplint::checks

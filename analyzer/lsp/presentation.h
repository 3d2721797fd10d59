// What the editor shows for one linted document: diagnostics, hovers and code actions.
#pragma once

#include "fix/fixer.h"
#include "model/report.h"
#include "model/source_text.h"

#include <nlohmann/json.hpp>

#include <functional>
#include <memory>
#include <string>

namespace warplint::lsp {

using Json = nlohmann::json;

/// A report together with the texts that its offsets refer to.
struct Analysis {
  std::string file;
  std::shared_ptr<const Sources> sources;
  Report report;
};

/// The client's own name for a file, which may lead through a symbolic link.
using UriOf = std::function<std::string(const std::string& file)>;
using MayEdit = std::function<bool(const std::string& file)>;

inline constexpr const char* kFixAllKind = "source.fixAll.warplint";

std::uint32_t offsetOf(const SourceText& source, const Json& position);

/// Findings, and whatever was not analyzed.
Json diagnostics(const Analysis& analysis, const UriOf& uriOf);
/// Null where there is no launch.
Json hover(const Analysis& analysis, const Json& position);
/// A fix and a suppression for each finding on the lines of `range`.
Json quickFixes(const Analysis& analysis, const Json& range, const UriOf& uriOf, const MayEdit& mayEdit);
Json workspaceEdit(const std::vector<fix::FileChange>& changes, const UriOf& uriOf);

} // namespace warplint::lsp

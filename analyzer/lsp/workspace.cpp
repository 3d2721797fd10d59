#include "lsp/workspace.h"

#include "lsp/places.h"
#include "model/archive.h"
#include "model/error.h"
#include "project/files.h"
#include "project/tree.h"
#include "report/printable.h"

#include <algorithm>

namespace warplint::lsp {
namespace {

Report lintOwnFindings(policy::Linter& linter, const Sources& sources, const std::string& file) {
  Report report = linter.lint(sources);
  std::erase_if(report.findings, [&](const Finding& finding) { return finding.location.file != file; });
  return report;
}

/// The protocol carries only Unicode, so an edit to a file in a legacy encoding could garble it.
bool travelsIntact(const SourceText* source) {
  return source != nullptr && report::validUtf8(source->text()) == source->text();
}

} // namespace

Document* Workspace::open(const std::string& uri) {
  std::string file = fileOfUri(uri);
  if (file.empty()) return nullptr;
  return &(documents_[uri] = {.uri = uri, .file = std::move(file)});
}

Document* Workspace::find(const std::string& uri) {
  const auto found = documents_.find(uri);
  return found != documents_.end() ? &found->second : nullptr;
}

void Workspace::close(const std::string& uri) {
  documents_.erase(uri);
  invalidateAll();
}

void Workspace::setText(Document& document, std::string text) {
  invalidateAll();
  document.marked = text.starts_with(kByteOrderMark);
  document.text = std::move(text.erase(0, document.marked ? kByteOrderMark.size() : 0));
  document.staleSince = ++clock_;
  document.edited = true;
}

void Workspace::invalidateAll() {
  for (auto& [uri, document] : documents_) document.staleSince = std::max<std::uint64_t>(document.staleSince, 1);
}

void Workspace::noticeBuildChanges() {
  const auto changed = [](const auto& input) { return project::stampOf(input.first) != input.second; };
  for (auto& [uri, document] : documents_)
    if (document.staleSince == 0 &&
        (document.buildStamp != buildStamp(document) || std::ranges::any_of(document.inputs, changed)))
      document.staleSince = 1;
}

Document* Workspace::nextStale() {
  Document* next = nullptr;
  for (auto& [uri, document] : documents_)
    if (document.staleSince > (next != nullptr ? next->staleSince : 0)) next = &document;
  return next;
}

bool Workspace::lint(Document& document, engine::Sideline sideline) {
  std::string stamp = buildStamp(document);
  Analysis analysis{document.file, std::make_shared<const Sources>(overlay())};
  const std::int64_t startedAt = project::fileClock();
  try {
    policy::Request request = requestFor(document);
    request.engine.sideline = std::move(sideline);
    policy::Linter linter(engine_, std::move(request));
    analysis.report = lintOwnFindings(linter, *analysis.sources, document.file);
  } catch (const Superseded&) {
    return false;
  } catch (const std::exception& error) {
    analysis.report.failures.push_back({document.file, error.what()});
  }
  document.staleSince = 0;
  document.buildStamp = std::move(stamp);
  document.inputs.clear();
  for (const std::string& file : engine_.inputs())
    if (!analysis.sources->overlay().contains(file)) {
      // One that changed during the lint gets a blank stamp, and so another lint.
      const project::Stamp stamp = project::stampOf(file);
      document.inputs[file] = stamp.changed < startedAt ? stamp : project::Stamp{};
    }
  document.analysis = std::move(analysis);
  return true;
}

std::vector<fix::FileChange> Workspace::fixAll(const Document& document) {
  policy::Linter linter(engine_, requestFor(document));
  const fix::Request request{
      .lint = [&](const Sources& sources) { return lintOwnFindings(linter, sources, document.file); },
      .mayEdit = editableFiles(document)};
  return fix::applyFixes(request, *document.analysis.sources).changes;
}

MayEdit Workspace::editableFiles(const Document& document) {
  const auto linter = std::make_shared<policy::Linter>(engine_, requestFor(document));
  return [linter, &analysis = document.analysis](const std::string& file) {
    return project::isWithin(file, analysis.report.root) && !linter->excluded(file) &&
           travelsIntact(analysis.sources->find(file));
  };
}

UriOf Workspace::uriOf() const {
  return [this](const std::string& file) {
    for (const auto& [uri, document] : documents_)
      if (document.file == file) return uri;
    return uriOfFile(file);
  };
}

policy::Request Workspace::requestFor(const Document& document) const {
  policy::Request request = request_;
  request.engine.paths = {document.file};
  // Editors start servers in any folder. Paths on our own command line still mean the one we were started in.
  const engine::Options& given = request_.engine;
  if (!given.database.empty() || !given.compilerFlags.empty() || !given.cudaPath.empty() ||
      !given.cacheFolder.empty() || !request.config.file.empty())
    return request;
  for (const std::string& folder : folders_)
    if (!folder.empty() && project::isWithin(document.file, folder)) request.engine.workingFolder = folder;
  return request;
}

Overlay Workspace::overlay() const {
  Overlay texts;
  for (const auto& [uri, document] : documents_) texts[document.file] = document.text;
  return texts;
}

/// Many clients do not report changed files, so the places where these can be are watched from here.
std::string Workspace::buildStamp(const Document& document) const {
  const std::string& start = request_.engine.workingFolder;
  std::vector<std::string> watched = {request_.config.file, request_.baseline.value_or("")};
  std::vector<std::string> databases = {request_.engine.database};
  std::string stamp;
  try {
    policy::ConfigTree configs(request_.config, start);
    const policy::Config& config = configs.forFile(document.file);
    watched.push_back(config.baseline);
    databases.push_back(config.database);
  } catch (const Error& error) {
    stamp = error.what();
  }
  for (std::string folder = document.file; folder != "/";) {
    folder = std::string(project::folderOf(folder));
    for (std::string& file : policy::configCandidates(folder)) watched.push_back(std::move(file));
    databases.push_back(folder);
  }
  for (const std::string& place : databases) {
    watched.push_back(place);
    for (project::FoundDatabase& found : project::databasesAt(project::joinPath(start, place)))
      watched.push_back(std::move(found.file));
  }
  for (const std::string& name : watched)
    if (const std::string file = project::joinPath(start, name); project::isFile(file))
      stamp += file + archive::write(project::stampOf(file));
  return stamp;
}

} // namespace warplint::lsp

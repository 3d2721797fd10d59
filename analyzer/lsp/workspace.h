// The open documents, and which of them need another lint.
#pragma once

#include "lsp/presentation.h"
#include "policy/linter.h"
#include "project/files.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warplint::lsp {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Document {
  std::string uri;
  std::string file;
  std::string text;
  Json version;
  Analysis analysis;
  std::uint64_t staleSince = 0;                 ///< 0 while the analysis is current; the highest is linted first.
  bool edited = true;                           ///< The client awaits diagnostics for this version.
  std::string buildStamp;                       ///< The state of its settings and compile commands at the last lint.
  std::map<std::string, project::Stamp> inputs; ///< The files on disk that the last lint rested on.
  bool marked = false; ///< The client's text starts with a byte order mark, which `text` lacks.
  Json published;
};

struct Superseded : std::exception {};

class Workspace {
public:
  explicit Workspace(policy::Request request) : request_(std::move(request)) {}

  void addFolder(const std::string& folder) { folders_.push_back(folder); }
  /// Null for a document that is no file, or is not open.
  Document* open(const std::string& uri);
  Document* find(const std::string& uri);
  void close(const std::string& uri);

  /// The others may include it or call into it, so they are linted again after it.
  void setText(Document& document, std::string text);
  void invalidateAll();
  /// Invalidates the documents whose sources, settings, baseline or compile commands changed on disk.
  void noticeBuildChanges();
  Document* nextStale();

  /// Bad settings or a broken database become a failure of the file. False if the sideline threw Superseded, which
  /// leaves the document as it was.
  bool lint(Document& document, engine::Sideline sideline);
  /// The safe fixes of the document, as --fix would apply them.
  std::vector<fix::FileChange> fixAll(const Document& document);
  MayEdit editableFiles(const Document& document);
  [[nodiscard]] UriOf uriOf() const;

private:
  [[nodiscard]] policy::Request requestFor(const Document& document) const;
  [[nodiscard]] Overlay overlay() const;
  [[nodiscard]] std::string buildStamp(const Document& document) const;

  policy::Request request_;
  std::vector<std::string> folders_;
  std::map<std::string, Document> documents_; ///< By URI.
  std::uint64_t clock_ = 1;
  engine::Engine engine_;
};

} // namespace warplint::lsp

// One thread does everything: it answers all messages that have arrived, and lints only when none is waiting. So a
// burst of keystrokes costs one lint, with no delay added to a single one.
#include "lsp/server.h"

#include "lsp/places.h"
#include "lsp/transport.h"
#include "lsp/workspace.h"
#include "report/formats.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

namespace warplint::lsp {
namespace {

using namespace std::chrono_literals;

constexpr auto kWatchInterval = 500ms;
constexpr auto kPauseBeforeOthers = 200ms; // Keeps the other open files out of the way of someone who is typing.
constexpr int kMaxNesting = 200;

enum class Fault : std::int16_t {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
};

struct Refusal : std::runtime_error {
  Refusal(Fault code, const std::string& message) : std::runtime_error(message), fault(code) {}
  Fault fault;
};

/// Null where the path leads nowhere.
Json lookUp(const Json& object, const char* path) {
  const Json::json_pointer pointer(path);
  return object.contains(pointer) ? object.at(pointer) : Json();
}

/// Copying a value recurses, so one that is nested without end must not be built.
Json parseMessage(const std::string& body) {
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxNesting; };
  return Json::parse(body, shallow, false);
}

class Server {
public:
  Server(const policy::Request& request, Transport transport) : transport_(std::move(transport)), workspace_(request) {}

  int run() {
    while (!exiting_) {
      Document* stale = workspace_.nextStale();
      const auto patience = stale == nullptr ? kWatchInterval : stale->edited ? 0ms : kPauseBeforeOthers;
      if (const std::optional<std::string> body = transport_.receive(patience))
        handle(*body);
      else if (transport_.closed() && (stale == nullptr || !stale->edited))
        break;
      else if (stale != nullptr)
        refresh(*stale);
      else
        workspace_.noticeBuildChanges();
    }
    return shutDown_ ? 0 : 1;
  }

private:
  void handle(const std::string& body) {
    const Json message = parseMessage(body);
    const Json id = message.is_object() ? message.value("id", Json()) : Json();
    const bool isResponse = message.contains("result") || message.contains("error");
    if (!message.is_object() || !message.value("method", Json()).is_string()) {
      if (!isResponse) refuse(id, message.is_discarded() ? Fault::Parse : Fault::InvalidRequest, "not a request");
      return;
    }
    const std::string method = message.at("method");
    Json params = message.value("params", Json::object());
    const Json subject = params.is_object() ? lookUp(params, "/textDocument/uri") : Json();
    shiftFirstLine(params, isMarked(subject), -1);
    const auto failed = [&](Fault fault, const std::string& reason) {
      if (message.contains("id"))
        refuse(id, fault, reason);
      else
        log(method + ": " + reason);
    };
    try {
      if (message.contains("id"))
        send({{"id", id}, {"result", answer(method, params)}}, subject);
      else
        take(method, params);
    } catch (const Refusal& refusal) {
      failed(refusal.fault, refusal.what());
    } catch (const Json::exception& error) {
      failed(Fault::InvalidParams, error.what());
    } catch (const std::exception& error) {
      failed(Fault::Internal, error.what());
    }
  }

  Json answer(const std::string& method, const Json& params) {
    if (method == "initialize") return initialize(params);
    if (!initialized_) throw Refusal(Fault::NotInitialized, "initialize must come first");
    if (shutDown_) throw Refusal(Fault::InvalidRequest, "the server was shut down");
    if (method == "shutdown") {
      // A script may send all its messages at once, and still awaits its diagnostics.
      for (Document* next = workspace_.nextStale(); next != nullptr && next->edited; next = workspace_.nextStale())
        refresh(*next);
      shutDown_ = true;
      return nullptr;
    }
    if (method == "textDocument/hover") {
      const Document* document = current(params.at("textDocument").at("uri"));
      return document != nullptr ? hover(document->analysis, params.at("position")) : Json();
    }
    if (method == "textDocument/codeAction") return codeActions(params);
    if (method == "codeAction/resolve") return resolved(params);
    throw Refusal(Fault::MethodNotFound, "unknown method " + method);
  }

  void take(const std::string& method, const Json& params) {
    exiting_ = method == "exit";
    if (!initialized_) return;
    if (method == "textDocument/didOpen") {
      const Json& item = params.at("textDocument");
      std::string text = item.at("text");
      if (Document* document = workspace_.open(item.at("uri"))) {
        document->version = item.value("version", Json());
        workspace_.setText(*document, std::move(text));
      }
    } else if (method == "textDocument/didChange") {
      change(params);
    } else if (method == "textDocument/didClose") {
      const std::string uri = params.at("textDocument").at("uri");
      workspace_.close(uri);
      notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave" || method.starts_with("workspace/didChange")) {
      workspace_.invalidateAll();
    }
  }

  Json initialize(const Json& params) {
    if (const Json root = lookUp(params, "/rootUri"); root.is_string())
      workspace_.addFolder(fileOfUri(root.get<std::string>()));
    for (const Json& folder : lookUp(params, "/workspaceFolders"))
      workspace_.addFolder(fileOfUri(folder.at("uri").get<std::string>()));
    const Json lazy = lookUp(params, "/capabilities/textDocument/codeAction/resolveSupport/properties");
    resolvesEdits_ = std::find(lazy.begin(), lazy.end(), "edit") != lazy.end();
    initialized_ = true;
    const Json capabilities = {
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", {{"includeText", false}}}}},
        {"hoverProvider", true},
        {"codeActionProvider",
         {{"codeActionKinds", Json::array({"quickfix", kFixAllKind})}, {"resolveProvider", true}}}};
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "warplint"}, {"version", report::version()}}}};
  }

  /// Whole texts are asked for, but some clients send ranges all the same.
  void change(const Json& params) {
    Document* document = workspace_.find(params.at("textDocument").at("uri"));
    if (document == nullptr) return;
    std::string text = std::string(document->marked ? kByteOrderMark : "") + document->text;
    for (const Json& change : params.at("contentChanges")) {
      const Json range = change.value("range", Json());
      if (range.is_null()) {
        text = change.at("text");
        continue;
      }
      const SourceText source = SourceText::decode(text);
      const std::uint32_t begin = offsetOf(source, range.at("start"));
      const std::uint32_t end = std::max(begin, offsetOf(source, range.at("end")));
      text.replace(text.size() - source.text().size() + begin, end - begin, change.at("text").get<std::string>());
    }
    document->version = lookUp(params, "/textDocument/version");
    workspace_.setText(*document, std::move(text));
  }

  Json codeActions(const Json& params) {
    const Document* document = current(params.at("textDocument").at("uri"));
    if (document == nullptr) return Json::array();
    const Json only = lookUp(params, "/context/only");
    const auto wanted = [&](const std::string& kind) {
      return only.empty() || std::any_of(only.begin(), only.end(), [&](const std::string& asked) {
               return (kind + '.').starts_with(asked + '.');
             });
    };
    Json actions = Json::array();
    if (wanted("quickfix"))
      actions =
          quickFixes(document->analysis, params.at("range"), workspace_.uriOf(), workspace_.editableFiles(*document));
    const std::vector<Finding>& findings = document->analysis.report.findings;
    const auto safe = [](const Finding& finding) {
      return finding.fix && finding.fix->applicability == Applicability::Safe;
    };
    if (wanted(kFixAllKind) && std::any_of(findings.begin(), findings.end(), safe)) {
      const Json fixAll = {{"title", "Apply all safe warplint fixes"}, {"kind", kFixAllKind}, {"data", document->uri}};
      // Clients ask at every move of the cursor, and this edit takes several lints.
      actions.push_back(resolvesEdits_ && only.empty() ? fixAll : resolved(fixAll));
    }
    return actions;
  }

  Json resolved(Json action) {
    if (action.value("kind", "") != kFixAllKind || action.contains("edit")) return action;
    if (const Document* document = current(action.at("data")))
      action["edit"] = workspaceEdit(workspace_.fixAll(*document), workspace_.uriOf());
    return action;
  }

  /// The document with an analysis of its present text; null if it is not open.
  Document* current(const std::string& uri) {
    Document* document = workspace_.find(uri);
    if (document != nullptr && document->staleSince != 0) refresh(*document);
    return document;
  }

  void refresh(Document& document) {
    workspace_.lint(document);
    for (const std::string& notice : document.analysis.report.notices)
      if (noticesShown_.insert(notice).second) log(notice);
    Json list = diagnostics(document.analysis, workspace_.uriOf());
    if (!std::exchange(document.edited, false) && list == document.published) return;
    Json params = {{"uri", document.uri}, {"diagnostics", list}};
    if (document.version.is_number()) params["version"] = document.version;
    notify("textDocument/publishDiagnostics", params);
    document.published = std::move(list);
  }

  void log(const std::string& message) { notify("window/logMessage", {{"type", 3}, {"message", message}}); }
  void notify(const char* method, const Json& params) { send({{"method", method}, {"params", params}}); }

  void refuse(const Json& id, Fault fault, const std::string& reason) {
    send({{"id", id}, {"error", {{"code", static_cast<int>(fault)}, {"message", reason}}}});
  }

  bool isMarked(const Json& uri) {
    const Document* document = uri.is_string() ? workspace_.find(uri) : nullptr;
    return document != nullptr && document->marked;
  }

  /// A byte order mark that the client sends counts as a character of its first line.
  void shiftFirstLine(Json& value, bool marked, int by) {
    if (!value.is_structured()) return;
    if (value.contains("uri")) marked = isMarked(value["uri"]);
    if (marked && value.contains("character") && value["character"].is_number_integer() && value["line"] == 0)
      value["character"] = std::max<std::int64_t>(0, value["character"].get<std::int64_t>() + by);
    for (const auto& [key, part] : value.items())
      shiftFirstLine(part, key.starts_with("file:") ? isMarked(key) : marked, by);
  }

  void send(Json message, const Json& subject = {}) {
    shiftFirstLine(message, isMarked(subject), 1);
    message["jsonrpc"] = "2.0";
    transport_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  Transport transport_;
  Workspace workspace_;
  std::set<std::string> noticesShown_;
  bool resolvesEdits_ = false;
  bool initialized_ = false;
  bool shutDown_ = false;
  bool exiting_ = false;
};

} // namespace

int serve(const policy::Request& request) {
  // A stray print, by a library or a worker, must not land in the protocol's stream.
  const int output = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  return Server(request, Transport(STDIN_FILENO, output)).run();
}

} // namespace warplint::lsp

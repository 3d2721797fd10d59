// One thread does everything. It takes messages in order, and lints when none is waiting or a request needs it, so a
// burst of keystrokes costs one lint. While the workers of a lint run, it answers what it can, and gives up a lint that
// a later keystroke has made pointless.
#include "lsp/server.h"

#include "lsp/inbox.h"
#include "lsp/places.h"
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
constexpr auto kPatienceOfHover = 1s;

enum class Fault : std::int32_t {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
  Cancelled = -32800,
};

struct Refusal : std::runtime_error {
  Refusal(Fault code, const std::string& message) : std::runtime_error(message), fault(code) {}
  Fault fault;
};

bool needsAnalysis(const Message& message) {
  return message.isRequest && (message.method == "textDocument/hover" || message.method == "textDocument/codeAction" ||
                               message.method == "codeAction/resolve");
}

class Server {
public:
  Server(const policy::Request& request, Transport transport) : transport_(std::move(transport)), workspace_(request) {}

  int run() {
    while (!exiting_) {
      Document* stale = workspace_.nextStale();
      const auto patience = stale == nullptr ? kWatchInterval : stale->edited ? 0ms : kPauseBeforeOthers;
      collect(inbox_.waiting.empty() ? patience : 0ms, false);
      if (!inbox_.waiting.empty())
        serveNext();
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
  void collect(std::chrono::milliseconds patience, bool duringLint) {
    for (const Json& id : inbox_.collect(patience, duringLint)) refuse(id, Fault::Cancelled, "cancelled");
  }

  /// The document that must be linted before the message can be handled, if any.
  Document* awaitedBy(const Message& message) {
    if (shutDown_) return nullptr;
    // A script may send all its messages at once, and still awaits its diagnostics.
    if (Document* next = workspace_.nextStale(); message.method == "shutdown" && next != nullptr && next->edited)
      return next;
    Document* document = needsAnalysis(message) ? workspace_.find(message.uri) : nullptr;
    return document != nullptr && document->staleSince != 0 ? document : nullptr;
  }

  void serveNext() {
    if (Document* document = awaitedBy(inbox_.waiting.front())) return refresh(*document);
    const Message next = std::move(inbox_.waiting.front());
    inbox_.waiting.pop_front();
    handle(next);
  }

  /// During the lint of `linted`. Throws Superseded.
  void attend(const Document& linted) {
    collect(0ms, true);
    std::set<std::string> changed;
    bool awaited = false;
    for (auto each = inbox_.waiting.begin(); each != inbox_.waiting.end();) {
      if (each->isRequest && each->method != "shutdown" && !changed.contains(each->uri) && answerAside(*each)) {
        each = inbox_.waiting.erase(each);
        continue;
      }
      const bool edits = each->method == "textDocument/didChange" || each->method == "textDocument/didClose" ||
                         each->method == "textDocument/didOpen";
      if (!awaited && (each->method == "exit" || (edits && (each->uri == linted.uri || !linted.edited))))
        throw Superseded();
      if (edits) changed.insert(each->uri);
      awaited |= each->isRequest;
      ++each;
    }
  }

  /// False if the request has to wait for its turn.
  bool answerAside(const Message& request) {
    const Document* document = workspace_.find(request.uri);
    const bool hovers = request.method == "textDocument/hover";
    if (needsAnalysis(request) && document != nullptr && (!hovers || document->edited)) {
      if (!hovers || !request.interrupted || Message::Clock::now() - *request.interrupted < kPatienceOfHover)
        return false;
      send({{"id", request.id}, {"result", nullptr}});
    } else {
      handle(request);
    }
    return true;
  }

  void handle(const Message& message) {
    const Json& id = message.id;
    const std::string& method = message.method;
    if (method.empty()) {
      if (!message.whole.contains("result") && !message.whole.contains("error"))
        refuse(id, message.whole.is_discarded() ? Fault::Parse : Fault::InvalidRequest, "not a request");
      return;
    }
    Json params = message.whole.value("params", Json::object());
    const Json subject = params.is_object() ? lookUp(params, "/textDocument/uri") : Json();
    shiftFirstLine(params, isMarked(subject), -1);
    const auto failed = [&](Fault fault, const std::string& reason) {
      if (message.isRequest)
        refuse(id, fault, reason);
      else
        log(method + ": " + reason);
    };
    try {
      if (message.isRequest)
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
      shutDown_ = true;
      return nullptr;
    }
    if (method == "textDocument/hover") {
      const Document* document = workspace_.find(params.at("textDocument").at("uri"));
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
    const Document* document = workspace_.find(params.at("textDocument").at("uri"));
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
    if (const Document* document = workspace_.find(action.at("data")))
      action["edit"] = workspaceEdit(workspace_.fixAll(*document), workspace_.uriOf());
    return action;
  }

  void refresh(Document& document) {
    const auto meanwhile = [&] {
      attend(document);
      return !transport_.closed();
    };
    if (!workspace_.lint(document, {STDIN_FILENO, meanwhile})) return;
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
  Inbox inbox_{transport_};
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

#include "lsp/inbox.h"

#include <algorithm>

namespace warplint::lsp {
namespace {

constexpr int kMaxNesting = 200;

Message parseMessage(const std::string& body) {
  // Copying a value recurses, so one that is nested without end must not be built.
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxNesting; };
  Message message;
  message.whole = Json::parse(body, shallow, false);
  if (!message.whole.is_object()) return message;
  const auto text = [&](const char* path) {
    const Json value = lookUp(message.whole, path);
    return value.is_string() ? value.get<std::string>() : "";
  };
  message.id = lookUp(message.whole, "/id");
  message.method = text("/method");
  message.uri = text(message.method == "codeAction/resolve" ? "/params/data" : "/params/textDocument/uri");
  message.isRequest = message.whole.contains("id") && !message.method.empty();
  return message;
}

} // namespace

Json lookUp(const Json& object, const char* path) {
  const Json::json_pointer pointer(path);
  return object.contains(pointer) ? object.at(pointer) : Json();
}

std::vector<Json> Inbox::collect(std::chrono::milliseconds patience, bool duringLint) {
  std::vector<Json> withdrawn;
  for (; const std::optional<std::string> body = transport_.receive(patience); patience = {}) {
    Message message = parseMessage(*body);
    if (duringLint) message.interrupted = Message::Clock::now();
    if (message.method != "$/cancelRequest" || message.isRequest) {
      waiting.push_back(std::move(message));
      continue;
    }
    const Json id = lookUp(message.whole, "/params/id");
    if (std::erase_if(waiting, [&](const Message& each) { return each.isRequest && each.id == id; }) != 0)
      withdrawn.push_back(id);
  }
  return withdrawn;
}

} // namespace warplint::lsp

#include "lsp/transport.h"

#include <fmt/core.h>

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>

namespace warplint::lsp {
namespace {

constexpr std::string_view kLengthHeader = "content-length:";
constexpr std::size_t kMaxHeaderBytes = 1024;
constexpr std::size_t kMaxBodyBytes = std::size_t{256} << 20;
constexpr std::size_t npos = std::string_view::npos;

std::size_t findLengthHeader(std::string_view text) {
  const auto at = std::search(text.begin(), text.end(), kLengthHeader.begin(), kLengthHeader.end(),
                              [](unsigned char c, char wanted) { return std::tolower(c) == wanted; });
  return at == text.end() ? npos : at - text.begin();
}

/// The offset behind the blank line.
std::size_t findBody(std::string_view headers) {
  const std::size_t strict = headers.find("\n\r\n");
  const std::size_t lax = headers.find("\n\n");
  if (strict == lax) return npos;
  return strict < lax ? strict + 3 : lax + 2;
}

/// JSON holds no raw line end within a string, so a whole header inside a body shows that its length was too large.
std::size_t findSwallowedHeader(std::string_view body) {
  for (std::size_t blank = body.find("\r\n\r\n"); blank != npos; blank = body.find("\r\n\r\n", blank + 1)) {
    const std::size_t lineStart = body.find_last_not_of("0123456789 ", blank - 1) + 1;
    if (lineStart >= kLengthHeader.size() &&
        findLengthHeader(body.substr(lineStart - kLengthHeader.size(), kLengthHeader.size())) == 0)
      return lineStart - kLengthHeader.size();
  }
  return npos;
}

} // namespace

std::optional<std::string> Transport::receive(std::chrono::milliseconds patience) {
  for (;;) {
    if (std::optional<std::string> body = takeBody()) return body;
    if (closed_ || !readMore(patience)) return std::nullopt;
  }
}

std::optional<std::string> Transport::takeBody() {
  for (;;) {
    const std::size_t start = findLengthHeader(pending_);
    pending_.erase(0, start != npos ? start : pending_.size() - std::min(pending_.size(), kLengthHeader.size()));
    if (start == npos) return std::nullopt;

    const std::string_view headers = std::string_view(pending_).substr(0, kMaxHeaderBytes);
    const std::size_t bodyStart = findBody(headers);
    if (bodyStart == npos && headers.size() < kMaxHeaderBytes) return std::nullopt;
    const std::size_t digits = std::min(headers.find_first_not_of(' ', kLengthHeader.size()), headers.size());
    std::size_t length = 0;
    const auto parsed = std::from_chars(headers.data() + digits, headers.data() + headers.size(), length);
    if (bodyStart == npos || parsed.ec != std::errc() || length > kMaxBodyBytes) {
      pending_.erase(0, kLengthHeader.size());
      continue;
    }
    const std::string_view arrived = std::string_view(pending_).substr(bodyStart);
    length = std::min(length, findSwallowedHeader(arrived.substr(0, length + kMaxHeaderBytes)));
    if (arrived.size() < length) return std::nullopt;
    std::string body(arrived.substr(0, length));
    pending_.erase(0, bodyStart + length);
    return body;
  }
}

bool Transport::readMore(std::chrono::milliseconds patience) {
  pollfd waiting{input_, POLLIN, 0};
  if (::poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) return false;
  std::array<char, 65536> chunk{};
  const ssize_t count = ::read(input_, chunk.data(), chunk.size());
  if (count > 0) pending_.append(chunk.data(), count);
  closed_ |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  return count > 0;
}

void Transport::send(std::string_view body) {
  const std::string message = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  for (std::string_view rest = message; !rest.empty();) {
    const ssize_t count = ::write(output_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd waiting{output_, POLLOUT, 0};
      ::poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
      closed_ = true;
      return;
    }
  }
}

} // namespace warplint::lsp

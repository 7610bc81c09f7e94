#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sqlore {

struct HttpRequest {
  std::string method = "GET";
  std::string url;  // http or https only
  std::map<std::string, std::string> headers;
  std::string body;
  std::chrono::milliseconds timeout{0};        // for the whole exchange; 0 for none
  std::chrono::milliseconds silence{120'000};  // the longest wait for the next byte
  std::size_t max_body_bytes = 64U << 20U;     // of the response, streamed or not
  bool follow_redirects = false;               // the headers follow too, even to another host
  std::chrono::milliseconds connect_timeout{10'000};

  // If set, the body of a 2xx response goes here as it arrives and not into HttpResponse::body.
  // Returning false ends the exchange early, which is not an error.
  std::function<bool(std::string_view piece)> on_body;
};

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
};

// Any status is a response. Fails with Code::network, timeout, cancelled, too_large, or
// invalid_argument for a header that holds a line break. Messages never hold a URL's password or
// query string. Proxy variables are honoured, except for loopback hosts. Safe from any thread.
[[nodiscard]] Result<HttpResponse> send(const HttpRequest& request, const std::stop_token& stop);

// Whether send failed before the request could leave: no such host, nobody listening, no TLS.
[[nodiscard]] bool is_unreachable(const Error& error);

// The URL without its user, password and query string, fit for a message.
[[nodiscard]] std::string printable_url(const std::string& url);

// Whether the URL is valid http or https.
[[nodiscard]] bool is_http_url(const std::string& url);

// Whether the URL names this machine.
[[nodiscard]] bool is_loopback_url(const std::string& url);

// Percent-encodes everything but unreserved characters.
[[nodiscard]] std::string url_encode(std::string_view text);

}  // namespace sqlore

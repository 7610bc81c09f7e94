#include "model/endpoint.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/environment.hpp"

namespace sqlore::model {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_wait = 120s;

// False if it was stopped.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

Result<Endpoint> resolve(Endpoint given, std::string_view path, const Reporter& reporter) {
  const Provider& provider = *given.provider;
  const std::string_view section = given.section;
  const bool needs_key = given.url.empty() && !provider.self_hosted();
  if (given.name.empty()) {
    return Error{Code::configuration,
                 fmt::format("no {} model is named. Set {}.name.", provider.name, section)};
  }
  const std::string url_source = given.url.empty() ? "OLLAMA_HOST" : fmt::format("{}.url", section);
  given.url = endpoint_url(provider, given.url, path);
  if (!is_http_url(given.url)) {
    return Error{Code::configuration,
                 fmt::format("{} is not a valid http:// or https:// address.", url_source)};
  }

  given.key = std::string(trim(given.key));
  given.key_source = fmt::format("{}.api_key", section);
  if (!given.key.empty()) return given;
  given.key = environment_variable(provider.key_variable);
  if (given.key.empty() && needs_key) {
    return Error{Code::bad_key, fmt::format("{} needs an API key. Set {} or {}.", provider.name,
                                            provider.key_variable, given.key_source)};
  }
  given.key_source = provider.key_variable;
  const std::string shown = printable_url(given.url);
  if (!given.key.empty() && !provider.self_hosted() && shown.starts_with("http:") &&
      !is_loopback_url(given.url)) {
    reporter.warn(fmt::format("{} is sent unencrypted to {}. Unset it if that server needs no key.",
                              given.key_source, shown));
  }
  return given;
}

HttpRequest request_to(const Endpoint& endpoint, std::string body) {
  HttpRequest request{.method = "POST",
                      .url = endpoint.url,
                      .headers = {{"Content-Type", "application/json"}},
                      .body = std::move(body)};
  if (endpoint.provider->protocol == Protocol::anthropic) {
    request.headers["anthropic-version"] = "2023-06-01";
    if (!endpoint.key.empty()) request.headers["x-api-key"] = endpoint.key;
  } else if (!endpoint.key.empty()) {
    request.headers["Authorization"] = "Bearer " + endpoint.key;
  }
  return request;
}

std::optional<Failure> with_retries(const std::function<std::optional<Failure>()>& attempt,
                                    int retries, const Reporter& reporter,
                                    const std::stop_token& stop) {
  std::chrono::milliseconds backoff = 500ms;
  for (int retry = 1;; ++retry, backoff = std::min(2 * backoff, 8000ms)) {
    std::optional<Failure> failure = attempt();
    if (!failure || !failure->transient) return failure;

    std::string& message = failure->error.message;
    const std::chrono::milliseconds wait = failure->wait.value_or(backoff);
    const double seconds = std::chrono::duration<double>(wait).count();
    if (wait > longest_wait) {
      message += fmt::format(" It asks for a wait of {:.0f} s.", seconds);
      return failure;
    }
    if (retry > retries) return failure;
    reporter.warn(fmt::format("retry {} of {} in {:g} s: {}", retry, retries, seconds, message));
    if (!sleep_for(wait, stop)) return Failure{{Code::cancelled, "cancelled"}};
  }
}

}  // namespace sqlore::model

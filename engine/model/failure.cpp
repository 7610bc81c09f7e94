#include "model/failure.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <initializer_list>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/fields.hpp"

namespace sqlore::model {
namespace {

using std::chrono::milliseconds;

// An error body, whichever of the many shapes it came in.
struct Complaint {
  int status;
  std::string message;
  std::string clues;  // message, type and code, in lower case
  std::string retry_delay;
  bool daily_quota = false;

  [[nodiscard]] bool says(std::initializer_list<std::string_view> phrases) const {
    return std::ranges::any_of(phrases, [this](std::string_view phrase) {
      return clues.find(phrase) != std::string::npos;
    });
  }
};

Complaint read_complaint(const HttpResponse& response) {
  const Result<Json> parsed = parse_json(response.body);
  if (!parsed) return {response.status, response.body, lower_ascii(response.body)};
  const Json& body = parsed->is_array() && !parsed->empty() ? parsed->front() : *parsed;
  const Json& error = member(body, "error").is_object() ? member(body, "error") : body;

  Complaint complaint{response.status};
  for (const char* key : {"message", "error", "detail"}) {
    if (complaint.message.empty()) complaint.message = string_at(error, key);
  }
  if (complaint.message.empty()) complaint.message = dump(error);
  complaint.clues = lower_ascii(fmt::format("{} {} {}", complaint.message, string_at(error, "type"),
                                            string_at(error, "code")));
  const std::size_t code = count_at(error, "code");
  if (response.ok() && code >= 400 && code < 600) complaint.status = static_cast<int>(code);

  // Gemini words a limit per minute and one per day alike; only the details differ.
  for (const Json& detail : member(error, "details")) {
    if (detail.contains("retryDelay")) complaint.retry_delay = string_at(detail, "retryDelay");
    complaint.daily_quota |= dump(member(detail, "violations")).find("PerDay") != std::string::npos;
  }
  return complaint;
}

Code code_of(const Complaint& complaint) {
  if (complaint.status == 402 || complaint.daily_quota ||
      complaint.says({"insufficient_quota", "credit balance", "insufficient balance",
                      "available credits", "spending limit"})) {
    return Code::quota_exhausted;
  }
  if (complaint.status == 429) return Code::model_failed;
  if (complaint.status == 401 || complaint.status == 403 ||
      complaint.says({"api key not valid", "valid api key", "incorrect api key", "invalid_api_key",
                      "api key expired", "authentication_error"})) {
    return Code::bad_key;
  }
  if (complaint.says({"context_length_exceeded", "exceed_context_size", "context length",
                      "context size", "context window", "context limit", "prompt is too long",
                      "maximum prompt length", "maximum model length", "input is too large",
                      "exceeds the maximum number of tokens"})) {
    return Code::context_overflow;
  }
  if (complaint.says({"does not support tool", "does not support function", "support tool use",
                      "enable-auto-tool-choice", "tool-call-parser", "--jinja",
                      "unsupported param: tools", "tools are not supported",
                      "tools is not supported", "calling is not enabled",
                      "calling is not supported"})) {
    return Code::tools_unsupported;
  }
  return Code::model_failed;
}

bool is_transient(const Complaint& complaint) {
  // llama.cpp and Ollama give these lasting faults the status of a passing one.
  if (complaint.says({"template", "jinja", "more system memory"})) return false;
  const int status = complaint.status;
  if (status == 200) return !complaint.says({"invalid_request", "not_found", "permission"});
  return status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

std::string advice(Code code, const Complaint& complaint, const Endpoint& endpoint) {
  const std::string_view section = endpoint.section;
  switch (code) {
    case Code::quota_exhausted:
      return "The account's quota or credit is used up. Check its billing, or use another model.";
    case Code::bad_key:
      return endpoint.key.empty()
                 ? fmt::format("It needs an API key. Set {} or {}.api_key.",
                               endpoint.provider->key_variable, section)
                 : fmt::format("The API key was not accepted. Check {}.", endpoint.key_source);
    case Code::context_overflow:
      return "The prompt does not fit. Set model.context_window to what the model and its server "
             "can hold, or lower limits.context_tokens or model.max_tokens.";
    case Code::tools_unsupported:
      return "Use a model and server that can call tools, or set model.tools to false.";
    default:
      break;
  }
  if (complaint.status == 404 && complaint.says({"model"})) {
    return complaint.says({"pulling"}) || endpoint.provider->protocol == Protocol::ollama
               ? fmt::format("Fetch the model with `ollama pull {}`.", endpoint.name)
               : fmt::format("Check that it serves a model named '{}'.", endpoint.name);
  }
  if (complaint.status == 404 || complaint.status == 405 || complaint.status / 100 == 3) {
    const bool versioned = endpoint.provider->protocol == Protocol::openai;
    return fmt::format("Check {}.url{}.", section, versioned ? ", which usually ends in /v1" : "");
  }
  if (complaint.says({"temperature"})) return "Remove model.temperature.";
  if (is_transient(complaint)) return "Try again later.";
  return fmt::format("Check the {} settings and the server's log.", section);
}

// The server's words, short, printable and without the key.
std::string excerpt(std::string_view words, const Endpoint& endpoint) {
  std::string text;
  // A shorter key is a placeholder, and hiding it would only garble the message.
  if (endpoint.key.size() >= 4) {
    for (std::size_t at = 0; (at = words.find(endpoint.key)) != std::string_view::npos;) {
      text.append(words.substr(0, at)).append("[key]");
      words.remove_prefix(at + endpoint.key.size());
    }
  }
  text += words;
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  text = shorten(one_line(text), 400);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::optional<milliseconds> duration_of(std::string_view number, double unit_ms) {
  double count = 0;
  const auto read = std::from_chars(number.data(), number.data() + number.size(), count);
  if (read.ec != std::errc() || !std::isfinite(count) || count < 0) return std::nullopt;
  return milliseconds(std::llround(std::min(count * unit_ms, 1e12)));
}

std::optional<milliseconds> time_until(const std::string& http_date) {
  std::tm date{};
  std::istringstream text(http_date);
  if (!(text >> std::get_time(&date, "%a, %d %b %Y %H:%M:%S"))) return std::nullopt;
  return std::chrono::seconds(std::max<std::time_t>(0, timegm(&date) - std::time(nullptr)));
}

std::string header(const HttpResponse& response, const std::string& name) {
  const auto found = response.headers.find(name);
  return found == response.headers.end() ? "" : found->second;
}

std::optional<milliseconds> asked_wait(const HttpResponse& response, const Complaint& complaint) {
  if (const auto wait = duration_of(header(response, "retry-after-ms"), 1)) return wait;
  if (const auto wait = duration_of(header(response, "retry-after"), 1000)) return wait;
  if (const auto wait = time_until(header(response, "retry-after"))) return wait;
  return duration_of(complaint.retry_delay, 1000);
}

}  // namespace

Failure diagnose(const HttpResponse& response, const Endpoint& endpoint) {
  const Complaint complaint = read_complaint(response);
  const Code code = code_of(complaint);
  // The text of a 401 tends to show the ends of the key.
  const std::string words = complaint.status == 401 ? "" : excerpt(complaint.message, endpoint);
  const std::string verdict =
      response.ok() ? "reported an error" : fmt::format("answered {}", response.status);
  Failure failure{
      {code, fmt::format("{} {}{}{}. {}", printable_url(endpoint.url), verdict,
                         words.empty() ? "" : ": ", words, advice(code, complaint, endpoint))}};
  if (code == Code::model_failed) {
    const std::string should_retry = header(response, "x-should-retry");
    failure.transient = should_retry.empty() ? is_transient(complaint) : should_retry == "true";
    failure.wait = asked_wait(response, complaint);
  }
  const bool about_request =
      complaint.status == 400 || complaint.status == 413 || complaint.status == 422;
  if (code == Code::context_overflow || (code == Code::model_failed && about_request)) {
    failure.objection = fmt::format("{} {}", complaint.status, complaint.clues);
  }
  return failure;
}

Failure diagnose(Error error, const Endpoint& endpoint) {
  const Provider& provider = *endpoint.provider;
  bool transient = error.code == Code::network;
  if (is_unreachable(error)) {
    // A server of the user's own will not start by itself.
    transient = !provider.self_hosted() && !is_loopback_url(endpoint.url);
    error.message += provider.self_hosted()
                         ? fmt::format(". Start the server with `{}`", provider.start_command)
                     : transient ? ". Check the network"
                                 : ". Start the server";
    error.message += fmt::format(", or correct {}.url.", endpoint.section);
  } else if (error.code == Code::timeout && endpoint.section == "model") {
    error.message += ". If the model is only slow, raise model.timeout_seconds.";
  } else if (error.code == Code::timeout || error.code == Code::network) {
    error.message += ". Try again later.";
  }
  return {std::move(error), transient};
}

Failure not_understood(std::string_view body, const Endpoint& endpoint) {
  return {{Code::model_failed,
           fmt::format("{} sent something that is not a reply: {}. Check {}.url and the provider.",
                       printable_url(endpoint.url), excerpt(body, endpoint), endpoint.section)}};
}

}  // namespace sqlore::model

#pragma once

#include <cstddef>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "support/http_server.hpp"

namespace sqlore::testing {

struct ScriptedCall {
  std::string name;
  std::string arguments;  // JSON text, sent as it is
};

struct Reply {
  std::string text;
  std::vector<ScriptedCall> calls;
  bool cut_off = false;  // ends with finish_reason "length"
  std::string thinking;
  std::optional<ServedResponse> raw;  // sent in place of all the above
};

[[nodiscard]] Reply say(std::string text);
[[nodiscard]] Reply call(std::string name, std::string arguments);
[[nodiscard]] Reply run_sql(const std::string& sql);
[[nodiscard]] Reply cut_off(std::string text);
[[nodiscard]] Reply fail(int status, std::string body);
[[nodiscard]] Reply stall();

// An OpenAI-compatible streaming server that gives its replies in order, and then status 400 with
// "script ended". Reach it with the provider "openai", any model name, and url().
class ScriptedModel {
 public:
  // The usage that each reply reports.
  static constexpr std::size_t prompt_tokens = 100;
  static constexpr std::size_t completion_tokens = 10;

  explicit ScriptedModel(std::vector<Reply> replies = {});
  ScriptedModel(std::initializer_list<Reply> replies);

  void add(Reply reply);

  // The base URL, which ends in /v1.
  [[nodiscard]] std::string url() const;

  // The bodies of the requests so far.
  [[nodiscard]] std::vector<std::string> requests() const;

 private:
  ServedResponse next_response();

  std::mutex mutex_;
  std::deque<Reply> replies_;
  std::size_t calls_made_ = 0;
  HttpServer server_;
};

}  // namespace sqlore::testing

#include "support/scripted_model.hpp"

#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"

namespace sqlore::testing {
namespace {

// As a JSON string.
std::string literal(std::string_view text) { return dump(Json(text)); }

// Short pieces, as a model streams them.
std::vector<std::string> literal_pieces(std::string_view text) {
  const std::u32string characters = decode_utf8(text);
  constexpr std::size_t length = 16;
  std::vector<std::string> pieces;
  for (std::size_t at = 0; at < characters.size(); at += length) {
    pieces.push_back(literal(encode_utf8(characters.substr(at, length))));
  }
  return pieces;
}

std::string delta(std::string_view fields, std::string_view finish_reason = "null") {
  return fmt::format(R"(data: {{"choices":[{{"index":0,"delta":{{{}}},"finish_reason":{}}}]}}{})",
                     fields, finish_reason, "\n\n");
}

ServedResponse stream(const Reply& reply, std::size_t& calls_made) {
  ServedResponse response{.headers = {{"Content-Type", "text/event-stream"}}};
  std::vector<std::string>& events = response.pieces;
  events.push_back(delta(R"("role":"assistant")"));
  for (const std::string& piece : literal_pieces(reply.thinking)) {
    events.push_back(delta(R"("reasoning_content":)" + piece));
  }
  for (const std::string& piece : literal_pieces(reply.text)) {
    events.push_back(delta(R"("content":)" + piece));
  }
  for (std::size_t index = 0; index < reply.calls.size(); ++index) {
    events.push_back(delta(fmt::format(
        R"("tool_calls":[{{"index":{},"id":"call{:05}","type":"function","function":{{"name":{}}}}}])",
        index, ++calls_made, literal(reply.calls[index].name))));
    for (const std::string& piece : literal_pieces(reply.calls[index].arguments)) {
      events.push_back(delta(fmt::format(
          R"("tool_calls":[{{"index":{},"function":{{"arguments":{}}}}}])", index, piece)));
    }
  }
  const std::string_view reason = reply.calls.empty() ? "stop" : "tool_calls";
  events.push_back(delta("", literal(reply.cut_off ? "length" : reason)));
  events.push_back(fmt::format(
      R"(data: {{"choices":[],"usage":{{"prompt_tokens":{},"completion_tokens":{}}}}}{})",
      ScriptedModel::prompt_tokens, ScriptedModel::completion_tokens, "\n\n"));
  events.emplace_back("data: [DONE]\n\n");
  return response;
}

}  // namespace

Reply say(std::string text) { return {.text = std::move(text)}; }

Reply call(std::string name, std::string arguments) {
  return {.calls = {{std::move(name), std::move(arguments)}}};
}

Reply run_sql(const std::string& sql) {
  return call("run_sql", fmt::format(R"({{"sql":{}}})", literal(sql)));
}

Reply cut_off(std::string text) { return {.text = std::move(text), .cut_off = true}; }

Reply fail(int status, std::string body) {
  return {.raw = ServedResponse{.status = status, .body = std::move(body)}};
}

Reply stall() { return {.raw = ServedResponse{.ending = ServedResponse::Ending::stall}}; }

ScriptedModel::ScriptedModel(std::vector<Reply> replies)
    : replies_(std::move_iterator(replies.begin()), std::move_iterator(replies.end())),
      server_([this](const ServedRequest&) { return next_response(); }) {}

ScriptedModel::ScriptedModel(std::initializer_list<Reply> replies)
    : ScriptedModel(std::vector<Reply>(replies)) {}

void ScriptedModel::add(Reply reply) {
  const std::lock_guard lock(mutex_);
  replies_.push_back(std::move(reply));
}

std::string ScriptedModel::url() const { return server_.url() + "/v1"; }

std::vector<std::string> ScriptedModel::requests() const {
  std::vector<std::string> bodies;
  for (ServedRequest& request : server_.requests()) bodies.push_back(std::move(request.body));
  return bodies;
}

ServedResponse ScriptedModel::next_response() {
  const std::lock_guard lock(mutex_);
  if (replies_.empty()) return {.status = 400, .body = R"({"error":{"message":"script ended"}})"};
  const Reply reply = std::move(replies_.front());
  replies_.pop_front();
  return reply.raw ? *reply.raw : stream(reply, calls_made_);
}

}  // namespace sqlore::testing

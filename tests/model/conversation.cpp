#include "conversation.hpp"

#include <nlohmann/json.hpp>

#include "base/json.hpp"

namespace sqlore::testing {

ServedResponse events(const std::vector<std::string>& payloads) {
  ServedResponse response;
  for (std::string payload : payloads) {
    std::erase(payload, '\n');
    response.pieces.push_back("data: " + payload + "\n\n");
  }
  return response;
}

std::string delta(const std::string& fields, const std::string& finish_reason) {
  return R"({"choices":[{"delta":{)" + fields + R"(},"finish_reason":)" +
         (finish_reason.empty() ? "null" : dump(finish_reason)) + "}]}";
}

ServedResponse answer(const std::string& text) {
  return events({delta(R"("content":)" + dump(text), "stop"), "[DONE]"});
}

Conversation::Conversation(const std::string& provider, std::vector<ServedResponse> responses,
                           ModelSettings given)
    : server(in_turn(std::move(responses))), settings(std::move(given)) {
  settings.provider = provider;
  settings.name = "tiny";
  settings.url = server.url() + settings.url;
  model = must(open_chat_model(settings, {.warn = [this](std::string_view message) {
                                 warnings.emplace_back(message);
                                 if (stop_at_first_sign) stop.request_stop();
                               }}));
  request = {
      .stable_prompt = "stable",
      .question_prompt = "fresh",
      .messages = {{Message::Role::user, "How many?"}},
      .tools = {{"run", "Runs.", R"({"type":"object","properties":{"q":{"type":"string"}}})"}}};
}

Result<ChatReply> Conversation::next() {
  const auto on_piece = [this](Channel channel, std::string_view piece) {
    (channel == Channel::text ? text : thinking) += piece;
    if (stop_at_first_sign) stop.request_stop();
  };
  return model->chat(request, on_piece, stop.get_token());
}

void Conversation::answer_calls(const ChatReply& reply) {
  request.messages.push_back(reply.message);
  for (const ToolCall& call : reply.message.calls) {
    request.messages.push_back(
        {.role = Message::Role::tool, .text = "3", .call_id = call.id, .tool_name = call.name});
  }
}

std::string Conversation::sent(const std::string& pointer) const {
  const Json body = must(parse_json(server.requests().back().body));
  const Json::json_pointer place(pointer);
  return body.contains(place) ? dump(body.at(place)) : "absent";
}

std::vector<std::string> calls_of(const ChatReply& reply) {
  std::vector<std::string> calls;
  calls.reserve(reply.message.calls.size());
  for (const ToolCall& call : reply.message.calls) {
    calls.push_back(call.name + "(" + call.arguments + ")");
  }
  return calls;
}

}  // namespace sqlore::testing

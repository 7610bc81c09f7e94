#include <nlohmann/json.hpp>

#include "model/fields.hpp"
#include "model/wire.hpp"

// Ollama's own API, because its OpenAI-compatible one cannot set the size of the context.
namespace sqlore::model {
namespace {

Json write_message(const Message& message, const ModelSettings& settings) {
  if (message.role == Message::Role::user) return {{"role", "user"}, {"content", message.text}};
  if (message.role == Message::Role::tool) {
    return {{"role", "tool"},
            {"content", message.text},
            {"tool_name", message.tool_name},
            {"tool_call_id", message.call_id}};
  }
  Json out{{"role", "assistant"}, {"content", message.text}};
  if (const Json thinking = open_replay(message, settings); thinking.is_string()) {
    out["thinking"] = thinking;
  }
  for (const ToolCall& call : message.calls) {
    out["tool_calls"].push_back(
        {{"id", call.id},
         {"function", {{"name", call.name}, {"arguments", object_from(call.arguments)}}}});
  }
  return out;
}

Json write_request(const ChatRequest& request, const ModelSettings& settings, const Provider&) {
  // By default Ollama drops what does not fit the context, and says nothing.
  Json body{{"model", settings.name}, {"stream", true}, {"truncate", false}, {"shift", false}};
  body["options"] = {{"num_ctx", settings.context_window}, {"num_predict", settings.max_tokens}};
  if (settings.temperature) body["options"]["temperature"] = *settings.temperature;
  for (const ToolDeclaration& tool : request.tools) {
    body["tools"].push_back(function_declaration(tool));
  }
  Json& messages = body["messages"] = Json::array();
  if (const std::string prompt = system_prompt(request); !prompt.empty()) {
    messages.push_back({{"role", "system"}, {"content", prompt}});
  }
  for (const Message& message : request.messages) {
    messages.push_back(write_message(message, settings));
  }
  return body;
}

class OllamaReader final : public ReplyReader {
 public:
  explicit OllamaReader(Draft& draft) : draft_(draft) {}

  bool read(const Json& event) override {
    const Json& message = member(event, "message");
    const std::string thinking = string_at(message, "thinking");
    thinking_ += thinking;
    draft_.add_thinking(thinking);
    draft_.add_text(string_at(message, "content"));
    for (const Json& call : member(message, "tool_calls")) {
      const Json& function = member(call, "function");
      draft_.add_call(string_at(call, "id"), string_at(function, "name")).arguments =
          arguments_text(member(function, "arguments"));
    }
    if (member(event, "done") == true) {
      const bool cut_off = string_at(event, "done_reason") == "length";
      draft_.ending = cut_off ? Draft::Ending::cut_off : Draft::Ending::complete;
      draft_.usage = {count_at(event, "prompt_eval_count"), count_at(event, "eval_count")};
      draft_.closed = true;
    }
    return message.is_object() || draft_.closed;
  }

  [[nodiscard]] Json replay() const override {
    return thinking_.empty() || draft_.calls.empty() ? Json() : Json(thinking_);
  }

 private:
  Draft& draft_;
  std::string thinking_;
};

std::unique_ptr<ReplyReader> make_reader(Draft& draft) {
  return std::make_unique<OllamaReader>(draft);
}

}  // namespace

const Wire ollama_wire{"/api/chat", EventSplitter::Framing::json_lines, write_request, make_reader};

}  // namespace sqlore::model

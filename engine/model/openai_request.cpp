#include <utility>

#include <nlohmann/json.hpp>

#include "model/fields.hpp"
#include "model/wire.hpp"

namespace sqlore::model {
namespace {

// Keeps the keywords that every schema reader knows, and one type for each value.
Json plain_schema(const Json& schema) {
  Json plain = Json::object();
  for (const Json& type : member(schema, "type")) {
    if (type != "null" && !plain.contains("type")) plain["type"] = type;
  }
  for (const char* key : {"description", "enum", "required"}) {
    if (!member(schema, key).empty()) plain[key] = member(schema, key);
  }
  if (schema.contains("items")) plain["items"] = plain_schema(member(schema, "items"));
  for (const auto& [name, property] : member(schema, "properties").items()) {
    plain["properties"][name] = plain_schema(property);
  }
  return plain;
}

Json write_tool(const ToolDeclaration& tool, const Provider& provider) {
  Json declaration = function_declaration(tool);
  if (provider.needs_plain_schemas) {
    Json& function = declaration["function"];
    function["parameters"] = plain_schema(function["parameters"]);
    if (!function["parameters"].contains("properties")) function.erase("parameters");
  }
  return declaration;
}

std::string write_id(const std::string& id, const Provider& provider) {
  return provider.needs_nine_character_ids ? portable_id(id) : id;
}

Json with_fields(Json object, const Json& fields) {
  if (fields.is_object()) object.update(fields, true);
  return object;
}

Json write_call(const ToolCall& call, const Provider& provider) {
  // Servers parse the history for their templates, and refuse all of it for one bad call.
  const bool usable = !object_from(call.arguments).empty();
  return {{"id", write_id(call.id, provider)},
          {"type", "function"},
          {"function", {{"name", call.name}, {"arguments", usable ? call.arguments : "{}"}}}};
}

Json write_assistant(const Message& message, const Json& replay, const Provider& provider) {
  Json out =
      with_fields({{"role", "assistant"}, {"content", message.text}}, member(replay, "message"));
  if (message.calls.empty()) {
    out.erase("reasoning_content");
    out.erase("reasoning");
    return out;
  }
  if (message.text.empty()) out["content"] = nullptr;
  if (provider.needs_reasoning_with_calls) out.emplace("reasoning_content", "");
  Json& calls = out["tool_calls"];
  for (const ToolCall& call : message.calls) {
    calls.push_back(
        with_fields(write_call(call, provider), member(member(replay, "calls"), call.id)));
  }
  if (provider.needs_signed_calls) {
    // Google's stand-in signature, for a call that its model did not make.
    calls.front().emplace(
        "extra_content",
        Json{{"google", {{"thought_signature", "skip_thought_signature_validator"}}}});
  }
  return out;
}

Json write_result(const Message& message, const Provider& provider) {
  Json out{{"role", "tool"},
           {"tool_call_id", write_id(message.call_id, provider)},
           {"content", message.text}};
  if (provider.names_tool_results) out["name"] = message.tool_name;
  return out;
}

Json write_messages(const ChatRequest& request, const ModelSettings& settings,
                    const Provider& provider) {
  Json out = Json::array();
  if (const std::string prompt = system_prompt(request); !prompt.empty()) {
    out.push_back({{"role", "system"}, {"content", prompt}});
  }
  for (const Message& message : request.messages) {
    if (message.role == Message::Role::tool) {
      out.push_back(write_result(message, provider));
    } else if (message.role == Message::Role::user) {
      if (provider.refuses_user_after_tool && !out.empty() && out.back()["role"] == "tool") {
        out.push_back({{"role", "assistant"}, {"content", "I have the result."}});
      }
      out.push_back({{"role", "user"}, {"content", message.text}});
    } else if (!message.text.empty() || !message.calls.empty()) {
      out.push_back(write_assistant(message, open_replay(message, settings), provider));
    }
  }
  return out;
}

}  // namespace

Json write_openai_request(const ChatRequest& request, const ModelSettings& settings,
                          const Provider& provider) {
  Json body{{"model", settings.name},
            {"messages", write_messages(request, settings, provider)},
            {"stream", true}};
  if (!provider.refuses_stream_options) body["stream_options"] = {{"include_usage", true}};
  // Compatible servers may ignore the newer name in silence, while OpenAI refuses the older aloud.
  const bool newer_name = provider.wants_max_completion_tokens && settings.url.empty();
  body[newer_name ? "max_completion_tokens" : "max_tokens"] = settings.max_tokens;
  if (settings.temperature) body["temperature"] = *settings.temperature;
  for (const ToolDeclaration& tool : request.tools) {
    body["tools"].push_back(write_tool(tool, provider));
  }
  return body;
}

}  // namespace sqlore::model

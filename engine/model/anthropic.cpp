#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "model/fields.hpp"
#include "model/wire.hpp"

namespace sqlore::model {
namespace {

// Blank text blocks are refused.
void add_text(Json& blocks, const std::string& text) {
  if (!trim(text).empty()) blocks.push_back({{"type", "text"}, {"text", text}});
}

void cache_up_to_end(Json& blocks) {
  if (!blocks.empty()) blocks.back()["cache_control"] = {{"type", "ephemeral"}};
}

std::string write_id(const std::string& id) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return std::ranges::all_of(id, allowed) ? id : portable_id(id);
}

Json write_call(const ToolCall& call) {
  return {{"type", "tool_use"},
          {"id", write_id(call.id)},
          {"name", call.name},
          {"input", object_from(call.arguments)}};
}

bool is_call(const Json& block) { return string_at(block, "type") == "tool_use"; }

// Tool blocks are refused in a request that declares no tools, so there they become text.
Json blocks_without_tools(const Message& message) {
  Json blocks = Json::array();
  add_text(blocks, message.role == Message::Role::tool
                       ? fmt::format("Result of {}:\n{}", message.tool_name, message.text)
                       : message.text);
  for (const ToolCall& call : message.calls) {
    add_text(blocks, fmt::format("I called {} with {}", call.name, call.arguments));
  }
  return blocks;
}

Json blocks_of(const Message& message, const ModelSettings& settings) {
  Json blocks = open_replay(message, settings);
  if (blocks.is_array() &&
      std::cmp_equal(std::count_if(blocks.begin(), blocks.end(), is_call), message.calls.size())) {
    return blocks;
  }
  blocks = Json::array();
  if (message.role == Message::Role::tool) {
    blocks.push_back({{"type", "tool_result"},
                      {"tool_use_id", write_id(message.call_id)},
                      {"content", message.text},
                      {"is_error", message.failed}});
    return blocks;
  }
  add_text(blocks, message.text);
  for (const ToolCall& call : message.calls) blocks.push_back(write_call(call));
  return blocks;
}

Json write_messages(const ChatRequest& request, const ModelSettings& settings) {
  Json out = Json::array();
  for (const Message& message : request.messages) {
    const char* role = message.role == Message::Role::assistant ? "assistant" : "user";
    Json blocks =
        request.tools.empty() ? blocks_without_tools(message) : blocks_of(message, settings);
    for (Json& block : blocks) {
      if (out.empty() || out.back()["role"] != role) out.push_back({{"role", role}});
      out.back()["content"].push_back(std::move(block));
    }
  }
  // The next step of a tool exchange repeats everything up to here.
  if (!out.empty() && !request.tools.empty()) cache_up_to_end(out.back()["content"]);
  return out;
}

Json write_request(const ChatRequest& request, const ModelSettings& settings, const Provider&) {
  Json body{{"model", settings.name}, {"max_tokens", settings.max_tokens}, {"stream", true}};
  if (settings.temperature) body["temperature"] = *settings.temperature;
  for (const ToolDeclaration& tool : request.tools) {
    body["tools"].push_back({{"name", tool.name},
                             {"description", tool.description},
                             {"input_schema", object_from(tool.parameters)}});
  }
  Json system;
  add_text(system, request.stable_prompt);
  cache_up_to_end(system);
  add_text(system, request.question_prompt);
  if (!system.empty()) body["system"] = std::move(system);
  body["messages"] = write_messages(request, settings);
  return body;
}

class AnthropicReader final : public ReplyReader {
 public:
  explicit AnthropicReader(Draft& draft) : draft_(draft) {}

  bool read(const Json& event) override {
    const std::string type = string_at(event, "type");
    if (type == "message_start") {
      read_usage(member(member(event, "message"), "usage"));
    } else if (type == "content_block_start") {
      start_block(count_at(event, "index"), member(event, "content_block"));
    } else if (type == "content_block_delta") {
      extend_block(blocks_[count_at(event, "index")], member(event, "delta"));
    } else if (type == "message_delta") {
      read_usage(member(event, "usage"));
      stop_reason_ = string_at(member(event, "delta"), "stop_reason");
    } else if (type == "message_stop") {
      close();
    } else if (type == "message") {  // not streamed
      for (const Json& block : member(event, "content")) start_block(blocks_.size(), block);
      read_usage(member(event, "usage"));
      stop_reason_ = string_at(event, "stop_reason");
      close();
    }
    return !type.empty();
  }

  // Thinking must come back unchanged, and in its place among the other blocks.
  [[nodiscard]] Json replay() const override {
    Json out = Json::array();
    bool has_thinking = false;
    for (const auto& [index, block] : blocks_) {
      const std::string type = string_at(block.start, "type");
      has_thinking |= type.ends_with("thinking");
      if (block.call) {
        out.push_back(write_call(draft_.calls[*block.call]));
      } else if (type == "text") {
        add_text(out, block.text);
      } else if (type == "thinking") {
        out.push_back({{"type", type}, {"thinking", block.text}, {"signature", block.signature}});
      } else if (type == "redacted_thinking") {
        out.push_back(block.start);
      }
    }
    return has_thinking && !draft_.calls.empty() ? out : Json();
  }

 private:
  struct Block {
    Json start;
    std::string text;
    std::string signature;
    std::optional<std::size_t> call;  // its place in the draft
  };

  void start_block(std::size_t index, const Json& start) {
    Block& block = blocks_[index] = {start};
    if (is_call(start)) {
      block.call = draft_.calls.size();
      ToolCall& call = draft_.add_call(string_at(start, "id"), string_at(start, "name"));
      if (const Json& input = member(start, "input"); !input.empty()) call.arguments = dump(input);
    }
    extend_block(block, start);
  }

  void extend_block(Block& block, const Json& delta) {
    const std::string text = string_at(delta, "text");
    const std::string thinking = string_at(delta, "thinking");
    draft_.add_text(text);
    draft_.add_thinking(thinking);
    block.text += text + thinking;
    block.signature += string_at(delta, "signature");
    if (block.call) draft_.calls[*block.call].arguments += string_at(delta, "partial_json");
  }

  // Counts are running totals, and a later event may leave some out.
  void read_usage(const Json& counts) {
    const auto raise = [&counts](std::size_t& count, std::string_view key) {
      count = std::max(count, count_at(counts, key));
    };
    Usage& usage = draft_.usage;
    raise(uncached_tokens_, "input_tokens");
    raise(usage.completion_tokens, "output_tokens");
    raise(usage.cache_read_input_tokens, "cache_read_input_tokens");
    raise(usage.cache_write_input_tokens, "cache_creation_input_tokens");
    usage.prompt_tokens =
        uncached_tokens_ + usage.cache_read_input_tokens + usage.cache_write_input_tokens;
  }

  void close() {
    draft_.closed = true;
    if (stop_reason_ == "max_tokens" || stop_reason_ == "model_context_window_exceeded") {
      draft_.ending = Draft::Ending::cut_off;
    } else {
      draft_.ending = stop_reason_ == "refusal" ? Draft::Ending::filtered : Draft::Ending::complete;
    }
  }

  Draft& draft_;
  std::map<std::size_t, Block> blocks_;
  std::string stop_reason_;
  std::size_t uncached_tokens_ = 0;
};

std::unique_ptr<ReplyReader> make_reader(Draft& draft) {
  return std::make_unique<AnthropicReader>(draft);
}

}  // namespace

const Wire anthropic_wire{"/v1/messages", EventSplitter::Framing::server_sent_events, write_request,
                          make_reader};

}  // namespace sqlore::model

#include <algorithm>
#include <initializer_list>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "model/fields.hpp"
#include "model/wire.hpp"

namespace sqlore::model {
namespace {

// Adds one more delta to a field that we do not know. It may be streamed, or repeated whole.
void accumulate(Json& whole, const Json& piece) {
  if (whole.is_string() && piece.is_string()) {
    if (whole != piece) whole.get_ref<std::string&>() += piece.get_ref<const std::string&>();
  } else if (whole.is_array() && piece.is_array()) {
    whole.insert(whole.end(), piece.begin(), piece.end());
  } else if (whole.is_object() && piece.is_object()) {
    for (const auto& [key, value] : piece.items()) accumulate(whole[key], value);
  } else if (!piece.is_null()) {
    whole = piece;
  }
}

void keep_unknown(Json& kept, const Json& delta, std::initializer_list<std::string_view> known) {
  if (!delta.is_object()) return;
  for (const auto& [key, value] : delta.items()) {
    if (!value.empty() && std::ranges::count(known, key) == 0) accumulate(kept[key], value);
  }
}

Draft::Ending ending_of(std::string_view reason) {
  if (reason == "length" || reason == "model_length") return Draft::Ending::cut_off;
  if (reason.starts_with("content_filter")) return Draft::Ending::filtered;
  if (reason == "error" || reason == "abort" || reason == "insufficient_system_resource") {
    return Draft::Ending::aborted;
  }
  return Draft::Ending::complete;
}

Usage read_usage(const Json& usage) {
  const std::size_t prompt = count_at(usage, "prompt_tokens");
  // Gemini and xAI count reasoning in the total only.
  const std::size_t rest = std::max(count_at(usage, "total_tokens"), prompt) - prompt;
  return {
      .prompt_tokens = prompt,
      .completion_tokens = std::max(count_at(usage, "completion_tokens"), rest),
      .cache_read_input_tokens =
          std::max(count_at(member(usage, "prompt_tokens_details"), "cached_tokens"),
                   count_at(usage, "prompt_cache_hit_tokens")),
      .thought_tokens = count_at(member(usage, "completion_tokens_details"), "reasoning_tokens")};
}

class OpenAiReader final : public ReplyReader {
 public:
  explicit OpenAiReader(Draft& draft) : draft_(draft) {}

  bool read(const Json& event) override {
    if (const Json& usage = member(event, "usage"); !usage.empty()) {
      draft_.usage = read_usage(usage);
    }
    const Json& choices = member(event, "choices");
    if (!choices.is_array()) return false;
    if (choices.empty() || count_at(choices.front(), "index") != 0) return true;

    const Json& choice = choices.front();
    const bool whole = !member(choice, "delta").is_object() && choice.contains("message");
    read_delta(member(choice, whole ? "message" : "delta"), whole);
    const std::string reason = string_at(choice, "finish_reason");
    if ((whole || !reason.empty()) && draft_.ending <= Draft::Ending::complete) {
      draft_.ending = ending_of(reason);
    }
    return true;
  }

  [[nodiscard]] Json replay() const override {
    Json replay;
    if (!kept_.empty()) replay["message"] = kept_;
    if (!reasoning_.empty() && !sources_.empty()) replay["message"][reasoning_field_] = reasoning_;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (!sources_[i].kept.empty()) replay["calls"][draft_.calls[i].id] = sources_[i].kept;
    }
    return replay;
  }

 private:
  // How the server refers to the call at the same place in the draft.
  struct Source {
    Json index;
    std::string id;
    Json kept;
  };

  void read_delta(const Json& delta, bool whole) {
    for (const char* field : {"reasoning_content", "reasoning"}) {
      const std::string piece = string_at(delta, field);
      if (piece.empty()) continue;
      reasoning_field_ = field;
      reasoning_ += piece;
      draft_.add_thinking(piece);
      break;  // some servers send the same text under both names
    }
    for (const Json& part : member(delta, "content")) read_part(part);
    draft_.add_text(string_at(delta, "refusal"));
    for (const Json& call : member(delta, "tool_calls")) {
      if (draft_.calls.size() <= Draft::max_calls) read_call(call, whole);
    }
    keep_unknown(kept_, delta,
                 {"role", "content", "refusal", "tool_calls", "function_call", "reasoning_content",
                  "reasoning", "annotations", "index", "prefix"});
  }

  // Content is a string, or a list of typed parts.
  void read_part(const Json& part) {
    draft_.add_text(part.is_string() ? part.get<std::string>() : string_at(part, "text"));
    for (const Json& thought : member(part, "thinking")) {
      draft_.add_thinking(string_at(thought, "text"));
    }
  }

  void read_call(const Json& delta, bool whole) {
    const Json& function = member(delta, "function");
    Source source{member(delta, "index"), string_at(delta, "id")};
    if (source.id == "null") source.id.clear();  // Mistral's word for none
    const std::string name = string_at(function, "name");
    const std::string arguments = arguments_text(member(function, "arguments"));

    const std::size_t at = whole ? sources_.size() : place_of(source, name, arguments);
    if (at == sources_.size()) {
      draft_.add_call(source.id, name);
      sources_.push_back(std::move(source));
    }
    ToolCall& call = draft_.calls[at];
    if (call.name.empty()) call.name = name;
    call.arguments += arguments;
    keep_unknown(sources_[at].kept, delta, {"index", "id", "type", "function"});
  }

  // The call that a delta continues, or the end if it starts one. Index and id may each be missing,
  // or the same for every call.
  [[nodiscard]] std::size_t place_of(const Source& source, const std::string& name,
                                     std::string_view arguments) const {
    for (std::size_t at = sources_.size(); at-- > 0;) {
      const Source& known = sources_[at];
      if (!source.index.is_null() && !known.index.is_null() && source.index != known.index) {
        continue;
      }
      if (!source.id.empty() && source.id != known.id) continue;
      const ToolCall& call = draft_.calls[at];
      if (name.empty() || call.name.empty()) return at;
      const bool starts_again = arguments.starts_with('{') && trim(call.arguments).ends_with('}') &&
                                parse_json(call.arguments).ok();
      return name != call.name || starts_again ? sources_.size() : at;
    }
    return sources_.size();
  }

  Draft& draft_;
  std::vector<Source> sources_;
  std::string reasoning_field_;
  std::string reasoning_;
  Json kept_;
};

void rename_token_limit(Json& body) {
  if (!body.contains("max_tokens")) return;
  body["max_completion_tokens"] = Json(body["max_tokens"]);
  body.erase("max_tokens");
}

constexpr Workaround workarounds[] = {
    {"max_tokens", "max_completion_tokens", rename_token_limit},
    {"stream_options", "", [](Json& body) { body.erase("stream_options"); }},
    {"reasoning", "function tools", [](Json& body) { body["reasoning_effort"] = "none"; }},
};

std::unique_ptr<ReplyReader> make_reader(Draft& draft) {
  return std::make_unique<OpenAiReader>(draft);
}

}  // namespace

const Wire openai_wire{"/chat/completions", EventSplitter::Framing::server_sent_events,
                       write_openai_request, make_reader, workarounds};

}  // namespace sqlore::model

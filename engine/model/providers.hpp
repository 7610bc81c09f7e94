#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sqlore::model {

enum class Protocol { openai, anthropic, ollama };

// A provider lists only how it differs from a plain OpenAI-compatible server.
struct Provider {
  std::string_view name;
  std::string_view url;
  const char* key_variable;
  Protocol protocol = Protocol::openai;

  // Set for a server that users run themselves, which needs no key.
  std::string_view start_command;

  bool wants_max_completion_tokens = false;  // at its own URL
  bool refuses_stream_options = false;
  bool needs_nine_character_ids = false;
  bool refuses_user_after_tool = false;
  bool names_tool_results = false;
  bool needs_plain_schemas = false;
  bool needs_signed_calls = false;
  bool needs_reasoning_with_calls = false;

  [[nodiscard]] bool self_hosted() const { return !start_command.empty(); }
};

// Never null. Fails with Code::configuration.
[[nodiscard]] Result<const Provider*> find_provider(std::string_view name);

// Where to post: `path` under `base`, or under the provider's own URL if `base` is empty. A base
// may already end in `path`, and in /v1 where the protocol has no use for that.
[[nodiscard]] std::string endpoint_url(const Provider& provider, std::string_view base,
                                       std::string_view path);

}  // namespace sqlore::model

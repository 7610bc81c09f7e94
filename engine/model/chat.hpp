#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/reporter.hpp"
#include "base/result.hpp"

namespace sqlore {

struct ToolCall {
  std::string id;  // never empty
  std::string name;
  std::string arguments;  // JSON text as the model wrote it, so possibly malformed
};

// Nine letters and digits, the one form of id that every provider takes.
[[nodiscard]] std::string new_call_id();

struct Message {
  enum class Role { user, assistant, tool };
  Role role;
  std::string text;

  std::vector<ToolCall> calls;  // assistant
  std::string replay;           // assistant: what its provider wants back, opaque to everyone else

  std::string call_id;    // tool
  std::string tool_name;  // tool
  bool failed = false;    // tool
};

struct ToolDeclaration {
  std::string name;
  std::string description;
  std::string parameters;  // a JSON Schema, as text
};

struct ChatRequest {
  // The system prompt is these two in order. The first is the same from question to question, so
  // a provider may cache it.
  std::string stable_prompt;
  std::string question_prompt;
  std::vector<Message> messages;
  std::vector<ToolDeclaration> tools;
};

struct Usage {
  std::size_t prompt_tokens = 0;  // cached ones included
  std::size_t completion_tokens = 0;
  std::size_t cache_read_input_tokens = 0;
  std::size_t cache_write_input_tokens = 0;
  std::size_t thought_tokens = 0;

  Usage& operator+=(const Usage& other);
};

struct ChatReply {
  Message message;  // its text is free of reasoning
  Usage usage;
  bool cut_off = false;  // it ran into the token limit, and so carries no calls
};

enum class Channel { text, thinking };
using OnPiece = std::function<void(Channel, std::string_view piece)>;

class ChatModel {
 public:
  virtual ~ChatModel() = default;

  // Streams one reply, retrying what is worth retrying. Safe from any thread. Fails with
  // Code::tools_unsupported if the same request without tools would be served.
  // on_piece may be empty. After a retry it gets only what it has not had, unless the new reply
  // differs: then it gets a line break and the new reply from its start.
  [[nodiscard]] virtual Result<ChatReply> chat(const ChatRequest& request, const OnPiece& on_piece,
                                               const std::stop_token& stop) = 0;
};

struct ModelSettings {
  std::string provider;
  std::string name;
  std::string url;      // empty: the provider's own
  std::string api_key;  // empty: the provider's usual environment variable
  std::optional<double> temperature;
  std::size_t max_tokens = 4096;       // of one reply
  std::size_t context_window = 16384;  // of prompt and reply together; Ollama is told so
  bool tools = true;                   // false: the model answers with SQL blocks
  int retries = 3;
  std::chrono::milliseconds timeout{300'000};  // the longest silence
  std::string options;                         // a JSON object merged into every request, or empty
};

// Makes no request. Fails with Code::configuration, or Code::bad_key if a needed key is missing.
// The model keeps a copy of the reporter.
[[nodiscard]] Result<std::unique_ptr<ChatModel>> open_chat_model(const ModelSettings& settings,
                                                                 const Reporter& reporter);

}  // namespace sqlore

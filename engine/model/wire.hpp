#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "model/chat.hpp"
#include "model/draft.hpp"
#include "model/event_splitter.hpp"
#include "model/providers.hpp"

// What differs between the chat protocols, and the parts that they share.
namespace sqlore::model {

// Puts the events of one reply into a Draft.
class ReplyReader {
 public:
  virtual ~ReplyReader() = default;

  // False if the event has nothing to do with this protocol.
  virtual bool read(const Json& event) = 0;

  // What the provider wants back with this message; null if nothing.
  [[nodiscard]] virtual Json replay() const = 0;
};

// A change to the request that some servers demand, which only their refusal reveals.
struct Workaround {
  std::string_view subject;  // the refusal holds both of these
  std::string_view complaint;
  void (*apply)(Json& body);
};

struct Wire {
  std::string_view path;
  EventSplitter::Framing framing;
  Json (*write)(const ChatRequest&, const ModelSettings&, const Provider&);
  std::unique_ptr<ReplyReader> (*make_reader)(Draft&);
  std::span<const Workaround> workarounds;
};

extern const Wire openai_wire;
extern const Wire anthropic_wire;
extern const Wire ollama_wire;

Json write_openai_request(const ChatRequest& request, const ModelSettings& settings,
                          const Provider& provider);

// Message::replay is marked with its origin, so that no other model is ever sent it.
[[nodiscard]] std::string seal_replay(const Json& replay, const ModelSettings& settings);
[[nodiscard]] Json open_replay(const Message& message, const ModelSettings& settings);

// Both parts in one.
[[nodiscard]] std::string system_prompt(const ChatRequest& request);

// {type: "function", function: {...}}
[[nodiscard]] Json function_declaration(const ToolDeclaration& tool);

// Arguments come as JSON text or as JSON.
[[nodiscard]] std::string arguments_text(const Json& arguments);

// The id if it is nine letters and digits, else such an id made from it.
[[nodiscard]] std::string portable_id(const std::string& id);

}  // namespace sqlore::model

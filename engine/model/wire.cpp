#include "model/wire.hpp"

#include <algorithm>
#include <cctype>

#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "model/fields.hpp"

namespace sqlore::model {
namespace {

std::string origin_of(const ModelSettings& settings) {
  return short_hash(settings.provider + '\n' + settings.name + '\n' + settings.url);
}

}  // namespace

std::string seal_replay(const Json& replay, const ModelSettings& settings) {
  return replay.empty() ? "" : dump(Json{{origin_of(settings), replay}});
}

Json open_replay(const Message& message, const ModelSettings& settings) {
  if (message.replay.empty()) return nullptr;
  return member(object_from(message.replay), origin_of(settings));
}

std::string system_prompt(const ChatRequest& request) {
  const bool both = !request.stable_prompt.empty() && !request.question_prompt.empty();
  return request.stable_prompt + (both ? "\n\n" : "") + request.question_prompt;
}

Json function_declaration(const ToolDeclaration& tool) {
  return {{"type", "function"},
          {"function",
           {{"name", tool.name},
            {"description", tool.description},
            {"parameters", object_from(tool.parameters)}}}};
}

std::string arguments_text(const Json& arguments) {
  if (arguments.is_null()) return {};
  return arguments.is_string() ? arguments.get<std::string>() : dump(arguments);
}

std::string portable_id(const std::string& id) {
  const bool fits =
      id.size() == 9 && std::ranges::all_of(id, [](unsigned char c) { return std::isalnum(c); });
  return fits ? id : short_hash(id).substr(0, 9);
}

}  // namespace sqlore::model

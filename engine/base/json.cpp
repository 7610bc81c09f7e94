#include "base/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace sqlore {
namespace {

constexpr int max_depth = 100;

// Copying and printing a Json recurse, so depth is measured before there is one.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > max_depth) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

}  // namespace

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Result<Json> parse_json(std::string_view text) {
  if (nests_too_deep(text)) {
    return Error{Code::too_large, fmt::format("JSON nests deeper than {} levels", max_depth)};
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    return Error{Code::invalid_argument, std::string(message.substr(message.find("] ") + 2))};
  }
}

std::string string_at(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : std::string();
}

}  // namespace sqlore

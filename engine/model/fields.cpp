#include "model/fields.hpp"

#include <nlohmann/json.hpp>

namespace sqlore::model {

const Json& member(const Json& object, std::string_view key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found != object.end() ? *found : nothing;
}

std::size_t count_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_number_unsigned() ? value.get<std::size_t>() : 0;
}

Json object_from(std::string_view text) {
  Result<Json> parsed = parse_json(text);
  return parsed && parsed->is_object() ? *std::move(parsed) : Json::object();
}

}  // namespace sqlore::model

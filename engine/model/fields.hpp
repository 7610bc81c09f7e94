#pragma once

#include <cstddef>
#include <string_view>

#include "base/json.hpp"

// Servers send any shape at all, so nothing here throws on a missing field or a wrong type.
namespace sqlore::model {

// Null if there is none.
[[nodiscard]] const Json& member(const Json& object, std::string_view key);

// Zero if there is none.
[[nodiscard]] std::size_t count_at(const Json& object, std::string_view key);

// An empty object if the text is not a JSON object.
[[nodiscard]] Json object_from(std::string_view text);

}  // namespace sqlore::model

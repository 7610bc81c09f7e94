#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "base/result.hpp"

// Source files that look inside a Json include <nlohmann/json.hpp>; headers never do.
namespace sqlore {

// Keeps the order of keys, which matters for columns and for stable files.
using Json = nlohmann::ordered_json;

// Never throws: bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
[[nodiscard]] std::string dump(const Json& value, int indent = -1);

// Fails with Code::invalid_argument and the parser's own message, which gives line and column.
// Nesting deeper than 100 levels is refused.
[[nodiscard]] Result<Json> parse_json(std::string_view text);

// The string under `key`; empty if `object` is not an object or holds anything else there.
[[nodiscard]] std::string string_at(const Json& object, std::string_view key);

}  // namespace sqlore

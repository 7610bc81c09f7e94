#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/chat.hpp"
#include "tool/tool.hpp"

// Finds the calls and the SQL in the text of its reply.
namespace sqlore {

// The calls in a reply that is nothing but JSON calls to known tools.
[[nodiscard]] std::vector<ToolCall> calls_in(std::string_view reply, std::span<const Tool> tools);

// The last fenced SQL block: earlier ones are drafts.
[[nodiscard]] std::optional<std::string> fenced_sql_in(std::string_view reply);

// As fenced_sql_in or, without a block, the last query that starts a line or stands in backticks.
[[nodiscard]] std::optional<std::string> sql_in(std::string_view reply);

// Whether it has a SQL block, and closes every block that it opens.
[[nodiscard]] bool ends_after_sql(std::string_view reply);

// From a first line `-- connection: NAME`, which is how a block chooses one. Else empty.
[[nodiscard]] std::string connection_named_in(std::string_view sql);

}  // namespace sqlore

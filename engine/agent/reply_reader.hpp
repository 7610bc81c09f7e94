#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/chat.hpp"
#include "tool/tool.hpp"

// Reads what a model meant from the text of its reply.
namespace sqlore {

// The calls in a reply that is nothing but JSON calls to known tools.
[[nodiscard]] std::vector<ToolCall> calls_in(std::string_view reply, std::span<const Tool> tools);

// The last fenced SQL block: earlier ones are drafts.
[[nodiscard]] std::optional<std::string> fenced_sql_in(std::string_view reply);

// As fenced_sql_in or, without a block, the last query that starts a line.
[[nodiscard]] std::optional<std::string> sql_in(std::string_view reply);

[[nodiscard]] bool has_question(std::string_view reply);

// Whether its first sentence is a question. An answer that ends by offering more is not one.
[[nodiscard]] bool opens_with_question(std::string_view reply);

}  // namespace sqlore

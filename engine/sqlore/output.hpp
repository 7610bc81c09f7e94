#pragma once

#include <span>

#include "base/json.hpp"
#include "sqlore/engine.hpp"

// The JSON that scripts rely on, the same behind every door. docs/commands.md describes it.
namespace sqlore {

[[nodiscard]] Json to_json(const Answer& answer);
[[nodiscard]] Json to_json(const Context& context, Milliseconds elapsed);
[[nodiscard]] Json to_json(const Result<SqlResult>& result, std::string_view asked_sql);
[[nodiscard]] Json to_json(std::span<const SearchHit> hits);
[[nodiscard]] Json to_json(const Snapshot& snapshot);
[[nodiscard]] Json to_json(const Taught& taught);

// For a command that failed: `status` and `error`.
[[nodiscard]] Json failure_json(const Error& error);

}  // namespace sqlore

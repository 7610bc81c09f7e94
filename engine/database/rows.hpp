#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.hpp"

namespace sqlore {

struct Blob {
  std::string bytes;
  bool operator==(const Blob&) const = default;
};

// std::monostate is NULL.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string, Blob>;
using Row = std::vector<Cell>;

struct ResultColumn {
  std::string name;
  std::string type;  // as declared or, for an expression, as its values show
};

struct Rows {
  std::vector<ResultColumn> columns;
  std::vector<Row> rows;
  bool truncated = false;  // the query had more rows than these
};

// The message of an error that arose while rows were read, without any value that it quotes.
[[nodiscard]] std::string without_values(std::string_view message);

// For people and CSV. NULL is "NULL"; binary is x'00ff'.
[[nodiscard]] std::string to_text(const Cell& cell);

// Integers that a double cannot hold, and infinities, are strings. Binary is {"base64": "..."}.
[[nodiscard]] Json to_json(const Cell& cell);

}  // namespace sqlore

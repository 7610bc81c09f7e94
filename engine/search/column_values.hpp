#pragma once

#include <cstddef>
#include <stop_token>
#include <string>
#include <vector>

#include "database/database.hpp"

namespace sqlore {

// How much of a table is read, however large it is.
constexpr std::size_t most_rows_read = 100'000;
constexpr std::size_t most_values_a_column = 20'000;
constexpr std::size_t most_value_characters = 80;

struct ColumnValues {
  std::string column;
  std::vector<std::string> values;  // distinct, in the order of the rows
  bool complete = false;            // the column holds no other text

  bool operator==(const ColumnValues&) const = default;
};

struct TableValues {
  std::size_t rows = 0;  // that were read
  std::vector<ColumnValues> columns;

  bool operator==(const TableValues&) const = default;
};

// Whether a column's values may be read: it may hold text, and neither it nor its table is named
// like a secret.
[[nodiscard]] bool is_indexable(const Table& table, const Column& column);

// Whether it is named like something that tells who a person is, or how to reach them.
[[nodiscard]] bool looks_personal(const Column& column);

// The distinct texts in the first rows of each indexable column, through the guard. A column that
// fails, or that `stop` cuts short, has none.
[[nodiscard]] TableValues read_values(Database& database, const Table& table,
                                      const std::stop_token& stop);

}  // namespace sqlore

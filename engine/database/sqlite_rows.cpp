#include "database/sqlite_rows.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace sqlore {
namespace {

// The values outlive the last step, so SQLite need not copy them.
struct Binder {
  sqlite3_stmt* statement;
  int position;

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, position); }
  int operator()(std::int64_t value) const {
    return sqlite3_bind_int64(statement, position, value);
  }
  int operator()(double value) const { return sqlite3_bind_double(statement, position, value); }
  int operator()(const std::string& text) const {
    return sqlite3_bind_text64(statement, position, text.data(), text.size(), nullptr, SQLITE_UTF8);
  }
  int operator()(const Blob& blob) const {
    return sqlite3_bind_blob64(statement, position, blob.bytes.data(), blob.bytes.size(), nullptr);
  }
};

Cell read_cell(sqlite3_stmt* statement, int column) {
  const auto copy = [&](const void* bytes) {
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement, column));
    return bytes == nullptr ? std::string() : std::string(static_cast<const char*>(bytes), size);
  };
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
      return std::int64_t{sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, column);
    case SQLITE_TEXT:
      return copy(sqlite3_column_text(statement, column));
    case SQLITE_BLOB:
      return Blob{copy(sqlite3_column_blob(statement, column))};
    default:
      return {};
  }
}

std::size_t bytes_of(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return sizeof(Cell) + text->size();
  if (const auto* blob = std::get_if<Blob>(&cell)) return sizeof(Cell) + blob->bytes.size();
  return sizeof(Cell);
}

// The widest type among a column's values; empty if all are NULL.
std::string_view type_shown(const std::vector<Row>& rows, std::size_t column) {
  constexpr std::string_view in_order_of_cell[] = {"", "INTEGER", "REAL", "TEXT", "BLOB"};
  std::size_t widest = 0;
  for (const Row& row : rows) widest = std::max(widest, row[column].index());
  return in_order_of_cell[widest];
}

}  // namespace

Result<Rows> fetch_sqlite_rows(const SqliteConnection& connection, sqlite3_stmt* statement,
                               const std::map<int, Cell>& values, std::size_t max_rows,
                               std::size_t max_bytes) {
  for (const auto& [position, value] : values) {
    if (std::visit(Binder{statement, position}, value) != SQLITE_OK) {
      return connection.last_fault().error;
    }
  }

  Rows result;
  const int width = sqlite3_column_count(statement);
  std::size_t bytes = 0;
  for (int status = 0; (status = sqlite3_step(statement)) != SQLITE_DONE;) {
    if (status != SQLITE_ROW) return connection.last_fault().error;
    if (result.rows.size() == max_rows) {
      result.truncated = true;
      break;
    }
    Row& row = result.rows.emplace_back();
    row.reserve(static_cast<std::size_t>(width));
    for (int column = 0; column < width; ++column) {
      bytes += bytes_of(row.emplace_back(read_cell(statement, column)));
      if (bytes > max_bytes) {
        return Error{Code::too_large, fmt::format("The result is larger than {} bytes. Select "
                                                  "fewer rows or shorter values.",
                                                  max_bytes)};
      }
    }
  }

  for (int column = 0; column < width; ++column) {
    const char* declared = sqlite3_column_decltype(statement, column);
    const std::string_view type =
        declared != nullptr ? declared : type_shown(result.rows, result.columns.size());
    result.columns.push_back({sqlite3_column_name(statement, column), std::string(type)});
  }
  return result;
}

}  // namespace sqlore

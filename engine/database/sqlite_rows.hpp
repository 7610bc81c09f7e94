#pragma once

#include <cstddef>
#include <map>

#include "database/sqlite_connection.hpp"

namespace sqlore {

// Binds `values` by position and steps the statement, at most once past `max_rows`.
[[nodiscard]] Result<Rows> fetch_sqlite_rows(const SqliteConnection& connection,
                                             sqlite3_stmt* statement,
                                             const std::map<int, Cell>& values,
                                             std::size_t max_rows, std::size_t max_bytes);

}  // namespace sqlore

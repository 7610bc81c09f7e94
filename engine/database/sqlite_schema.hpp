#pragma once

#include <vector>

#include "database/sqlite_connection.hpp"

namespace sqlore {

// Every table and view. One that cannot be read is listed with its fault.
[[nodiscard]] Result<std::vector<Relation>> read_sqlite_schema(SqliteConnection& connection);

}  // namespace sqlore

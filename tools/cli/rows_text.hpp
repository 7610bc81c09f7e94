#pragma once

#include <string>

#include "database/rows.hpp"

namespace sqlore::cli {

// Aligned by display width, numbers to the right, with a last line that counts the rows and says
// what was cut. With `cut_long_values`, no column is wider than a terminal can show.
[[nodiscard]] std::string table_of(const Rows& rows, bool cut_long_values);

// RFC 4180, with NULL as an empty field. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
[[nodiscard]] std::string csv_of(const Rows& rows);

// What to tell the user of a result that hit the row cap.
[[nodiscard]] std::string cut_notice(const Rows& rows);

}  // namespace sqlore::cli

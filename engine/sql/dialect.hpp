#pragma once

#include <string_view>

namespace sqlore {

// How one family of databases differs from standard SQL. Shared code asks about a behaviour,
// never about a vendor.
struct Dialect {
  std::string_view name;          // as the prompt states it: "SQLite"
  std::string_view prompt_rules;  // advice for a model, as Markdown list items
};

[[nodiscard]] const Dialect& sqlite_dialect();

// Reads SQL whose database is not known, such as a query in the knowledge folder.
[[nodiscard]] const Dialect& generic_dialect();

}  // namespace sqlore

#pragma once

#include <span>
#include <string_view>

namespace sqlore {

// What to write in place of a word that belongs to another dialect.
struct Hint {
  std::string_view words;  // in lower case, separated by spaces
  std::string_view advice;
};

// How one family of databases differs from standard SQL. Shared code asks about a behaviour,
// never about a vendor. Lists of words are in lower case.
struct Dialect {
  std::string_view name;          // as the prompt states it: "SQLite"
  std::string_view prompt_rules;  // advice for a model, as Markdown list items

  bool strings_as_names = false;     // FROM 'orders'
  bool tcl_parameters = false;       // $a::b(c) and #a are one placeholder each
  bool ctes_see_each_other = false;  // even without RECURSIVE
  bool limit_after_values = true;    // VALUES (1) LIMIT 1

  std::string_view default_schema;
  std::span<const std::string_view> system_tables;     // patterns
  std::span<const std::string_view> table_functions;   // those that read only their arguments
  std::span<const std::string_view> unsafe_functions;  // those that do more than compute a value
  std::span<const Hint> name_hints;                    // for unknown functions, columns and tables
  std::span<const Hint> syntax_hints;
};

[[nodiscard]] const Dialect& sqlite_dialect();

// Reads SQL whose database is not known, such as a query in the knowledge folder.
[[nodiscard]] const Dialect& generic_dialect();

}  // namespace sqlore

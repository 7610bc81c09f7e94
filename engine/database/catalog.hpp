#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlore {

struct Column {
  std::string name;
  std::string type;
  bool nullable = true;
  bool primary_key = false;
  std::string default_value;
  std::string comment;
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string table;                    // spelt as in the catalog
  std::vector<std::string> references;  // one for each of `columns`
};

struct Table {
  std::string name;
  bool is_view = false;
  std::string comment;
  std::vector<Column> columns;
  std::vector<ForeignKey> foreign_keys;

  // Ignores case. Null if there is none.
  [[nodiscard]] const Column* find(std::string_view column) const;
};

struct HiddenColumn {
  std::string table;
  std::string column;
};

// What one connection may show. Restricted tables, views and columns are not in `tables`, and nor
// are the keys that lead to them.
struct Catalog {
  std::vector<Table> tables;  // ordered by name, ignoring case

  // Only for keeping these names out of prompts.
  std::vector<std::string> denied_tables;
  std::vector<HiddenColumn> hidden_columns;

  // Access rules that name nothing, and the like.
  std::vector<std::string> warnings;

  // Ignores case. Null if there is none.
  [[nodiscard]] const Table* find(std::string_view table) const;
};

}  // namespace sqlore

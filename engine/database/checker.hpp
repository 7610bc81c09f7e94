#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "database/guard.hpp"
#include "database/policy.hpp"
#include "sql/statement.hpp"

namespace sqlore {

// One version of the schema under the rules.
struct SchemaSnapshot {
  std::string version;
  Policy policy;
  Catalog catalog = catalog_of(policy);
};

// A query that is fit to run on one snapshot, to which it refers.
struct Approved {
  std::string authored;
  std::vector<std::string> tables;
  std::vector<std::string> repairs;
  std::vector<Placeholder> placeholders;
  Guarded guarded;
  Request request;  // paged
};

// What needs no database: the size, and that it is one statement that only reads.
Status check_text(std::string_view sql, const Dialect& dialect);

// Repair, guard, dry run and paging, for text that passed check_text.
[[nodiscard]] Result<Approved> approve(std::string_view sql, std::size_t max_rows,
                                       const Dialect& dialect, const SchemaSnapshot& snapshot,
                                       Session& session);

}  // namespace sqlore

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "database/policy.hpp"

// The access rules, enforced on a query's tokens: the same for every kind of database.
namespace sqlore {

struct Guarded {
  // The query, with a projection of the visible columns in place of each table that hides some.
  std::string sql;
  // From each projection to the text that it replaced.
  std::map<std::string, std::string> projections;

  // A result column's name, which may quote the query, as the author's text would give it.
  [[nodiscard]] std::string authored_name(std::string name) const;
};

[[nodiscard]] Result<Guarded> guard(const Tokens& tokens, const Outline& outline,
                                    const Policy& policy);

// The same rules for a database that reports each column that it reads. Refers to `policy`.
[[nodiscard]] ReadFilter read_filter(const Outline& outline, const Policy& policy);

// The refusal for a column that the query wrote.
[[nodiscard]] Error column_is_hidden(std::string_view column);

}  // namespace sqlore

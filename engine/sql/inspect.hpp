#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/dialect.hpp"

// What can be told about a query from its text alone. These accept any text, broken SQL included,
// and are no guard.
namespace sqlore {

// Unquoted, as written ("orders", "sales.orders"), once each, without the query's own CTEs.
[[nodiscard]] std::vector<std::string> tables_read(std::string_view sql, const Dialect& dialect);

// The pairs of tables that it compares by their columns, as in a.id = b.a_id, or joins by USING.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> tables_joined(
    std::string_view sql, const Dialect& dialect);

// Every bare or quoted name, unquoted and in lower case, once each.
[[nodiscard]] std::vector<std::string> names_used(std::string_view sql, const Dialect& dialect);

struct Literal {
  enum class Kind { string, number };
  Kind kind;
  std::string value;  // unquoted
};
[[nodiscard]] std::vector<Literal> literals_in(std::string_view sql, const Dialect& dialect);

// Whether it holds a placeholder: ?, ?1, :name, @name or $1.
[[nodiscard]] bool has_parameters(std::string_view sql, const Dialect& dialect);

// Whether it asks the database for the present date or time.
[[nodiscard]] bool reads_clock(std::string_view sql, const Dialect& dialect);

// Equal for queries that differ only in spacing, comments, the case of bare words or a final
// semicolon.
[[nodiscard]] std::string canonical_form(std::string_view sql, const Dialect& dialect);

// Equal for queries that differ only in that way, or in their values, aliases or quoting.
[[nodiscard]] std::string shape_of(std::string_view sql, const Dialect& dialect);

// `name`, quoted only if it could not stand bare.
[[nodiscard]] std::string quote_name(std::string_view name, const Dialect& dialect);
[[nodiscard]] std::string quote_string(std::string_view text, const Dialect& dialect);

}  // namespace sqlore

#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "sql/tokens.hpp"

namespace sqlore {

// A table, view or table-valued function that a query reads. Positions are token indexes.
struct TableReference {
  std::string schema;  // empty unless written
  std::string name;
  std::string alias;      // empty unless written
  std::size_t first = 0;  // of the qualified name
  std::size_t last = 0;
  std::size_t end = 0;  // after its arguments and alias
  std::size_t scope = 0;
  bool is_call = false;   // json_each(...)
  bool after_in = false;  // x IN name

  [[nodiscard]] std::string written() const { return schema.empty() ? name : schema + "." + name; }
  // What qualifies its columns.
  [[nodiscard]] const std::string& label() const { return alias.empty() ? name : alias; }
};

// One SELECT, with its FROM clause.
struct Scope {
  bool nested = false;
  bool has_derived_table = false;  // a subquery or a CTE
  bool has_natural_join = false;
};

struct Outline {
  std::vector<TableReference> tables;  // in order; a use of a CTE is not among them
  std::set<std::string> ctes;          // in lower case
  std::vector<Scope> scopes;
  std::vector<std::size_t> scope_of;  // for each token
};

// Finds what a query reads, in one pass and without recursion. Accepts broken SQL.
[[nodiscard]] Outline outline_of(const Tokens& tokens);

// Whether the token at `index` starts a clause that can follow FROM, or the next SELECT.
[[nodiscard]] bool starts_later_clause(const Tokens& tokens, std::size_t index);

}  // namespace sqlore

#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "database/driver.hpp"
#include "sql/outline.hpp"

namespace sqlore {

// What the rules leave of one table or view.
struct Access {
  enum class State {
    open,
    denied,           // by name, or because every column is hidden
    reads_restricted  // it shows data that is denied or hidden elsewhere
  };

  Relation relation;
  State state = State::open;
  std::set<std::string> hidden;  // columns, in lower case

  [[nodiscard]] bool is_open() const { return state == State::open; }
  [[nodiscard]] bool hides(std::string_view column) const;
  [[nodiscard]] bool shows(std::string_view column) const;
};

// The access rules, applied to one version of a schema.
class Policy {
 public:
  Policy(std::vector<Relation> schema, const AccessRules& rules, const Dialect& dialect);

  [[nodiscard]] bool restricts() const { return restricts_; }
  [[nodiscard]] bool trusts_views() const { return trusts_views_; }

  // By name in lower case.
  [[nodiscard]] const std::map<std::string, Access>& relations() const { return relations_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  // Null if the schema has no such table or view.
  [[nodiscard]] const Access* find(std::string_view name) const;
  [[nodiscard]] const Access* find(const TableReference& table) const;

  // Whether the name belongs to the database's own catalogs or storage.
  [[nodiscard]] bool is_system(std::string_view name) const;

  // Whether a USING or NATURAL join compares, or may compare, a hidden column.
  [[nodiscard]] bool joins_on_hidden(const Tokens& tokens, const Outline& outline) const;

 private:
  std::vector<Access*> matching(std::string_view rule, std::string_view pattern);
  void hide(const std::string& table_pattern, const std::vector<std::string>& column_patterns);
  void close_readers(const std::set<const Access*>& trusted);

  const Dialect& dialect_;
  bool restricts_;
  bool trusts_views_;
  std::map<std::string, Access> relations_;
  std::vector<std::string> warnings_;
};

// What may be shown of the schema.
[[nodiscard]] Catalog catalog_of(const Policy& policy);

}  // namespace sqlore

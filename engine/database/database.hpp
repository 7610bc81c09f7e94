#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "database/catalog.hpp"
#include "database/rows.hpp"
#include "database/settings.hpp"
#include "sql/dialect.hpp"

namespace sqlore {

// A query that passed the guard and the dry run. Only Database::check makes one.
class CheckedQuery {
 public:
  // The author's text with its quoting repaired, before paging and projection: what is stored.
  [[nodiscard]] const std::string& authored() const { return authored_; }
  // What the database is given.
  [[nodiscard]] const std::string& sql() const { return sql_; }
  // The tables and views that it names, spelt as in the catalog.
  [[nodiscard]] const std::vector<std::string>& tables() const { return tables_; }
  // A sentence for each repair that the author should hear of.
  [[nodiscard]] const std::vector<std::string>& repairs() const { return repairs_; }
  // Its placeholders: "name" for :name, @name and $name; "1", "2" ... for ?.
  [[nodiscard]] const std::vector<std::string>& parameters() const { return parameters_; }

 private:
  friend class Database;
  CheckedQuery() = default;

  std::string authored_;
  std::string sql_;
  std::vector<std::string> tables_;
  std::vector<std::string> repairs_;
  std::vector<std::string> parameters_;

  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

using Parameters = std::map<std::string, Cell>;

// The one way to a user's database. Connects on first use; safe from any thread.
class Database {
 public:
  Database(ConnectionSettings settings, QueryLimits limits);
  ~Database();

  [[nodiscard]] const ConnectionSettings& settings() const;
  [[nodiscard]] const Dialect& dialect() const;

  // The same pointer for as long as the schema is unchanged.
  [[nodiscard]] Result<std::shared_ptr<const Catalog>> catalog();

  // Differs after any change to the data, and between runs too. Cheap.
  [[nodiscard]] std::string data_version() const;

  // Guard, repair, paging and dry run. `max_rows` replaces the configured cap for this query.
  // An error's candidates are visible names only.
  [[nodiscard]] Result<CheckedQuery> check(std::string_view sql,
                                           std::optional<std::size_t> max_rows = {},
                                           const std::stop_token& stop = {});

  // Stops fetching at the cap, and stops the query itself at the timeout or on `stop`. Checks
  // the query again if the schema has changed. Every placeholder needs a value in `parameters`.
  [[nodiscard]] Result<Rows> run(const CheckedQuery& query, const std::stop_token& stop = {},
                                 const Parameters& parameters = {});

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sqlore

#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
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

// What one kind of database provides. Only this layer uses it: a driver applies no access rules.
namespace sqlore {

struct ColumnRead {
  std::string table;
  std::string column;
};

// A table or view as the database has it, and where its data comes from.
struct Relation {
  Table table;
  std::string query;  // a view's SELECT
  std::string fault;  // why it cannot be read; empty if it can

  std::vector<std::string> source_tables;  // besides those that `query` names
  std::vector<ColumnRead> source_columns;

  // Names that can be selected but that * leaves out, such as rowid.
  std::vector<std::string> implicit_columns;
  // From a column to each column of this table that gives its value away.
  std::multimap<std::string, std::string> revealed_by;

  bool is_internal = false;     // the database's own storage
  bool is_indivisible = false;  // one column cannot be hidden alone, as in a full-text index
};

// When to give up on a call.
struct Deadline {
  std::chrono::milliseconds timeout{};
  std::stop_token stop;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  [[nodiscard]] bool passed() const;
  // Code::cancelled or Code::timeout.
  [[nodiscard]] Error error() const;
};

// The database's complaint about a query.
struct Fault {
  Error error;
  std::string name;  // the table, column or function at fault, as the query wrote it
};

// Whether a query may read this column; `through` is the view or CTE that reads it, if any.
using ReadFilter =
    std::function<bool(std::string_view table, std::string_view column, std::string_view through)>;

struct Request {
  std::string sql;
  ReadFilter may_read;  // a second line behind the guard; empty if there are no rules
};

// One read-only transaction, for one thread. It sees one schema, and ends in a rollback.
class Session {
 public:
  virtual ~Session() = default;

  // Equal for equal schemas, and cheap.
  [[nodiscard]] virtual const std::string& schema_version() const = 0;
  [[nodiscard]] virtual Result<std::vector<Relation>> read_schema() = 0;

  [[nodiscard]] virtual std::optional<Fault> dry_run(const Request& request) = 0;
  // For a query that passed the dry run on this schema. `values` is keyed by position.
  [[nodiscard]] virtual Result<Rows> fetch(const Request& request,
                                           const std::map<int, Cell>& values,
                                           std::size_t max_rows) = 0;
};

// Safe from any thread. Outlives its sessions.
class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  [[nodiscard]] virtual std::string data_version() const = 0;
  [[nodiscard]] virtual Result<std::unique_ptr<Session>> begin(Deadline deadline) = 0;
};

// Does not connect. An error never repeats the URL, which may hold a password.
[[nodiscard]] Result<std::unique_ptr<Driver>> driver_for(std::string_view url,
                                                         const QueryLimits& limits);

}  // namespace sqlore

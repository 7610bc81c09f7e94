#pragma once

#include <memory>
#include <optional>
#include <string>

#include "database/driver.hpp"

struct sqlite3;
struct sqlite3_stmt;
namespace SQLite {  // NOLINT(readability-identifier-naming)
class Database;
}

namespace sqlore {

// One read-only SQLite connection, with the hooks that confine and stop its statements. Members
// that return no Fault throw SQLite::Exception.
class SqliteConnection {
 public:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Finalize>;

  SqliteConnection(const std::string& path, std::size_t max_cell_bytes);
  ~SqliteConnection();
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;

  // Starts a transaction, and brings the connection's copy of the schema up to date.
  void begin(Deadline deadline);
  // Whether the connection can be used again.
  [[nodiscard]] bool rollback() noexcept;

  [[nodiscard]] SQLite::Database& database() { return *database_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  [[nodiscard]] const std::string& schema_version() const { return schema_version_; }

  // Compiles one statement that only reads, and only what `may_read` allows.
  [[nodiscard]] std::optional<Fault> prepare(const std::string& sql, const ReadFilter& may_read,
                                             Statement& statement);

  // Why the last call on the connection failed.
  [[nodiscard]] Fault last_fault() const;

 private:
  std::optional<Fault> compile(const std::string& sql, Statement& statement);
  int authorize(int action, const char* first, const char* second, const char* through);
  void fingerprint_schema();

  std::unique_ptr<SQLite::Database> database_;
  Deadline deadline_;
  std::optional<int> schema_cookie_;
  std::string schema_version_;

  bool confined_ = false;
  const ReadFilter* may_read_ = nullptr;
  std::optional<Error> refusal_;
};

}  // namespace sqlore

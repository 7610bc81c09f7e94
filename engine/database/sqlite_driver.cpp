#include "database/sqlite_driver.hpp"

#include <filesystem>
#include <mutex>
#include <system_error>
#include <tuple>

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "database/sqlite_connection.hpp"
#include "database/sqlite_rows.hpp"
#include "database/sqlite_schema.hpp"
#include "sql/tokens.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_idle_connections = 8;

// Changes when the file is replaced or overwritten, which an open connection need not notice.
using FileStamp = std::tuple<dev_t, ino_t, off_t, std::time_t, long>;

struct Pooled {
  std::unique_ptr<SqliteConnection> connection;
  FileStamp stamp;
};

class Pool {
 public:
  // Null if no idle connection was opened on the file as it is now.
  std::unique_ptr<SqliteConnection> take(const FileStamp& stamp) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [&](const Pooled& each) { return each.stamp != stamp; });
    if (idle_.empty()) return nullptr;
    auto connection = std::move(idle_.back().connection);
    idle_.pop_back();
    return connection;
  }

  void give_back(Pooled pooled) {
    if (!pooled.connection->rollback()) return;
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < max_idle_connections) idle_.push_back(std::move(pooled));
  }

 private:
  std::mutex mutex_;
  std::vector<Pooled> idle_;
};

// SQLite takes a double-quoted name that it cannot resolve for a string, but never a backticked
// one.
std::string with_backticks(std::string_view sql) {
  const Tokens tokens(sql, sqlite_dialect());
  std::vector<Edit> edits;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_double_quoted()) edits.push_back({i, i, enclose(tokens[i].value(), '`')});
  }
  return edited(tokens, std::move(edits));
}

class SqliteSession final : public Session {
 public:
  SqliteSession(Pool& pool, Pooled pooled, std::size_t max_result_bytes)
      : pool_(pool), pooled_(std::move(pooled)), max_result_bytes_(max_result_bytes) {}
  ~SqliteSession() override { pool_.give_back(std::move(pooled_)); }

  [[nodiscard]] const std::string& schema_version() const override {
    return connection().schema_version();
  }

  Result<std::vector<Relation>> read_schema() override { return read_sqlite_schema(connection()); }

  std::optional<Fault> dry_run(const Request& request) override {
    const std::string explain = "EXPLAIN " + request.sql;
    SqliteConnection::Statement statement;
    if (auto fault = connection().prepare(explain, request.may_read, statement)) return fault;
    const std::string strict = with_backticks(explain);
    return strict == explain ? std::nullopt : connection().prepare(strict, {}, statement);
  }

  Result<Rows> fetch(const Request& request, const std::map<int, Cell>& values,
                     std::size_t max_rows) override {
    SqliteConnection::Statement statement;
    if (auto fault = connection().prepare(request.sql, request.may_read, statement)) {
      return fault->error;
    }
    // Some single steps, such as counting a table's rows, heed only an interrupt.
    const std::stop_callback on_stop(
        connection().deadline().stop,
        [handle = connection().database().getHandle()] { sqlite3_interrupt(handle); });
    return fetch_sqlite_rows(connection(), statement.get(), values, max_rows, max_result_bytes_);
  }

 private:
  [[nodiscard]] SqliteConnection& connection() const { return *pooled_.connection; }

  Pool& pool_;
  Pooled pooled_;
  std::size_t max_result_bytes_;
};

class SqliteDriver final : public Driver {
 public:
  SqliteDriver(std::string_view path, const QueryLimits& limits) : limits_(limits) {
    // An absolute path is never mistaken for ":memory:" or a "file:" address.
    std::error_code no_working_directory;
    path_ = std::filesystem::absolute(path, no_working_directory).string();
  }

  [[nodiscard]] const Dialect& dialect() const override { return sqlite_dialect(); }

  // SQLite's own data_version means nothing to another connection, let alone to the next run.
  [[nodiscard]] std::string data_version() const override {
    std::string version;
    for (const std::string& path : {path_, path_ + "-wal"}) {
      struct stat file{};
      if (::stat(path.c_str(), &file) != 0 || file.st_size == 0) continue;
      // File times tick coarsely, so one of just now may stand for a later change too.
      const auto changed = std::chrono::seconds(file.st_ctim.tv_sec) +
                           std::chrono::nanoseconds(file.st_ctim.tv_nsec);
      const auto now = std::chrono::system_clock::now().time_since_epoch();
      const bool is_settled = std::chrono::abs(now - changed) > std::chrono::milliseconds(20);
      version +=
          fmt::format("{}:{}:{};", file.st_ino, file.st_size, (is_settled ? changed : now).count());
    }
    return version;
  }

  Result<std::unique_ptr<Session>> begin(Deadline deadline) override {
    struct stat file{};
    if (::stat(path_.c_str(), &file) != 0) {
      return unavailable(std::generic_category().message(errno));
    }
    if (!S_ISREG(file.st_mode)) return unavailable("it is not a file");
    const FileStamp stamp{file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                          file.st_ctim.tv_nsec};
    auto connection = pool_.take(stamp);
    try {
      if (!connection) {
        connection = std::make_unique<SqliteConnection>(path_, limits_.max_cell_bytes);
      }
      connection->begin(std::move(deadline));
    } catch (const SQLite::Exception& exception) {
      return connection ? connection->last_fault().error : unavailable(exception.what());
    }
    return std::unique_ptr<Session>(std::make_unique<SqliteSession>(
        pool_, Pooled{std::move(connection), stamp}, limits_.max_result_bytes));
  }

 private:
  [[nodiscard]] Error unavailable(std::string_view cause) const {
    return {Code::database_unavailable,
            fmt::format("Cannot open the database {}: {}. Check the path.", path_, cause)};
  }

  std::string path_;
  QueryLimits limits_;
  Pool pool_;
};

}  // namespace

std::unique_ptr<Driver> sqlite_driver(std::string_view path, const QueryLimits& limits) {
  return std::make_unique<SqliteDriver>(path, limits);
}

}  // namespace sqlore

#include "database/sqlite_connection.hpp"

#include <algorithm>
#include <climits>
#include <thread>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr int steps_between_deadline_checks = 100;
constexpr int max_expression_depth = 1000;  // deeper ones can overflow a thread's stack
constexpr std::size_t max_message_bytes = 500;

Error not_a_read() {
  return {Code::not_read_only, "The connection only reads. Write one SELECT query."};
}

// SQLite has one code for all mistakes in a query, so its wording tells them apart.
Fault mistake(std::string_view message) {
  struct Wording {
    std::string_view before;
    std::string_view after;
    Code code;
  };
  constexpr Wording wordings[] = {
      {"no such table: ", "", Code::unknown_table},
      {"no such column: ", "", Code::unknown_column},
      {"cannot join using column ", " - column not present in both tables", Code::unknown_column},
      {"ambiguous column name: ", "", Code::ambiguous_column},
      {"no such function: ", "", Code::unknown_function},
      {"near \"", "\": syntax error", Code::syntax},
      {"unrecognized token: ", "", Code::syntax},
      {"incomplete input", "", Code::syntax},
  };
  Fault fault{{Code::query_failed, shorten(message, max_message_bytes)}};
  for (const auto& [before, after, code] : wordings) {
    if (!message.starts_with(before) || !message.ends_with(after)) continue;
    fault.error.code = code;
    fault.name = message.substr(before.size(), message.size() - before.size() - after.size());
  }
  return fault;
}

}  // namespace

void SqliteConnection::Finalize::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

SqliteConnection::SqliteConnection(const std::string& path, std::size_t max_cell_bytes)
    : database_(std::make_unique<SQLite::Database>(path, SQLite::OPEN_READONLY)) {
  sqlite3* handle = database_->getHandle();
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  // For the sake of existing views. The dry run holds a query's own text to the strict rule.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit(handle, SQLITE_LIMIT_EXPR_DEPTH, max_expression_depth);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH,
                static_cast<int>(std::min<std::size_t>(max_cell_bytes, INT_MAX)));

  sqlite3_progress_handler(
      handle, steps_between_deadline_checks,
      [](void* deadline) { return static_cast<Deadline*>(deadline)->passed() ? 1 : 0; },
      &deadline_);
  sqlite3_busy_handler(
      handle,
      [](void* deadline, int /*tries*/) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        return static_cast<Deadline*>(deadline)->passed() ? 0 : 1;
      },
      &deadline_);
  sqlite3_set_authorizer(
      handle,
      [](void* self, int action, const char* first, const char* second, const char* /*schema*/,
         const char* through) {
        return static_cast<SqliteConnection*>(self)->authorize(action, first, second, through);
      },
      this);
}

SqliteConnection::~SqliteConnection() = default;

void SqliteConnection::begin(Deadline deadline) {
  deadline_ = std::move(deadline);
  // Reading a table takes the lock, and makes SQLite notice that its parsed schema is out of date.
  database_->exec("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1");
  const int cookie = database_->execAndGet("PRAGMA schema_version").getInt();
  if (cookie != schema_cookie_) fingerprint_schema();
  schema_cookie_ = cookie;
}

// The cookie alone will not do: another file may have the same one.
void SqliteConnection::fingerprint_schema() {
  std::string definitions;
  SQLite::Statement rows(*database_,
                         "SELECT sql FROM sqlite_schema WHERE type IN ('table', 'view')");
  while (rows.executeStep()) definitions.append(rows.getColumn(0).getText()).push_back('\0');
  schema_version_ = std::to_string(hash_of(definitions));
}

bool SqliteConnection::rollback() noexcept {
  deadline_ = {.timeout = std::chrono::milliseconds::max()};
  return database_->tryExec("ROLLBACK") == SQLITE_OK;
}

std::optional<Fault> SqliteConnection::prepare(const std::string& sql, const ReadFilter& may_read,
                                               Statement& statement) {
  // A virtual table reads its own storage when it is first used. A pass without the filter lets it,
  // and leaves the second pass to see only what the query reads.
  std::optional<Fault> fault = compile(sql, statement);
  if (fault || !may_read) return fault;
  may_read_ = &may_read;
  fault = compile(sql, statement);
  may_read_ = nullptr;
  return fault;
}

std::optional<Fault> SqliteConnection::compile(const std::string& sql, Statement& statement) {
  if (deadline_.passed()) return Fault{deadline_.error()};
  sqlite3_stmt* compiled = nullptr;
  const char* rest = nullptr;
  refusal_.reset();
  confined_ = true;
  const int status = sqlite3_prepare_v2(database_->getHandle(), sql.c_str(), -1, &compiled, &rest);
  confined_ = false;
  std::optional<Fault> fault;
  if (status != SQLITE_OK) {
    fault = refusal_ ? Fault{*refusal_} : last_fault();
  } else if (compiled == nullptr || *rest != '\0' || sqlite3_stmt_readonly(compiled) == 0) {
    fault = Fault{not_a_read()};
  }
  statement.reset(compiled);
  return fault;
}

int SqliteConnection::authorize(int action, const char* first, const char* second,
                                const char* through) {
  const auto refuse = [this](Error error) {
    refusal_ = std::move(error);
    return SQLITE_DENY;
  };
  if (!confined_) return SQLITE_OK;
  switch (action) {
    case SQLITE_READ:
      if (may_read_ == nullptr || (*may_read_)(first, second, through == nullptr ? "" : through)) {
        return SQLITE_OK;
      }
      return refuse({Code::table_denied, "The query reads data that the access rules restrict."});
    case SQLITE_FUNCTION:
      if (std::ranges::count(sqlite_dialect().unsafe_functions, lower_ascii(second)) == 0) {
        return SQLITE_OK;
      }
      return refuse(not_a_read());
    case SQLITE_PRAGMA:  // full-text and R-tree tables ask for settings; nothing may change one
      return second == nullptr ? SQLITE_OK : refuse(not_a_read());
    // Virtual tables compile writes that they never run. compile() refuses a query that would.
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
    case SQLITE_DELETE:
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE:
      return SQLITE_OK;
    default:
      return refuse(not_a_read());
  }
}

Fault SqliteConnection::last_fault() const {
  sqlite3* handle = database_->getHandle();
  const int code = sqlite3_errcode(handle);
  const std::string_view message = sqlite3_errmsg(handle);
  if (code == SQLITE_BUSY && !deadline_.stop.stop_requested()) {
    return {{Code::timeout, fmt::format("The database {} is locked by another program. Try again "
                                        "when that has finished writing.",
                                        database_->getFilename())}};
  }
  if (deadline_.passed()) return {deadline_.error()};
  switch (code) {
    case SQLITE_ERROR:
    case SQLITE_MISMATCH:
    case SQLITE_RANGE:
      return mistake(message);
    case SQLITE_TOOBIG:
      return {{Code::too_large,
               fmt::format("A value is larger than {} bytes. Leave it out, or select its length.",
                           sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, -1))}};
    default:
      return {{Code::database_unavailable,
               fmt::format("Cannot read the database {}: {}. Check that it is a SQLite file that "
                           "you may read.",
                           database_->getFilename(),
                           code == SQLITE_CORRUPT ? sqlite3_errstr(code)  // names no table
                                                  : message)}};
  }
}

}  // namespace sqlore

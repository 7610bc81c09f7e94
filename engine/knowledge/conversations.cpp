#include "knowledge/conversations.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <mutex>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include "base/files.hpp"
#include "knowledge/folder_lock.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr int state_version = 1;
constexpr int busy_timeout_ms = 10'000;

constexpr const char* schema = R"(
  PRAGMA journal_mode = WAL;
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS turns (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    conversation TEXT NOT NULL,
    question TEXT NOT NULL,
    status TEXT NOT NULL,
    source TEXT NOT NULL,
    answer TEXT NOT NULL,
    connection TEXT NOT NULL,
    sql TEXT NOT NULL,
    rules TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
  );
  CREATE INDEX IF NOT EXISTS turns_by_conversation ON turns (conversation, position);
  PRAGMA user_version = 1;
  COMMIT;
)";

}  // namespace

struct Conversations::Impl {
  enum class Use { read, write };

  fs::path folder;
  std::mutex mutex;
  std::unique_ptr<SQLite::Database> database;

  [[nodiscard]] fs::path file() const { return folder / "state.sqlite"; }

  // Leaves `database` null if there is nothing to read yet.
  Status open(Use use) {
    std::error_code missing;
    if (use == Use::read && !fs::exists(file(), missing)) return Done{};
    if (use == Use::write) {
      if (Status made = make_private_folder(folder); !made) return made;
    }
    // SQLite's busy timeout does not cover two processes that both turn on WAL.
    const FolderLock lock(folder);
    auto opened = std::make_unique<SQLite::Database>(
        file().string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    const int version = opened->execAndGet("PRAGMA user_version").getInt();
    if (version > state_version) {
      return Error{Code::file, fmt::format("{} has format version {}, and this sqlore reads "
                                           "version {}. Upgrade sqlore.",
                                           file().string(), version, state_version)};
    }
    if (version == 0 && use == Use::read) return Done{};
    if (version == 0) opened->exec(schema);
    opened->exec("PRAGMA synchronous = NORMAL");
    database = std::move(opened);
    return Done{};
  }

  template <typename T, typename Work>
  Result<T> with_database(Use use, Work work) {
    const std::scoped_lock lock(mutex);
    try {
      if (!database) {
        if (const Status opened = open(use); !opened) return opened.error();
      }
      return database ? work(*database) : T();
    } catch (const SQLite::Exception& failure) {
      return Error{Code::file, fmt::format("cannot use {}: {}. If it is damaged, delete it; only "
                                           "past conversations are lost.",
                                           file().string(), failure.what())};
    }
  }
};

Conversations::Conversations(fs::path private_folder) : impl_(std::make_unique<Impl>()) {
  impl_->folder = std::move(private_folder);
}
Conversations::~Conversations() = default;

Status Conversations::add(const StoredTurn& turn) {
  return impl_->with_database<Done>(Impl::Use::write, [&](const SQLite::Database& database) {
    SQLite::Statement insert(database,
                             "INSERT INTO turns (id, conversation, question, status, source, "
                             "answer, connection, sql, rules) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    SQLite::bind(insert, turn.id, turn.conversation, turn.question, turn.status, turn.source,
                 turn.answer, turn.connection, turn.sql, turn.rules);
    insert.exec();
    return Done{};
  });
}

Result<std::vector<StoredTurn>> Conversations::history(std::string_view conversation,
                                                       std::size_t count) {
  using Turns = std::vector<StoredTurn>;
  return impl_->with_database<Turns>(Impl::Use::read, [&](const SQLite::Database& database) {
    SQLite::Statement select(database,
                             "SELECT id, conversation, question, status, source, answer, "
                             "connection, sql, rules FROM turns WHERE conversation = ? "
                             "ORDER BY position DESC LIMIT ?");
    const auto limit = std::min<std::size_t>(count, std::numeric_limits<std::int64_t>::max());
    SQLite::bind(select, std::string(conversation), static_cast<std::int64_t>(limit));
    const auto text = [&](int column) { return select.getColumn(column).getString(); };
    Turns turns;
    while (select.executeStep()) {
      turns.push_back(
          {text(0), text(1), text(2), text(3), text(4), text(5), text(6), text(7), text(8)});
    }
    std::ranges::reverse(turns);
    return turns;
  });
}

Result<std::string> Conversations::latest() {
  return impl_->with_database<std::string>(Impl::Use::read, [](const SQLite::Database& database) {
    SQLite::Statement select(database,
                             "SELECT conversation FROM turns ORDER BY position DESC LIMIT 1");
    return select.executeStep() ? select.getColumn(0).getString() : std::string();
  });
}

}  // namespace sqlore

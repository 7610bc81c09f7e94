#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include "base/reporter.hpp"
#include "database/database.hpp"
#include "search/column_values.hpp"

namespace sqlore {

// The stored values of one connection's tables, kept fresh and cached on disk.
class ValueStore {
 public:
  // `private_folder` is where the cache goes.
  ValueStore(Database& database, std::filesystem::path private_folder)
      : database_(database), private_folder_(std::move(private_folder)) {}

  // Reads the tables that are new or stale, the longest unread first, until `time` is up. The
  // others wait for the next call. Returns whether any values changed.
  bool refresh(const std::shared_ptr<const Catalog>& catalog, std::chrono::milliseconds time,
               const Reporter& reporter, const std::stop_token& stop);

  // Null if it has not been read.
  [[nodiscard]] std::shared_ptr<const TableValues> values_of(const std::string& table) const;

 private:
  struct Reading {
    std::shared_ptr<const TableValues> values;
    std::string columns;       // a hash of the names of the visible ones
    std::string data_version;  // of the database when it was read
    std::int64_t at_ms = 0;    // since 1970
  };

  bool forget_what_changed_shape();
  bool doubt_stale_lists(const std::string& data_version);
  [[nodiscard]] std::vector<const Table*> stale_tables(const std::string& data_version) const;
  [[nodiscard]] std::filesystem::path file() const;
  void load();
  Status save() const;

  Database& database_;
  std::filesystem::path private_folder_;
  std::shared_ptr<const Catalog> catalog_;
  std::string fresh_at_version_;  // nothing is stale while the database has this
  std::map<std::string, Reading> readings_;
};

}  // namespace sqlore

#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "context/visibility.hpp"
#include "database/database.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

struct LiveCatalog {
  Database* database = nullptr;
  std::shared_ptr<const Catalog> catalog;  // null while the connection is down

  bool operator==(const LiveCatalog&) const = default;
};

// A column that refers to a column of another table.
struct Join {
  enum class Origin { declared, noted, inferred };
  std::string column;
  std::size_t table = 0;  // its position in the schema
  std::string table_name;
  std::string target;
  Origin origin = Origin::declared;
};

// A live table with what the folder says of it. Descriptions are merged into the comments.
struct KnownTable : Table {
  std::string connection;
  const Dialect* dialect = nullptr;
  std::vector<std::string> relationships;
  std::vector<std::string> use_cases;
  std::vector<std::string> notes;
  std::vector<Source> sources;  // of its table notes

  std::vector<Join> joins;
  std::set<std::string> key_columns;  // at either end of a join
};

// All that may be shown of the tables of every connection. It never changes.
class Schema {
 public:
  // With no connection at all, the notes alone describe the tables.
  Schema(std::span<const LiveCatalog> catalogs, std::span<const TableNote* const> notes);

  // By connection, then by name.
  [[nodiscard]] const std::vector<KnownTable>& tables() const { return tables_; }
  [[nodiscard]] const Visibility& visibility() const { return visibility_; }

  // Notes on tables that no connection has.
  [[nodiscard]] const std::vector<std::string>& orphaned_notes() const { return orphaned_notes_; }

  // The positions of the tables so named, in `connection` or, if that is empty, in any.
  [[nodiscard]] std::vector<std::size_t> find(std::string_view connection,
                                              std::string_view table) const;

  // As find, for the connection that an entry states. One that is not configured may be another
  // tool's name for ours, and so stands for any.
  [[nodiscard]] std::vector<std::size_t> find_for(const std::string& stated_connection,
                                                  std::string_view table) const;

  [[nodiscard]] std::size_t position_of(const KnownTable& table) const {
    return static_cast<std::size_t>(&table - tables_.data());
  }

  [[nodiscard]] bool has_connection(const std::string& name) const {
    return descriptions_.contains(name);
  }
  [[nodiscard]] std::string_view description_of(std::string_view connection) const;

 private:
  void add(std::string_view connection, const Dialect& dialect, const Table& table);
  void merge(const TableNote& note, KnownTable& table) const;
  [[nodiscard]] bool may_show(std::string_view text, const KnownTable& table) const;

  std::vector<KnownTable> tables_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_name_;
  std::vector<std::string> orphaned_notes_;
  std::unordered_map<std::string, std::string> descriptions_;  // of each connection
  Visibility visibility_;
};

}  // namespace sqlore

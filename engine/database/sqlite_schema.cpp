#include "database/sqlite_schema.hpp"

#include <algorithm>
#include <set>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include "base/text.hpp"
#include "database/sqlite_definition.hpp"
#include "sql/outline.hpp"

namespace sqlore {
namespace {

// A virtual table NAME keeps its data in ordinary tables called NAME_SUFFIX.
constexpr std::string_view storage_suffixes[] = {"config", "content",  "data",   "docsize",
                                                 "idx",    "node",     "parent", "rowid",
                                                 "segdir", "segments", "stat"};

class SchemaReader {
 public:
  explicit SchemaReader(SqliteConnection& connection) : connection_(connection) {}

  std::vector<Relation> run() && {
    SQLite::Statement rows(connection_.database(),
                           "SELECT name, sql FROM sqlite_schema WHERE type IN ('table', 'view')");
    while (rows.executeStep() && !connection_.deadline().passed()) {
      Relation& relation = relations_.emplace_back();
      relation.table.name = rows.getColumn(0).getString();
      const std::string create = rows.getColumn(1).getString();
      try {
        read(Tokens(create, sqlite_dialect()), relation);
      } catch (const SQLite::Exception& exception) {
        if (exception.getErrorCode() != SQLITE_ERROR) throw;
        relation.fault = exception.what();
      }
    }
    for (Relation& relation : relations_) {
      relation.is_internal = is_internal(lower_ascii(relation.table.name));
      for (ForeignKey& key : relation.table.foreign_keys) {
        if (key.references.front().empty()) key.references = primary_keys_[lower_ascii(key.table)];
      }
    }
    return std::move(relations_);
  }

 private:
  void read(const Tokens& create, Relation& relation) {
    const bool is_virtual = create[1].is("virtual");
    if (is_virtual) virtual_tables_.insert(lower_ascii(relation.table.name));
    if (create[2].kind == Token::Kind::word) bare_names_.insert(lower_ascii(relation.table.name));
    relation.table.is_view = create[1].is("view");
    // First, so that the rules know what even a broken view reads.
    if (relation.table.is_view) read_view_definition(create, relation);
    read_columns(relation.table);
    if (relation.table.is_view) {
      trace_view(relation);
    } else if (is_virtual) {
      read_virtual_table_definition(create, relation);
    } else {
      read_table_definition(create, relation);
      read_foreign_keys(relation.table);
      add_rowid(create, relation);
    }
  }

  SQLite::Statement pragma(std::string_view name, const Table& table) {
    return {connection_.database(), fmt::format("PRAGMA {}({})", name, enclose(table.name, '\''))};
  }

  void read_columns(Table& table) {
    std::map<int, std::string> key;
    SQLite::Statement rows = pragma("table_xinfo", table);
    while (rows.executeStep()) {
      // 1 marks a virtual table's control columns; 2 and 3 mark generated ones.
      if (rows.getColumn("hidden").getInt() == 1) continue;
      const int place_in_key = rows.getColumn("pk").getInt();
      table.columns.push_back({.name = rows.getColumn("name").getString(),
                               .type = rows.getColumn("type").getString(),
                               .nullable = rows.getColumn("notnull").getInt() == 0,
                               .primary_key = place_in_key > 0,
                               .default_value = rows.getColumn("dflt_value").getString()});
      if (place_in_key > 0) key[place_in_key] = table.columns.back().name;
    }
    std::vector<std::string>& names = primary_keys_[lower_ascii(table.name)];
    for (const auto& [place, name] : key) names.push_back(name);
  }

  void read_foreign_keys(Table& table) {
    SQLite::Statement rows = pragma("foreign_key_list", table);
    while (rows.executeStep()) {
      if (rows.getColumn("seq").getInt() == 0) {
        table.foreign_keys.push_back({.table = rows.getColumn("table").getString()});
      }
      table.foreign_keys.back().columns.push_back(rows.getColumn("from").getString());
      table.foreign_keys.back().references.push_back(rows.getColumn("to").getString());
    }
    std::ranges::reverse(table.foreign_keys);  // SQLite lists the last one first
  }

  // rowid has three names, and a lone INTEGER PRIMARY KEY is a fourth.
  void add_rowid(const Tokens& create, Relation& relation) {
    for (std::size_t i = 0; i < create.size(); i = create.skip(i)) {
      if (create[i].is("without") && create[i + 1].is("rowid")) return;
    }
    const bool has_lone_key = primary_keys_[lower_ascii(relation.table.name)].size() == 1;
    for (const char* name : {"rowid", "oid", "_rowid_"}) {
      if (relation.table.find(name) == nullptr) relation.implicit_columns.emplace_back(name);
    }
    std::vector<std::string> names = relation.implicit_columns;
    for (Column& column : relation.table.columns) {
      if (!has_lone_key || !column.primary_key || lower_ascii(column.type) != "integer") continue;
      column.nullable = false;
      names.push_back(lower_ascii(column.name));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      relation.revealed_by.emplace(names[i], names[(i + 1) % names.size()]);
    }
  }

  // Compiling a view shows which columns it reads.
  void trace_view(Relation& view) {
    std::set<std::string> own_parts = outline_of(Tokens(view.query, sqlite_dialect())).ctes;
    own_parts.insert(lower_ascii(view.table.name));
    const ReadFilter record = [&](std::string_view table, std::string_view column,
                                  std::string_view through) {
      if (own_parts.contains(lower_ascii(through))) {
        view.source_columns.push_back({std::string(table), std::string(column)});
      }
      return true;
    };
    SqliteConnection::Statement statement;
    const std::string sql = "SELECT * FROM " + enclose(view.table.name, '"');
    if (const auto fault = connection_.prepare(sql, record, statement)) {
      view.fault = fault->error.message;
    }
  }

  [[nodiscard]] bool is_internal(const std::string& name) const {
    if (name.starts_with("sqlite_")) return true;
    const std::size_t cut = name.rfind('_');
    return !bare_names_.contains(name) &&
           (cut != std::string::npos && virtual_tables_.contains(name.substr(0, cut)) &&
            std::ranges::count(storage_suffixes, name.substr(cut + 1)) > 0);
  }

  SqliteConnection& connection_;
  std::vector<Relation> relations_;
  std::map<std::string, std::vector<std::string>> primary_keys_;
  std::set<std::string> virtual_tables_;
  std::set<std::string> bare_names_;  // SQLite quotes the names of the tables that it makes itself
};

}  // namespace

Result<std::vector<Relation>> read_sqlite_schema(SqliteConnection& connection) {
  try {
    std::vector<Relation> relations = SchemaReader(connection).run();
    // Otherwise an interruption could pass for a broken view.
    if (connection.deadline().passed()) return connection.deadline().error();
    return relations;
  } catch (const SQLite::Exception& exception) {
    if (connection.deadline().passed()) return connection.deadline().error();
    return Error{Code::database_unavailable,
                 fmt::format("Cannot read the schema of {}: {}. Check that the file is intact.",
                             connection.database().getFilename(), exception.getErrorStr())};
  }
}

}  // namespace sqlore

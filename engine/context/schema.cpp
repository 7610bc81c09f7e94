#include "context/schema.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "context/joins.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

// Adds `description` to `comment`, unless it only repeats the comment or the name.
void describe(std::string& comment, std::string_view description, std::string_view name) {
  const std::string line = one_line(description);
  if (line.empty() || comment.find(line) != std::string::npos) return;
  if (split_words(line) == split_words(name)) return;
  const bool replaces = line.find(comment) != std::string::npos;
  comment = replaces ? line : line + (line.ends_with('.') ? " " : ". ") + comment;
}

Table table_from(const TableNote& note) {
  Table table{.name = note.table};
  for (const ColumnNote& column : note.columns) table.columns.push_back({column.name, column.type});
  return table;
}

}  // namespace

Schema::Schema(std::span<const LiveCatalog> catalogs, std::span<const TableNote* const> notes) {
  for (const auto& [database, catalog] : catalogs) {
    visibility_.add(database->settings(), catalog.get());
    descriptions_[database->settings().name] = one_line(database->settings().description);
  }
  for (const auto& [database, catalog] : catalogs) {
    if (!catalog) continue;
    for (const Table& table : catalog->tables) {
      add(database->settings().name, database->dialect(), table);
    }
  }
  for (const TableNote* note : notes) {
    if (catalogs.empty() && find(note->connection, note->table).empty()) {
      add(note->connection, generic_dialect(), table_from(*note));
    }
    const std::vector<std::size_t> targets = catalogs.empty()
                                                 ? find(note->connection, note->table)
                                                 : find_for(note->connection, note->table);
    for (const std::size_t target : targets) merge(*note, tables_[target]);
    if (targets.empty() && visibility_.allows({}, note->connection, {&note->table, 1})) {
      orphaned_notes_.push_back(note->table);
    }
  }
  for (auto first = tables_.begin(); first != tables_.end();) {
    const auto last = std::find_if(first, tables_.end(), [&](const KnownTable& table) {
      return table.connection != first->connection;
    });
    find_joins({first, last}, position_of(*first));
    first = last;
  }
}

std::vector<std::size_t> Schema::find_for(const std::string& stated_connection,
                                          std::string_view table) const {
  return find(has_connection(stated_connection) ? std::string_view(stated_connection) : "", table);
}

std::string_view Schema::description_of(std::string_view connection) const {
  const auto found = descriptions_.find(std::string(connection));
  return found == descriptions_.end() ? std::string_view() : found->second;
}

std::vector<std::size_t> Schema::find(std::string_view connection, std::string_view table) const {
  auto found = by_name_.find(fold_case(table));
  if (found == by_name_.end()) found = by_name_.find(fold_case(table.substr(table.find('.') + 1)));
  if (found == by_name_.end()) return {};
  std::vector<std::size_t> positions = found->second;
  std::erase_if(positions, [&](std::size_t position) {
    return !connection.empty() && tables_[position].connection != connection;
  });
  return positions;
}

void Schema::add(std::string_view connection, const Dialect& dialect, const Table& table) {
  by_name_[fold_case(table.name)].push_back(tables_.size());
  KnownTable& known = tables_.emplace_back(KnownTable{table, std::string(connection), &dialect});
  const auto clean = [&](std::string& text) { text = may_show(text, known) ? one_line(text) : ""; };
  clean(known.comment);
  for (Column& column : known.columns) clean(column.comment);
}

bool Schema::may_show(std::string_view text, const KnownTable& table) const {
  return !text.empty() && visibility_.allows(text, table.connection, {&table.name, 1});
}

void Schema::merge(const TableNote& note, KnownTable& table) const {
  table.sources.push_back(note.source);
  if (may_show(note.description, table)) describe(table.comment, note.description, table.name);

  std::unordered_map<std::string, Column*> columns;
  for (Column& column : table.columns) columns.emplace(fold_case(column.name), &column);
  for (const ColumnNote& noted : note.columns) {
    const auto found = columns.find(fold_case(noted.name));
    if (found != columns.end() && may_show(noted.description, table)) {
      describe(found->second->comment, noted.description, noted.name);
    }
  }

  const auto append = [&](const std::vector<std::string>& from, std::vector<std::string>& to) {
    for (const std::string& text : from) {
      std::string line = one_line(text);
      if (may_show(line, table) && std::ranges::count(to, line) == 0) to.push_back(std::move(line));
    }
  };
  append(note.relationships, table.relationships);
  append(note.use_cases, table.use_cases);
  append(note.notes, table.notes);
}

}  // namespace sqlore

#include "context/visibility.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "context/names.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

bool is_pattern(std::string_view name) {
  return name.find_first_of("*?") != std::string_view::npos;
}

std::vector<std::string> with_tables_of(std::string_view sql, std::vector<std::string> tables) {
  for (std::string& table : tables_read(sql, generic_dialect())) tables.push_back(std::move(table));
  return tables;
}

}  // namespace

void Visibility::add(const ConnectionSettings& connection, const Catalog* catalog) {
  connections_.insert(connection.name);
  if (!connection.rules.restricts()) return;

  std::unordered_set<std::string> visible;
  const auto add_secret = [&](std::string_view name, std::string_view table, bool is_table) {
    std::string folded = fold_case(name);
    if (folded.empty()) return;
    if (!std::ranges::all_of(folded, is_plain_byte)) phrases_.push_back(folded);
    const bool is_also_visible = visible.contains(folded);
    secrets_.emplace(std::move(folded),
                     Secret{connection.name, fold_case(table), is_table, is_also_visible});
  };
  if (catalog != nullptr) {
    for (const Table& table : catalog->tables) {
      visible.insert(fold_case(table.name));
      for (const Column& column : table.columns) visible.insert(fold_case(column.name));
    }
    for (const std::string& table : catalog->denied_tables) add_secret(table, table, true);
    for (const auto& [table, column] : catalog->hidden_columns) add_secret(column, table, false);
  }
  for (const std::string& table : connection.rules.denied_tables) {
    if (!is_pattern(table)) add_secret(table, table, true);
  }
  for (const auto& [table, columns] : connection.rules.hidden_columns) {
    for (const std::string& column : columns) {
      if (!is_pattern(column)) add_secret(column, table, false);
    }
  }
}

bool Visibility::allows(std::string_view text, std::string_view connection,
                        std::span<const std::string> tables) const {
  if (secrets_.empty()) return true;
  const std::string folded = fold_case(fmt::format("{} {}", text, join(tables, " ")));
  const bool any_connection = !connections_.contains(std::string(connection));
  const auto is_about = [&](const std::string& name) {
    return std::ranges::any_of(tables, [&](const auto& table) { return bare_name(table) == name; });
  };

  std::vector<std::string> names = plain_words(folded);
  std::ranges::copy_if(phrases_, std::back_inserter(names),
                       [&](const std::string& phrase) { return mentions(folded, phrase); });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const std::string& name : names) {
    for (auto [entry, last] = secrets_.equal_range(name); entry != last; ++entry) {
      const Secret& secret = entry->second;
      if (!any_connection && secret.connection != connection) continue;
      if (!secret.is_also_visible) return false;
      if (secret.is_table ? is_about(secret.table) : mentions(folded, secret.table)) return false;
    }
  }
  return true;
}

bool Visibility::allows(const Rule& rule) const {
  return allows(fmt::format("{} {} {} {}", rule.name, rule.text, rule.calculation, rule.solution),
                {}, rule.tables);
}

bool Visibility::allows(const Query& query) const {
  return secrets_.empty() || allows(fmt::format("{} {} {} {} {}", query.name, query.question,
                                                query.sql, query.summary, query.notes),
                                    query.connection, with_tables_of(query.sql, query.tables));
}

bool Visibility::allows(const Learning& learning) const {
  return secrets_.empty() ||
         allows(fmt::format("{} {} {} {} {} {}", learning.title, learning.description,
                            learning.question, learning.failed_sql, learning.error, learning.sql),
                learning.connection, with_tables_of(learning.sql, learning.tables));
}

bool Visibility::allows(const Passage& passage) const {
  return secrets_.empty() || allows(fmt::format("{} {}", passage.title, passage.text));
}

}  // namespace sqlore

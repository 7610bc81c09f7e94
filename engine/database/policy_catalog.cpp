#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "database/policy.hpp"

namespace sqlore {
namespace {

bool is_listed(const Access& access) {
  return access.is_open() && !access.relation.is_internal && access.relation.fault.empty();
}

// The key as the catalog spells it; nothing if either end is missing or restricted.
std::optional<ForeignKey> visible_key(ForeignKey key, const Access& from, const Policy& policy) {
  const Access* to = policy.find(key.table);
  if (to == nullptr || !is_listed(*to) || key.references.size() != key.columns.size()) return {};
  key.table = to->relation.table.name;
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    if (!from.shows(key.columns[i]) || !to->shows(key.references[i])) return {};
    key.references[i] = to->relation.table.find(key.references[i])->name;
  }
  return key;
}

Table visible_table(const Access& access, const Policy& policy) {
  const Table& whole = access.relation.table;
  Table table{.name = whole.name, .is_view = whole.is_view, .comment = whole.comment};
  // Part of a key would pass for a unique one.
  const bool key_is_whole = std::ranges::none_of(whole.columns, [&](const Column& column) {
    return column.primary_key && access.hides(column.name);
  });
  for (const Column& column : whole.columns) {
    if (access.hides(column.name)) continue;
    table.columns.push_back(column);
    table.columns.back().primary_key = column.primary_key && key_is_whole;
  }
  for (const ForeignKey& key : whole.foreign_keys) {
    if (auto visible = visible_key(key, access, policy)) table.foreign_keys.push_back(*visible);
  }
  return table;
}

void drop_comments_that_name_restricted(Catalog& catalog) {
  std::set<std::string> restricted;
  for (const std::string& table : catalog.denied_tables) restricted.insert(lower_ascii(table));
  for (const HiddenColumn& each : catalog.hidden_columns) {
    restricted.insert(lower_ascii(each.column));
  }
  for (Table& table : catalog.tables) {
    const auto censor = [&](std::string& comment) {
      std::string words = lower_ascii(comment);
      std::ranges::replace_if(words, [](char c) { return !is_word_byte(c); }, ' ');
      for (const std::string_view word : split(words, ' ')) {
        if (restricted.contains(std::string(word)) && table.find(word) == nullptr) comment.clear();
      }
    };
    censor(table.comment);
    for (Column& column : table.columns) censor(column.comment);
  }
}

}  // namespace

Catalog catalog_of(const Policy& policy) {
  Catalog catalog{.warnings = policy.warnings()};
  for (const auto& [key, access] : policy.relations()) {
    const Table& table = access.relation.table;
    if (access.relation.is_internal) continue;
    for (const Column& column : table.columns) {
      if (access.hides(column.name)) catalog.hidden_columns.push_back({table.name, column.name});
    }
    if (is_listed(access)) {
      catalog.tables.push_back(visible_table(access, policy));
    } else if (!access.is_open()) {
      catalog.denied_tables.push_back(table.name);
    } else {
      // The cause may name something restricted.
      const std::string cause = policy.restricts() ? "" : " (" + access.relation.fault + ")";
      catalog.warnings.push_back(
          fmt::format("{} cannot be read{} and is left out. Mend or drop it.", table.name, cause));
    }
  }
  drop_comments_that_name_restricted(catalog);
  return catalog;
}

}  // namespace sqlore

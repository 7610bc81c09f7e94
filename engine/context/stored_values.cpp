#include "context/stored_values.hpp"

#include <algorithm>

namespace sqlore {

StoredValues::StoredValues(std::shared_ptr<const Schema> schema,
                           const std::map<std::string, ValueStore>& stores)
    : schema_(std::move(schema)) {
  for (const KnownTable& table : schema_->tables()) {
    const auto store = stores.find(table.connection);
    by_table_.push_back(store == stores.end() ? nullptr : store->second.values_of(table.name));
    if (!by_table_.back()) continue;
    for (const ColumnValues& column : by_table_.back()->columns) {
      index_.add(columns_.size(), column.values);
      columns_.push_back({&table, &column.column});
    }
  }
}

const TableValues* StoredValues::of(const KnownTable& table) const {
  return by_table_[schema_->position_of(table)].get();
}

std::vector<FoundValue> StoredValues::find(std::string_view question, std::string_view connection,
                                           const SchemaWords& words) const {
  const ValueIndex::Filters filters{
      [&](std::size_t column) {
        return connection.empty() || columns_[column].table->connection == connection;
      },
      [&](const std::string& term) { return words.is_in_a_name(term); }};
  std::vector<FoundValue> found;
  for (ValueMatch& match : index_.find(question, filters)) {
    const IndexedColumn& column = columns_[match.column];
    found.push_back({column.table, *column.name, std::move(match)});
  }
  return found;
}

std::vector<Clue> StoredValues::clues_from(const std::vector<FoundValue>& found) const {
  std::map<std::string, std::map<std::size_t, Clue::Hit>> by_phrase;
  for (const auto& [table, column, match] : found) {
    const std::size_t position = schema_->position_of(*table);
    Clue::Hit& hit = by_phrase[match.words][position];
    const bool is_own =
        match.score == 1 && std::ranges::count(table->joins, column, &Join::column) == 0;
    hit = {position, std::max(hit.strength, match.score), hit.is_own || is_own};
  }
  std::vector<Clue> clues;
  for (const auto& [phrase, hits] : by_phrase) {
    Clue& clue = clues.emplace_back(phrase);
    for (const auto& [position, hit] : hits) clue.hits.push_back(hit);
  }
  return clues;
}

}  // namespace sqlore

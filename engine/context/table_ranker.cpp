#include "context/table_ranker.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_tables_a_subject = 80;
constexpr std::size_t nearest_columns = 200;
constexpr std::size_t tables_explained = 40;

std::string as_words(std::string_view name) { return join(split_words(name), " "); }

std::string label_of(std::string_view name, std::string_view comment) {
  return comment.empty() ? as_words(name) : fmt::format("{}: {}", as_words(name), comment);
}

}  // namespace

void TableRanker::index(std::shared_ptr<const Schema> schema) {
  schema_ = std::move(schema);
  words_ = SchemaWords(*schema_);
  graph_ = JoinGraph(*schema_);
  for (HybridIndex* index : indexes()) index->clear();
  first_column_.clear();
  table_of_column_.clear();
  for (const KnownTable& table : schema_->tables()) {
    std::vector<std::string> names;
    first_column_.push_back(static_cast<Slot>(table_of_column_.size()));
    for (const Column& column : table.columns) {
      names.push_back(as_words(column.name));
      columns_.add(
          fmt::format("{} {}", as_words(table.name), label_of(column.name, column.comment)));
    }
    const Slot slot =
        tables_.add(fmt::format("{}: {}", label_of(table.name, table.comment), join(names, ", ")));
    table_of_column_.insert(table_of_column_.end(), table.columns.size(), slot);
  }
  index_groups();
}

void TableRanker::index_groups() {
  const std::vector<KnownTable>& tables = schema_->tables();
  const std::vector<std::size_t> components = graph_.components();
  std::map<std::string_view, std::size_t> sizes;
  for (const KnownTable& table : tables) ++sizes[table.connection];

  std::map<std::pair<std::string_view, std::size_t>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const bool is_one_subject = sizes[tables[i].connection] <= most_tables_a_subject;
    groups[{tables[i].connection, is_one_subject ? 0 : components[i]}].push_back(i);
  }
  groups_ = {.of_table = std::vector<Slot>(tables.size())};
  for (const auto& [key, members] : groups) {
    std::vector<std::string> names;
    for (const std::size_t member : members) names.push_back(as_words(tables[member].name));
    const std::string_view connection = key.first;
    const bool is_whole = members.size() == sizes[connection];
    const Slot group = group_gists_.add(
        (is_whole ? label_of(connection, schema_->description_of(connection)) + ": " : "") +
        join(names, ", "));
    for (const std::size_t member : members) groups_.of_table[member] = group;
    groups_.sizes.push_back(members.size());
  }
}

TableEvidence TableRanker::evidence_for(const Probe& probe, TableLeads leads) const {
  TableEvidence evidence{.words = words_.words(probe.terms),
                         .pairs = words_.pairs(probe.terms),
                         .values = std::move(leads.values),
                         .examples = std::move(leads.examples),
                         .required = std::move(leads.required)};
  for (Slot group = 0; group < groups_.sizes.size(); ++group) {
    const bool has_a_subject = groups_.sizes[group] <= most_tables_a_subject;
    evidence.group_meaning.push_back(has_a_subject ? group_gists_.meaning(probe, group) : 0);
  }
  for (Slot table = 0; table < groups_.of_table.size(); ++table) {
    const float meaning = evidence.table_meaning.emplace_back(tables_.meaning(probe, table));
    // A group too large to have one subject is as near as its nearest table.
    const Slot group = groups_.of_table[table];
    if (groups_.sizes[group] > most_tables_a_subject) {
      evidence.group_meaning[group] = std::max(evidence.group_meaning[group], meaning);
    }
  }
  // A table with no column among the nearest is taken to be as near as the last of those.
  const std::vector<Match> columns = columns_.nearest(probe, nearest_columns);
  evidence.column_meaning.assign(groups_.of_table.size(),
                                 columns.empty() ? 0 : columns.back().meaning);
  for (const Match& column : columns) {
    float& best = evidence.column_meaning[table_of_column_[column.slot]];
    best = std::max(best, column.meaning);
  }
  return evidence;
}

std::string TableRanker::why(std::size_t table, const TableEvidence& evidence,
                             const TableScores& scores) const {
  std::vector<std::string> reasons;
  for (const auto* hints : {&evidence.required, &evidence.examples}) {
    const auto hint = std::ranges::find(*hints, table, &TableHint::table);
    if (hint != hints->end()) reasons.push_back(hint->why);
  }
  for (const Clue& value : evidence.values) {
    if (std::ranges::count(value.hits, table, &Clue::Hit::table) > 0) {
      reasons.push_back(fmt::format("holds \"{}\"", value.text));
    }
  }
  std::vector<std::string> better;
  for (const std::size_t other : scores.better_neighbours(table)) {
    better.push_back(schema_->tables()[other].name);
  }
  if (!better.empty()) reasons.push_back("joins " + join(better, " and "));
  return join(reasons, "; ");
}

std::vector<RankedTable> TableRanker::rank(const Probe& probe, TableLeads leads,
                                           std::string_view connection, Signal without) const {
  const TableEvidence evidence = evidence_for(probe, std::move(leads));
  const TableScores scores(evidence, groups_, graph_, without);
  std::vector<Slot> order;
  for (Slot table = 0; table < schema_->tables().size(); ++table) {
    if (connection.empty() || schema_->tables()[table].connection == connection) {
      order.push_back(table);
    }
  }
  std::ranges::sort(order, {}, [&](Slot table) { return std::pair(-scores.of(table), table); });

  std::vector<RankedTable> ranked;
  ranked.reserve(order.size());
  for (const Slot table : order) {
    Match match{.slot = table,
                .meaning = evidence.table_meaning[table],
                .keywords = scores.keywords(table)};
    match.score = fused(match, probe);
    RankedTable& entry = ranked.emplace_back(&schema_->tables()[table], scores.of(table), match);
    if (ranked.size() > tables_explained) continue;
    entry.why = why(table, evidence, scores);
    for (Slot i = 0; i < entry.table->columns.size() && !probe.embedding.empty(); ++i) {
      entry.column_meaning.push_back(columns_.meaning(probe, first_column_[table] + i));
    }
  }
  return ranked;
}

}  // namespace sqlore

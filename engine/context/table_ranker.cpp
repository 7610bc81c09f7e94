#include "context/table_ranker.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

constexpr float neighbour_weight = 0.3F;

std::string as_words(std::string_view name) { return join(split_words(name), " "); }

}  // namespace

void TableRanker::index(std::shared_ptr<const Schema> schema) {
  schema_ = std::move(schema);
  tables_.clear();
  neighbours_.assign(schema_->tables().size(), {});
  for (const KnownTable& table : schema_->tables()) {
    std::string gist = fmt::format("{}. {}", as_words(table.name), table.comment);
    std::string words = fmt::format("{} {}", table.name, join(table.use_cases, " "));
    for (const Column& column : table.columns) {
      gist += ", " + as_words(column.name);
      words += ' ' + column.comment;
    }
    const Slot slot = tables_.add(gist, gist + ' ' + words);
    for (const ForeignKey& key : table.foreign_keys) {
      for (const std::size_t other : schema_->find(table.connection, key.table)) {
        neighbours_[slot].push_back(other);
        neighbours_[other].push_back(slot);
      }
    }
  }
}

std::vector<RankedTable> TableRanker::rank(const Probe& probe, std::string_view connection) const {
  const std::vector<Match> matches = tables_.match_all(probe);
  std::vector<RankedTable> ranked;
  for (const Match& match : matches) {
    const KnownTable& table = schema_->tables()[match.slot];
    if (!connection.empty() && table.connection != connection) continue;
    RankedTable& entry = ranked.emplace_back(&table, match.score, match);
    const std::vector<std::size_t>& neighbours = neighbours_[match.slot];
    if (neighbours.empty()) continue;
    const std::size_t best =
        std::ranges::max(neighbours, {}, [&](std::size_t other) { return matches[other].score; });
    entry.score += neighbour_weight * matches[best].score;
    if (matches[best].score > match.score) entry.why = "joins " + schema_->tables()[best].name;
  }
  std::ranges::stable_sort(ranked, std::greater{}, &RankedTable::score);
  return ranked;
}

}  // namespace sqlore

#include "context/table_scores.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace sqlore {
namespace {

// Two logistic regressions on tuning questions, rounded. The weights of examples are set by hand.
namespace of_group {
constexpr float meaning = 6;
constexpr float best_table = 5.3F;
constexpr float best_column = 9.4F;
constexpr float best_neighbourhood = 1.05F;
constexpr float pairs = 0.4F;
constexpr float example = 4;
}  // namespace of_group

namespace of_table {
constexpr float bias = 1.1F;
constexpr float meaning = 3.8F;
constexpr float best_column = 7.2F;
constexpr float own_words = 5.2F;
constexpr float neighbourhood = 0.35F;
constexpr float bridge = 1.5F;
constexpr float group_size = -0.7F;
constexpr float example = 4;
}  // namespace of_table

// A longer question needs more tables, all of one group, so it pays less to hedge among groups.
constexpr float sureness_per_word = 0.2F;
constexpr std::size_t most_words_counted = 12;

constexpr std::size_t most_tables_counted = 30;
constexpr float most_telling_joins = 10;
constexpr std::size_t named_tables = 3;
constexpr float required_lead = 1000;

float rarity(std::size_t holders, std::size_t all) {
  return std::log(1 + static_cast<float>(all) / static_cast<float>(holders + 1));
}

float log_chance(float odds) {
  return std::min(odds, 0.0F) - std::log1p(std::exp(-std::abs(odds)));
}

// The greatest value offered for each of a few among many positions.
class SparseMaximum {
 public:
  explicit SparseMaximum(std::size_t size) : values_(size) {}

  void offer(std::size_t position, float value) {
    if (values_[position] == 0) positions_.push_back(position);
    values_[position] = std::max(values_[position], value);
  }

  // Adds them, times `factor`, to `totals`, and starts afresh.
  void drain_into(std::vector<float>& totals, float factor) {
    for (const std::size_t at : positions_) totals[at] += factor * std::exchange(values_[at], 0.0F);
    positions_.clear();
  }

 private:
  std::vector<float> values_;
  std::vector<std::size_t> positions_;
};

}  // namespace

TableScores::TableScores(const TableEvidence& evidence, const TableGroups& groups,
                         const JoinGraph& graph, Signal without)
    : evidence_(evidence),
      groups_(groups),
      graph_(graph),
      without_(without),
      group_odds_(groups.sizes.size()),
      own_odds_(groups.of_table.size()),
      joined_odds_(own_odds_.size()),
      keywords_(own_odds_.size()) {
  for (std::size_t group = 0; group < group_odds_.size() && uses(Signal::whole_schema); ++group) {
    group_odds_[group] = of_group::meaning * evidence.group_meaning[group];
  }
  if (uses(Signal::table_meaning)) {
    add_relative(evidence.table_meaning, of_group::best_table, of_table::meaning, own_odds_);
  }
  if (uses(Signal::column_meaning)) {
    add_relative(evidence.column_meaning, of_group::best_column, of_table::best_column, own_odds_);
  }
  add_clues();
  if (uses(Signal::examples)) add_examples();
  if (uses(Signal::bridges)) add_bridges();

  const auto words = std::clamp<std::size_t>(evidence.words.size(), 1, most_words_counted);
  const float sureness = sureness_per_word * static_cast<float>(words);
  for (std::size_t table = 0; table < own_odds_.size(); ++table) {
    const Slot group = groups.of_table[table];
    const auto size = static_cast<float>(std::min(groups.sizes[group], most_tables_counted));
    const float odds = of_table::bias + of_table::group_size * std::log(size) + own_odds_[table] +
                       joined_odds_[table];
    scores_.push_back(sureness * group_odds_[group] + log_chance(odds));
  }
  if (uses(Signal::bridges) && uses(Signal::joins)) complete_paths();
  SparseMaximum required(scores_.size());
  for (const TableHint& hint : evidence.required) required.offer(hint.table, 1);
  required.drain_into(scores_, required_lead);
}

template <typename Visit>
void TableScores::for_each_neighbour(std::size_t table, Visit visit) const {
  if (!uses(Signal::joins)) return;
  for (const JoinGraph::Edge& edge : graph_.edges_of(table)) {
    if (edge.known > 0 || uses(Signal::inferred_keys)) visit(edge.table);
  }
}

// Joining a table says little of one that joins everything, such as a table of tenants.
float TableScores::specificity(std::size_t table) const {
  return std::min(1.0F, most_telling_joins / static_cast<float>(graph_.edges_of(table).size() + 1));
}

std::vector<float> TableScores::best_of_groups(std::span<const float> of_tables) const {
  std::vector<float> best(group_odds_.size(), std::numeric_limits<float>::lowest());
  for (std::size_t table = 0; table < of_tables.size(); ++table) {
    float& top = best[groups_.of_table[table]];
    top = std::max(top, of_tables[table]);
  }
  return best;
}

// A group is judged by its best table, and a table by how far it falls short of that one.
void TableScores::add_relative(std::span<const float> of_tables, float group_weight,
                               float table_weight, std::vector<float>& table_odds) {
  const std::vector<float> best = best_of_groups(of_tables);
  for (std::size_t group = 0; group < best.size(); ++group) {
    group_odds_[group] += group_weight * best[group];
  }
  for (std::size_t table = 0; table < of_tables.size(); ++table) {
    table_odds[table] += table_weight * (of_tables[table] - best[groups_.of_table[table]]);
  }
}

// A stored value counts as a word of the table that holds it.
void TableScores::add_clues() {
  const std::size_t tables = own_odds_.size();
  const float scale =
      1 / std::sqrt(static_cast<float>(std::max<std::size_t>(evidence_.words.size(), 1)));
  float attainable = 0;
  for (const Clue& word : evidence_.words) attainable += rarity(word.hits.size(), tables);

  std::vector<float> neighbourhood(tables);
  std::vector<float> owners(group_odds_.size());
  SparseMaximum nearby(tables);
  const auto add = [&](const Clue& clue) {
    const float rare = rarity(clue.hits.size(), tables);
    for (const Clue::Hit& hit : clue.hits) {
      keywords_[hit.table] += rare * hit.strength / std::max(attainable, rare);
      nearby.offer(hit.table, hit.strength);
      for_each_neighbour(hit.table, [&](std::size_t other) {
        nearby.offer(other, hit.strength * specificity(other));
      });
      if (hit.is_own) ++owners[groups_.of_table[hit.table]];
    }
    nearby.drain_into(neighbourhood, scale * rare);
    // The only table of its group with a word is the only one that can answer for it.
    for (const Clue::Hit& hit : clue.hits) {
      if (hit.is_own) {
        own_odds_[hit.table] += of_table::own_words * scale / owners[groups_.of_table[hit.table]];
      }
    }
    for (const Clue::Hit& hit : clue.hits) owners[groups_.of_table[hit.table]] = 0;
  };
  if (uses(Signal::words)) std::ranges::for_each(evidence_.words, add);
  if (uses(Signal::values)) std::ranges::for_each(evidence_.values, add);
  add_relative(neighbourhood, of_group::best_neighbourhood, of_table::neighbourhood, joined_odds_);

  if (!uses(Signal::words) || !uses(Signal::whole_schema)) return;
  SparseMaximum in_group(group_odds_.size());
  for (const Clue& pair : evidence_.pairs) {
    for (const Clue::Hit& hit : pair.hits) in_group.offer(groups_.of_table[hit.table], 1);
    in_group.drain_into(group_odds_, of_group::pairs * scale * rarity(pair.hits.size(), tables));
  }
}

void TableScores::add_examples() {
  SparseMaximum tables(own_odds_.size());
  SparseMaximum groups(group_odds_.size());
  for (const TableHint& hint : evidence_.examples) {
    tables.offer(hint.table, hint.strength);
    groups.offer(groups_.of_table[hint.table], hint.strength);
  }
  tables.drain_into(own_odds_, of_table::example);
  groups.drain_into(group_odds_, of_group::example);
}

std::array<std::size_t, 2> TableScores::best_neighbours(std::size_t table) const {
  std::array<std::size_t, 2> best{none, none};
  for_each_neighbour(table, [&](std::size_t other) {
    for (std::size_t& place : best) {
      if (other != none && (place == none || own_odds_[other] > own_odds_[place])) {
        std::swap(place, other);
      }
    }
  });
  return best;
}

// A table that joins two good ones is as likely as the weaker of them, though no word names it.
void TableScores::add_bridges() {
  const std::vector<float> top = best_of_groups(own_odds_);
  for (std::size_t table = 0; table < own_odds_.size(); ++table) {
    const std::size_t weaker = best_neighbours(table)[1];
    if (weaker == none) continue;
    joined_odds_[table] += of_table::bridge * specificity(table) *
                           std::exp((own_odds_[weaker] - top[groups_.of_table[weaker]]) / 2);
  }
}

// The best few tables that the question has words for are of no use without those between them.
void TableScores::complete_paths() {
  std::vector<std::size_t> named;
  for (std::size_t table = 0; table < scores_.size(); ++table) {
    if (keywords_[table] > 0) named.push_back(table);
  }
  const auto count = static_cast<std::ptrdiff_t>(std::min(named.size(), named_tables));
  std::ranges::partial_sort(named, named.begin() + count, std::greater{},
                            [&](std::size_t table) { return scores_[table]; });
  for (const std::size_t end :
       std::span(named).first(static_cast<std::size_t>(count)) | std::views::drop(1)) {
    if (groups_.of_table[end] != groups_.of_table[named.front()]) continue;
    for (const std::size_t between :
         graph_.tables_between(named.front(), end, uses(Signal::inferred_keys))) {
      scores_[between] = std::max(scores_[between], scores_[end] - 0.01F);
    }
  }
}

std::vector<std::size_t> TableScores::better_neighbours(std::size_t table) const {
  std::vector<std::size_t> better;
  for (const std::size_t other : best_neighbours(table)) {
    if (other != none && own_odds_[other] > own_odds_[table]) better.push_back(other);
  }
  return better;
}

}  // namespace sqlore

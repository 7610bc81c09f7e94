#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "context/join_graph.hpp"
#include "context/schema_words.hpp"
#include "context/signals.hpp"
#include "search/hybrid_index.hpp"

namespace sqlore {

// A table that other knowledge calls for.
struct TableHint {
  std::size_t table = 0;
  float strength = 0;  // 0 to 1
  std::string why;
};

// Tables that are about one subject: a connection or, in a large one, those that join each other.
struct TableGroups {
  std::vector<Slot> of_table;
  std::vector<std::size_t> sizes;
};

// All that one question says about the tables. Cosines are 0 without an embedder.
struct TableEvidence {
  std::vector<float> table_meaning;
  std::vector<float> column_meaning;  // of each table's nearest column
  std::vector<float> group_meaning;
  std::vector<Clue> words;
  std::vector<Clue> pairs;
  std::vector<Clue> values;
  std::vector<TableHint> examples;  // tables of similar stored queries
  std::vector<TableHint> required;  // tables of a metric that the question names
};

// How likely each table is to be needed: the chance that the question is about its group, times the
// chance that a question about that group needs it. docs/retrieval.md has what each part is worth.
class TableScores {
 public:
  // The references must outlive it.
  TableScores(const TableEvidence& evidence, const TableGroups& groups, const JoinGraph& graph,
              Signal without);

  // A logarithm, but for a constant.
  [[nodiscard]] float of(std::size_t table) const { return scores_[table]; }

  // The share of the question's words and values that the table has, rare ones counting more.
  [[nodiscard]] float keywords(std::size_t table) const { return keywords_[table]; }

  // Up to two tables that it joins and that match better than it does.
  [[nodiscard]] std::vector<std::size_t> better_neighbours(std::size_t table) const;

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  [[nodiscard]] bool uses(Signal signal) const { return without_ != signal; }
  template <typename Visit>
  void for_each_neighbour(std::size_t table, Visit visit) const;
  [[nodiscard]] std::array<std::size_t, 2> best_neighbours(std::size_t table) const;
  [[nodiscard]] float specificity(std::size_t table) const;
  [[nodiscard]] std::vector<float> best_of_groups(std::span<const float> of_tables) const;

  void add_relative(std::span<const float> of_tables, float group_weight, float table_weight,
                    std::vector<float>& table_odds);
  void add_clues();
  void add_examples();
  void add_bridges();
  void complete_paths();

  const TableEvidence& evidence_;
  const TableGroups& groups_;
  const JoinGraph& graph_;
  Signal without_;

  std::vector<float> group_odds_;
  std::vector<float> own_odds_;     // from the table itself
  std::vector<float> joined_odds_;  // from those that it joins
  std::vector<float> keywords_;
  std::vector<float> scores_;
};

}  // namespace sqlore

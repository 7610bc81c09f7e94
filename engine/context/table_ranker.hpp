#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "context/join_graph.hpp"
#include "context/schema.hpp"
#include "context/schema_words.hpp"
#include "context/table_scores.hpp"
#include "search/hybrid_index.hpp"

namespace sqlore {

struct RankedTable {
  const KnownTable* table = nullptr;
  float score = 0;  // see TableScores
  Match match;      // of the table alone

  // Only for the first few dozen:
  std::string why;                    // reasons besides the match
  std::vector<float> column_meaning;  // a cosine for each column, if there is an embedder
};

// What was found for a question before its tables were.
struct TableLeads {
  std::vector<Clue> values;
  std::vector<TableHint> examples;
  std::vector<TableHint> required;
};

// Orders the tables of a schema by how likely a question is to need them.
class TableRanker {
 public:
  void index(std::shared_ptr<const Schema> schema);

  // Counts the joins of a stored query in (1) or out (-1), until the next call of index.
  void count_joins(const Query& query, int change) { graph_.count(query, *schema_, change); }

  [[nodiscard]] std::vector<HybridIndex*> indexes() { return {&tables_, &columns_, &group_gists_}; }
  [[nodiscard]] const SchemaWords& words() const { return words_; }

  // Every table of `connection`, or of all if that is empty, best first.
  [[nodiscard]] std::vector<RankedTable> rank(const Probe& probe, TableLeads leads,
                                              std::string_view connection, Signal without) const;

 private:
  void index_groups();
  [[nodiscard]] TableEvidence evidence_for(const Probe& probe, TableLeads leads) const;
  [[nodiscard]] std::string why(std::size_t table, const TableEvidence& evidence,
                                const TableScores& scores) const;

  std::shared_ptr<const Schema> schema_;
  SchemaWords words_;
  JoinGraph graph_;
  HybridIndex tables_{"tables"};  // a slot is a position in the schema
  HybridIndex columns_{"columns"};
  std::vector<Slot> first_column_;  // of each table
  std::vector<Slot> table_of_column_;
  HybridIndex group_gists_{"schemas"};
  TableGroups groups_;
};

}  // namespace sqlore

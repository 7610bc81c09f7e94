#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "context/schema.hpp"
#include "search/hybrid_index.hpp"

namespace sqlore {

struct RankedTable {
  const KnownTable* table = nullptr;
  float score = 0;
  Match match;
  std::string why;  // a reason besides the match
};

// Orders the tables of a schema by how likely a question is to need them.
class TableRanker {
 public:
  void index(std::shared_ptr<const Schema> schema);

  [[nodiscard]] std::vector<HybridIndex*> indexes() { return {&tables_}; }

  // Every table of `connection`, or of all if that is empty, best first.
  [[nodiscard]] std::vector<RankedTable> rank(const Probe& probe,
                                              std::string_view connection) const;

 private:
  std::shared_ptr<const Schema> schema_;
  HybridIndex tables_{"tables"};  // a slot is a position in the schema
  std::vector<std::vector<std::size_t>> neighbours_;
};

}  // namespace sqlore

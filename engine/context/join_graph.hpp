#pragma once

#include <cstddef>
#include <vector>

#include "context/schema.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

// Which tables join which, in both directions, by their positions in a schema.
class JoinGraph {
 public:
  struct Edge {
    std::size_t table = 0;
    int known = 0;  // how many declared keys, notes and stored queries show it; 0 if only inferred
    bool inferred = false;
  };

  JoinGraph() = default;
  explicit JoinGraph(const Schema& schema);

  // Counts the joins of a stored query in (1) or out (-1).
  void count(const Query& query, const Schema& schema, int change);

  [[nodiscard]] const std::vector<Edge>& edges_of(std::size_t table) const { return edges_[table]; }

  // The tables on the likeliest way from one to the other, if it passes at most two. A way through
  // tables with few joins is likelier than one through a hub.
  [[nodiscard]] std::vector<std::size_t> tables_between(std::size_t from, std::size_t to,
                                                        bool with_inferred) const;

  // For each table, the lowest position among the tables that it can reach.
  [[nodiscard]] std::vector<std::size_t> components() const;

 private:
  void connect(std::size_t a, std::size_t b, int known, bool inferred);

  std::vector<std::vector<Edge>> edges_;
};

}  // namespace sqlore

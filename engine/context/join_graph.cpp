#include "context/join_graph.hpp"

#include <algorithm>

#include "sql/inspect.hpp"

namespace sqlore {

JoinGraph::JoinGraph(const Schema& schema) : edges_(schema.tables().size()) {
  for (std::size_t table = 0; table < edges_.size(); ++table) {
    for (const Join& join : schema.tables()[table].joins) {
      const bool inferred = join.origin == Join::Origin::inferred;
      connect(table, join.table, inferred ? 0 : 1, inferred);
    }
  }
}

void JoinGraph::count(const Query& query, const Schema& schema, int change) {
  if (query.tables.size() < 2) return;
  for (const auto& [left, right] : tables_joined(query.sql, generic_dialect())) {
    for (const std::size_t a : schema.find_for(query.connection, left)) {
      for (const std::size_t b : schema.find(schema.tables()[a].connection, right)) {
        connect(a, b, change, false);
      }
    }
  }
}

void JoinGraph::connect(std::size_t a, std::size_t b, int known, bool inferred) {
  if (a == b) return;
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    std::vector<Edge>& edges = edges_[from];
    auto edge = std::ranges::find(edges, to, &Edge::table);
    if (edge == edges.end()) edge = edges.insert(edge, {to});
    edge->known += known;
    edge->inferred = edge->inferred || inferred;
    if (edge->known == 0 && !edge->inferred) edges.erase(edge);
  }
}

std::vector<std::size_t> JoinGraph::components() const {
  const std::size_t unseen = edges_.size();
  std::vector<std::size_t> component(edges_.size(), unseen);
  for (std::size_t start = 0; start < edges_.size(); ++start) {
    for (std::vector<std::size_t> waiting{start}; !waiting.empty();) {
      const std::size_t table = waiting.back();
      waiting.pop_back();
      if (component[table] != unseen) continue;
      component[table] = start;
      for (const Edge& edge : edges_[table]) waiting.push_back(edge.table);
    }
  }
  return component;
}

}  // namespace sqlore

#include "context/join_graph.hpp"

#include <algorithm>
#include <limits>
#include <set>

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

std::vector<std::size_t> JoinGraph::tables_between(std::size_t from, std::size_t to,
                                                   bool with_inferred) const {
  const auto neighbours = [&](std::size_t table) {
    std::set<std::size_t> others;
    for (const Edge& edge : edges_[table]) {
      if (edge.known > 0 || with_inferred) others.insert(edge.table);
    }
    return others;
  };
  const std::set<std::size_t> lasts = neighbours(to);
  std::vector<std::size_t> best;
  std::size_t least_cost = lasts.contains(from) ? 0 : std::numeric_limits<std::size_t>::max();
  const auto consider = [&](std::vector<std::size_t> way) {
    std::size_t cost = 1;
    for (const std::size_t table : way) cost *= edges_[table].size() + 2;
    if (cost < least_cost) best = std::move(way);
    least_cost = std::min(least_cost, cost);
  };
  for (const std::size_t first : neighbours(from)) {
    if (lasts.contains(first)) consider({first});
    if (edges_[first].size() >= least_cost) continue;
    for (const std::size_t second : neighbours(first)) {
      if (lasts.contains(second)) consider({first, second});
    }
  }
  return best;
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

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "context/shelf.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

// The rules that bear on a question. No rule is in two lists.
struct FoundRules {
  struct Gotcha {
    Found<Rule> found;
    std::size_t table_rank = 0;  // of the best table that it is about
  };
  std::vector<Gotcha> gotchas;      // about the likely tables, by table_rank
  std::vector<Found<Rule>> others;  // best first: named metrics first, then by their match
  std::size_t total = 0;            // in the folder

  // Both lists as one, by their match alone.
  [[nodiscard]] std::vector<Found<Rule>> by_score() const;
};

// Metrics, rules and gotchas: by their text, by the tables that they are about, and by name.
class RuleIndex {
 public:
  void add(std::shared_ptr<const Rule> rule);

  // False if it was not there.
  bool remove(const Rule& rule);

  [[nodiscard]] HybridIndex& index() { return shelf_.index(); }

  // The metrics whose name, or whose abbreviation in brackets, is among `terms`.
  [[nodiscard]] std::vector<const Rule*> metrics_named(std::span<const std::string> terms) const;

  // `tables` are the names of the likely ones, best first.
  [[nodiscard]] FoundRules find(const Probe& probe, std::span<const std::string> tables) const;

 private:
  using Lookup = std::unordered_map<std::string, std::vector<const Rule*>>;

  Shelf<Rule> shelf_{"rules"};
  Lookup by_table_;
  Lookup by_first_term_;
  std::vector<const Rule*> standing_;
};

}  // namespace sqlore

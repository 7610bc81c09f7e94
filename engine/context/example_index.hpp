#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "context/shelf.hpp"
#include "knowledge/entries.hpp"
#include "search/value_mask.hpp"

namespace sqlore {

// The stored queries, searchable by the pattern of their questions: with the values masked.
class ExampleIndex {
 public:
  // Several at once, so that each is masked with the values of all.
  void add(std::span<const std::shared_ptr<const Query>> queries);

  // False if it was not there.
  bool remove(const Query& query);

  [[nodiscard]] HybridIndex& index() { return shelf_.index(); }
  [[nodiscard]] bool is_empty() const { return shelf_.size() == 0; }

  // The question's words with its values masked. Joined by spaces, they are what to embed.
  [[nodiscard]] std::vector<std::string> pattern_of(std::string_view question,
                                                    std::span<const ValueMatch> values) const {
    return mask_.mask(question, values);
  }

  // One query for each of the `count` likeliest shapes of SQL, best first. `pattern` is the probe
  // of pattern_of. In each match, `keywords` is the share of the question's topical words.
  [[nodiscard]] std::vector<Found<Query>> examples(std::string_view question, const Probe& pattern,
                                                   std::size_t count,
                                                   const Shelf<Query>::Filter& filter) const;

  // Any queries that match, values included, for a person or a model that is looking for one.
  [[nodiscard]] std::vector<Found<Query>> look_up(const Probe& probe, std::size_t count,
                                                  const Shelf<Query>::Filter& filter) const {
    return shelf_.search(probe, count, filter);
  }

 private:
  Shelf<Query> shelf_{"queries"};
  ValueMask mask_;
};

}  // namespace sqlore

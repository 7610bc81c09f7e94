#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "context/knowledge_index.hpp"
#include "context/signals.hpp"
#include "context/stored_values.hpp"

namespace sqlore {

struct RetrievalRequest {
  std::string question;
  std::string connection;   // empty for all
  std::size_t count = 10;   // bounds the queries, the learnings and the passages
  std::size_t tables = 20;  // how many of the best tables bring their rules
  bool is_look_up = false;  // queries are wanted for themselves, not as examples
  Signal without = Signal::none;
};

// What bears on a question, each list best first. Later changes to the folder or the databases do
// not touch it.
struct Retrieved {
  std::shared_ptr<const Schema> schema;
  std::shared_ptr<const StoredValues> stored_values;
  std::vector<std::string> terms;  // of the question
  bool by_meaning = false;         // false: keywords alone decided

  std::vector<RankedTable> tables;  // all of them
  std::vector<FoundValue> values;
  FoundRules rules;
  std::vector<Found<Query>> queries;
  std::vector<Found<Learning>> learnings;  // the related ones, then those about the best tables
  std::vector<Found<Passage>> passages;
  std::size_t withheld = 0;  // entries that touch a denied table or a hidden column
};

// An example costs more than a rule, and misleads more, so it must be closer.
[[nodiscard]] bool is_related_example(const Match& match);

// Gives an empty vector where keywords are to decide alone.
using Embed = std::function<Embedding(const std::string& text)>;

// Values come first, as they help to find examples; both help to find tables; and the tables bring
// their rules and learnings.
[[nodiscard]] Retrieved retrieve_from(const KnowledgeIndex& index,
                                      std::shared_ptr<const StoredValues> values,
                                      const RetrievalRequest& request, const Embed& embed);

}  // namespace sqlore

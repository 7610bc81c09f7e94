#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "context/shelf.hpp"
#include "context/visibility.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

// The rules, queries, learnings and passages that may be shown, following the folder file by file.
class EntryIndex {
 public:
  void add(const std::shared_ptr<const KnowledgeFile>& file, const Visibility& visibility);
  void remove(const KnowledgeFile& file);

  [[nodiscard]] const Shelf<Rule>& rules() const { return rules_; }
  [[nodiscard]] const Shelf<Query>& queries() const { return queries_; }
  [[nodiscard]] const Shelf<Learning>& learnings() const { return learnings_; }
  [[nodiscard]] const Shelf<Passage>& passages() const { return passages_; }

  // How many entries touch a denied table or a hidden column.
  [[nodiscard]] std::size_t withheld() const { return withheld_; }

  [[nodiscard]] std::vector<HybridIndex*> indexes();

 private:
  template <typename Visit>
  void for_each_entry(const KnowledgeFile& file, Visit visit);

  Shelf<Rule> rules_{"rules"};
  Shelf<Query> queries_{"queries"};
  Shelf<Learning> learnings_{"learnings"};
  Shelf<Passage> passages_{"documents"};
  std::size_t withheld_ = 0;
};

}  // namespace sqlore

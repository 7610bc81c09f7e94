#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "context/example_index.hpp"
#include "context/rule_index.hpp"
#include "context/schema.hpp"
#include "context/shelf.hpp"
#include "context/table_ranker.hpp"
#include "knowledge/folder.hpp"

namespace sqlore {

// All that may be shown of the folder and the catalogs, searchable. It follows the folder file by
// file. Const members are safe from several threads at once.
class KnowledgeIndex {
 public:
  void follow(std::shared_ptr<const Snapshot> snapshot, std::vector<LiveCatalog> catalogs);

  [[nodiscard]] std::vector<HybridIndex*> indexes();

  [[nodiscard]] const std::shared_ptr<const Schema>& schema() const { return schema_; }
  [[nodiscard]] const TableRanker& tables() const { return tables_; }
  [[nodiscard]] const RuleIndex& rules() const { return rules_; }
  [[nodiscard]] const ExampleIndex& queries() const { return queries_; }
  [[nodiscard]] const Shelf<Learning>& learnings() const { return learnings_; }
  [[nodiscard]] const Shelf<Passage>& passages() const { return passages_; }

  [[nodiscard]] std::vector<const Learning*> learnings_about(std::string_view table) const;

  // How many entries touch a denied table or a hidden column.
  [[nodiscard]] std::size_t withheld() const { return withheld_; }

 private:
  using Files = std::vector<std::shared_ptr<const KnowledgeFile>>;

  void add(const Files& files);
  void remove(const Files& files);

  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
  std::vector<LiveCatalog> catalogs_;
  std::shared_ptr<const Schema> schema_;
  TableRanker tables_;
  RuleIndex rules_;
  ExampleIndex queries_;
  Shelf<Learning> learnings_{"learnings"};
  std::unordered_map<std::string, std::vector<const Learning*>> learnings_by_table_;
  Shelf<Passage> passages_{"documents"};
  std::size_t withheld_ = 0;
};

}  // namespace sqlore

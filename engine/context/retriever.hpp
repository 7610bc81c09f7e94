#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/reporter.hpp"
#include "base/result.hpp"
#include "context/entry_index.hpp"
#include "context/schema.hpp"
#include "context/table_ranker.hpp"
#include "database/connections.hpp"
#include "knowledge/folder.hpp"
#include "model/embedder.hpp"

namespace sqlore {

// What bears on a question, each list best first. Later changes to the folder or the databases do
// not touch it.
struct Retrieved {
  std::shared_ptr<const Schema> schema;
  std::vector<std::string> terms;  // of the question
  bool by_meaning = false;         // false: keywords alone decided

  std::vector<RankedTable> tables;  // all of them
  std::vector<Found<Rule>> rules;   // all of them
  std::vector<Found<Query>> queries;
  std::vector<Found<Learning>> learnings;
  std::vector<Found<Passage>> passages;
  std::size_t withheld = 0;  // entries that touch a denied table or a hidden column
};

// Whether a match is close enough to be worth a model's attention.
[[nodiscard]] bool is_related(const Match& match);

// Searches the folder and the live schemas as they are at each call. Safe from any thread.
class Retriever {
 public:
  // The references must outlive it. The embedder is opened by the first search; without one,
  // it warns once and goes by keywords.
  Retriever(Folder& folder, const Connections& connections, EmbedderSettings embedder,
            std::filesystem::path private_folder, const Reporter& reporter);

  // `connection` is empty for all. `count` bounds the queries, the learnings and the passages.
  // Fails if no database that was asked for can be reached.
  [[nodiscard]] Result<Retrieved> retrieve(std::string_view question, std::string_view connection,
                                           std::size_t count, const std::stop_token& stop);

  // The folder as it is now. Each of its problems is reported once.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

  // Reports each of its access rules that names nothing, once.
  void report_rule_problems(Database& database);

 private:
  [[nodiscard]] Result<std::vector<LiveCatalog>> live_catalogs(std::string_view connection);
  void follow(std::shared_ptr<const Snapshot> snapshot, std::vector<LiveCatalog> catalogs);
  Status open_embedder_once(const std::stop_token& stop);
  [[nodiscard]] Result<Embedding> embed(std::string_view question, const std::stop_token& stop);
  void warn_once(const std::string& message);

  Folder& folder_;
  const Connections& connections_;
  const EmbedderSettings embedder_settings_;
  const std::filesystem::path private_folder_;
  const Reporter& reporter_;

  std::mutex warnings_mutex_;
  std::set<std::string> warnings_;
  std::shared_ptr<const Snapshot> reported_;

  std::shared_mutex mutex_;  // for all below
  bool embedder_tried_ = false;
  std::unique_ptr<Embedder> embedder_;
  std::filesystem::path vector_cache_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
  std::vector<LiveCatalog> catalogs_;
  std::shared_ptr<const Schema> schema_;
  TableRanker tables_;
  EntryIndex entries_;
};

}  // namespace sqlore

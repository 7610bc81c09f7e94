#pragma once

#include <filesystem>
#include <map>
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
#include "context/knowledge_index.hpp"
#include "context/retrieval.hpp"
#include "context/stored_values.hpp"
#include "database/connections.hpp"
#include "knowledge/folder.hpp"
#include "model/embedder.hpp"
#include "search/value_store.hpp"

namespace sqlore {

// Keeps the indexes in step with the folder, the schemas and the data, and searches them. Safe from
// any thread.
class Retriever {
 public:
  // The references must outlive it. The embedder is opened by the first search; without one,
  // it warns once and goes by keywords.
  Retriever(Folder& folder, const Connections& connections, EmbedderSettings embedder,
            std::filesystem::path private_folder, const Reporter& reporter);

  // Fails if no database that was asked for can be reached.
  [[nodiscard]] Result<Retrieved> retrieve(const RetrievalRequest& request,
                                           const std::stop_token& stop);

  // For a table that a model looks up, which never comes without them either.
  [[nodiscard]] std::vector<std::shared_ptr<const Rule>> gotchas_about(const KnownTable& table);

  // The folder as it is now. Each of its problems is reported once.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

  // Reports each of its access rules that names nothing, once.
  void report_rule_problems(Database& database);

 private:
  [[nodiscard]] Result<std::vector<LiveCatalog>> live_catalogs(std::string_view connection);
  [[nodiscard]] bool refresh_values(const std::vector<LiveCatalog>& catalogs,
                                    std::string_view connection, const std::stop_token& stop);
  Status open_embedder_once(const std::stop_token& stop);
  Status embed_entries(const std::stop_token& stop);
  void warn_of_embedder(const Error& error);
  void warn_once(std::string_view message);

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
  KnowledgeIndex index_;
  std::map<std::string, ValueStore> value_stores_;  // by connection
  std::shared_ptr<const StoredValues> values_;
};

}  // namespace sqlore

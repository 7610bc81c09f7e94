#include "context/retriever.hpp"

#include <chrono>

#include <fmt/format.h>

#include "search/vector_cache.hpp"

namespace sqlore {
namespace {

// The longest that one question waits for values to be read. The rest are read for later ones.
constexpr std::chrono::milliseconds value_reading_time{2000};

}  // namespace

Retriever::Retriever(Folder& folder, const Connections& connections, EmbedderSettings embedder,
                     std::filesystem::path private_folder, const Reporter& reporter)
    : folder_(folder),
      connections_(connections),
      embedder_settings_(std::move(embedder)),
      private_folder_(std::move(private_folder)),
      reporter_(reporter) {}

Result<Retrieved> Retriever::retrieve(const RetrievalRequest& request,
                                      const std::stop_token& stop) {
  const auto catalogs = live_catalogs(request.connection);
  if (!catalogs) return catalogs.error();
  bool by_meaning = false;
  {
    const std::unique_lock lock(mutex_);
    const std::shared_ptr<const Schema> schema_before = index_.schema();
    index_.follow(snapshot(), *catalogs);
    if (refresh_values(*catalogs, request.connection, stop) || index_.schema() != schema_before) {
      values_ = std::make_shared<StoredValues>(index_.schema(), value_stores_);
    }
    const Status embedded = embed_entries(stop);
    if (!embedded) warn_of_embedder(embedded.error());
    by_meaning = embedded && embedder_;
  }

  const Embed embed = [&](const std::string& text) {
    if (!by_meaning) return Embedding();
    auto embeddings = embedder_->embed({&text, 1}, stop);
    if (embeddings) return std::move(embeddings->front());
    warn_of_embedder(embeddings.error());
    return Embedding();
  };
  const std::shared_lock lock(mutex_);
  Retrieved found = retrieve_from(index_, values_, request, embed);
  if (stop.stop_requested()) return Error{Code::cancelled, "cancelled"};
  return found;
}

std::vector<std::shared_ptr<const Rule>> Retriever::gotchas_about(const KnownTable& table) {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<const Rule>> gotchas;
  for (const FoundRules::Gotcha& gotcha : index_.rules().find({}, {&table.name, 1}).gotchas) {
    gotchas.push_back(gotcha.found.entry);
  }
  return gotchas;
}

std::shared_ptr<const Snapshot> Retriever::snapshot() {
  std::shared_ptr<const Snapshot> snapshot = folder_.snapshot();
  {
    const std::lock_guard lock(warnings_mutex_);
    if (std::exchange(reported_, snapshot) == snapshot) return snapshot;
  }
  for (const Problem& problem : snapshot->problems()) warn_once(problem.describe());
  return snapshot;
}

void Retriever::report_rule_problems(Database& database) {
  if (!database.settings().rules.restricts()) return;
  if (const auto catalog = database.catalog()) {
    for (const std::string& warning : (*catalog)->warnings) warn_once(warning);
  }
}

Result<std::vector<LiveCatalog>> Retriever::live_catalogs(std::string_view connection) {
  std::vector<LiveCatalog> catalogs;
  if (connections_.all().empty() && connection.empty()) return catalogs;
  const auto wanted = connections_.select(connection);
  if (!wanted) return wanted.error();

  std::vector<Error> failures;
  for (Database* database : connections_.all()) {
    const auto catalog = database->catalog();
    catalogs.push_back({database, catalog ? *catalog : nullptr});
    if (!connection.empty() && database != wanted->front()) continue;
    if (!catalog) failures.push_back(catalog.error());
    report_rule_problems(*database);
  }
  if (failures.size() == wanted->size()) return failures.front();
  for (const Error& failure : failures) warn_once(failure.message);
  return catalogs;
}

bool Retriever::refresh_values(const std::vector<LiveCatalog>& catalogs,
                               std::string_view connection, const std::stop_token& stop) {
  const Reporter once{.warn = [this](std::string_view message) { warn_once(message); }};
  const auto deadline = std::chrono::steady_clock::now() + value_reading_time;
  bool changed = false;
  for (const auto& [database, catalog] : catalogs) {
    const std::string& name = database->settings().name;
    const bool is_asked = connection.empty() || connection == name;
    // A store that is not asked about must still drop the values of a column that is now hidden.
    if (!catalog || (!is_asked && !value_stores_.contains(name))) continue;
    const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(
        deadline - std::chrono::steady_clock::now());
    ValueStore& store = value_stores_.try_emplace(name, *database, private_folder_).first->second;
    if (store.refresh(catalog, is_asked ? left : left.zero(), once, stop)) changed = true;
  }
  return changed;
}

Status Retriever::open_embedder_once(const std::stop_token& stop) {
  if (embedder_tried_) return Done{};
  auto opened = open_embedder(embedder_settings_, reporter_, stop);
  embedder_tried_ = !stop.stop_requested();
  if (!opened) return opened.error();
  if (!*opened) return Done{};
  const auto cache = open_vector_cache(private_folder_, **opened, reporter_, stop);
  embedder_tried_ = !stop.stop_requested();
  if (!cache) return cache.error();
  vector_cache_ = *cache;
  embedder_ = *std::move(opened);
  return Done{};
}

Status Retriever::embed_entries(const std::stop_token& stop) {
  if (Status opened = open_embedder_once(stop); !opened || !embedder_) return opened;
  for (HybridIndex* index : index_.indexes()) {
    if (Status embedded = index->embed({*embedder_, vector_cache_, reporter_, stop}); !embedded) {
      return embedded;
    }
  }
  return Done{};
}

void Retriever::warn_of_embedder(const Error& error) {
  if (error.code == Code::cancelled) return;
  warn_once(fmt::format("searching by keywords only: {}", error.message));
}

void Retriever::warn_once(std::string_view message) {
  const std::lock_guard lock(warnings_mutex_);
  if (warnings_.emplace(message).second) reporter_.warn(message);
}

}  // namespace sqlore

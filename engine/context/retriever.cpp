#include "context/retriever.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "search/vector_cache.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

using Files = std::vector<std::shared_ptr<const KnowledgeFile>>;

constexpr float verified_bonus = 0.05F;

Files only_in(const Files& files, const Files& others) {
  std::unordered_set<const KnowledgeFile*> shared;
  for (const auto& other : others) shared.insert(other.get());
  Files rest;
  std::ranges::copy_if(files, std::back_inserter(rest),
                       [&](const auto& file) { return !shared.contains(file.get()); });
  return rest;
}

bool has_table_notes(const Files& files) {
  return std::ranges::any_of(files, [](const auto& file) { return !file->tables.empty(); });
}

std::vector<const TableNote*> table_notes(const Snapshot& snapshot) {
  std::vector<const TableNote*> notes;
  for (const auto& file : snapshot.files) {
    for (const TableNote& note : file->tables) notes.push_back(&note);
  }
  return notes;
}

// A learned query yields to a verified one for the same question, which may be its correction.
void prefer_verified(std::vector<Found<Query>>& queries) {
  std::unordered_set<std::string> verified;
  for (const Found<Query>& found : queries) {
    if (found.entry->verified) verified.insert(question_key(found.entry->question));
  }
  std::erase_if(queries, [&](const Found<Query>& found) {
    return !found.entry->verified && verified.contains(question_key(found.entry->question));
  });
  std::ranges::stable_sort(queries, std::greater{}, [](const Found<Query>& found) {
    return found.match.score + (found.entry->verified ? verified_bonus : 0);
  });
}

}  // namespace

bool is_related(const Match& match) { return match.meaning >= 0.35F || match.keywords >= 0.2F; }

Retriever::Retriever(Folder& folder, const Connections& connections, EmbedderSettings embedder,
                     std::filesystem::path private_folder, const Reporter& reporter)
    : folder_(folder),
      connections_(connections),
      embedder_settings_(std::move(embedder)),
      private_folder_(std::move(private_folder)),
      reporter_(reporter) {}

Result<Retrieved> Retriever::retrieve(std::string_view question, std::string_view connection,
                                      std::size_t count, const std::stop_token& stop) {
  auto catalogs = live_catalogs(connection);
  if (!catalogs) return catalogs.error();
  {
    const std::unique_lock lock(mutex_);
    follow(snapshot(), *std::move(catalogs));
  }
  Probe probe{.terms = search_terms(question)};
  if (auto embedding = embed(question, stop)) {
    probe.embedding = *std::move(embedding);
  } else if (embedding.error().code == Code::cancelled) {
    return embedding.error();
  } else {
    warn_once(fmt::format("searching by keywords only: {}", embedding.error().message));
  }

  // An entry of a connection that is not configured may be another tool's name for ours.
  const auto in_scope = [&](const auto& entry) {
    return connection.empty() || entry.connection.empty() || entry.connection == connection ||
           connections_.find(entry.connection) == nullptr;
  };
  const std::shared_lock lock(mutex_);
  Retrieved found{
      .schema = schema_,
      .terms = probe.terms,
      .by_meaning = !probe.embedding.empty(),
      .tables = tables_.rank(probe, connection),
      .rules = entries_.rules().all(probe),
      .queries = entries_.queries().search(probe, count, in_scope),
      .learnings = entries_.learnings().search(probe, count, in_scope),
      .passages = entries_.passages().search(probe, count, [](const Passage&) { return true; }),
      .withheld = entries_.withheld()};
  std::ranges::stable_sort(found.rules, std::greater{},
                           [](const Found<Rule>& rule) { return rule.match.score; });
  prefer_verified(found.queries);
  return found;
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

void Retriever::follow(std::shared_ptr<const Snapshot> snapshot,
                       std::vector<LiveCatalog> catalogs) {
  // What may be shown depends on the catalogs, so a change to them makes every file new.
  const bool catalogs_changed = !schema_ || catalogs != catalogs_;
  if (!catalogs_changed && snapshot == snapshot_) return;
  const Files& before = snapshot_->files;
  const Files removed = catalogs_changed ? before : only_in(before, snapshot->files);
  const Files added = catalogs_changed ? snapshot->files : only_in(snapshot->files, before);

  if (catalogs_changed || has_table_notes(removed) || has_table_notes(added)) {
    schema_ = std::make_shared<Schema>(catalogs, table_notes(*snapshot));
    tables_.index(schema_);
  }
  for (const auto& file : removed) entries_.remove(*file);
  for (const auto& file : added) entries_.add(file, schema_->visibility());
  snapshot_ = std::move(snapshot);
  catalogs_ = std::move(catalogs);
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

Result<Embedding> Retriever::embed(std::string_view question, const std::stop_token& stop) {
  {
    const std::unique_lock lock(mutex_);
    if (const Status opened = open_embedder_once(stop); !opened) return opened.error();
    if (!embedder_) return Embedding();
    for (const auto& indexes : {tables_.indexes(), entries_.indexes()}) {
      for (HybridIndex* index : indexes) {
        const Status embedded = index->embed({*embedder_, vector_cache_, reporter_, stop});
        if (!embedded) return embedded.error();
      }
    }
  }
  const std::string text(question);
  auto embeddings = embedder_->embed({&text, 1}, stop);
  if (!embeddings) return embeddings.error();
  return std::move(embeddings->front());
}

void Retriever::warn_once(const std::string& message) {
  const std::lock_guard lock(warnings_mutex_);
  if (warnings_.insert(message).second) reporter_.warn(message);
}

}  // namespace sqlore

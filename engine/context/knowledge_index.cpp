#include "context/knowledge_index.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "context/names.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

template <typename Files>
Files only_in(const Files& files, const Files& others) {
  std::unordered_set<const KnowledgeFile*> shared;
  for (const auto& other : others) shared.insert(other.get());
  Files rest;
  std::ranges::copy_if(files, std::back_inserter(rest),
                       [&](const auto& file) { return !shared.contains(file.get()); });
  return rest;
}

std::vector<const TableNote*> table_notes(
    std::span<const std::shared_ptr<const KnowledgeFile>> files) {
  std::vector<const TableNote*> notes;
  for (const auto& file : files) {
    for (const TableNote& note : file->tables) notes.push_back(&note);
  }
  return notes;
}

}  // namespace

void KnowledgeIndex::follow(std::shared_ptr<const Snapshot> snapshot,
                            std::vector<LiveCatalog> catalogs) {
  const bool catalogs_changed = !schema_ || catalogs != catalogs_;
  if (!catalogs_changed && snapshot == snapshot_) return;
  Files removed = only_in(snapshot_->files, snapshot->files);
  Files added = only_in(snapshot->files, snapshot_->files);

  // What may be shown, and what joins what, depend on the schema: with a new one all is new.
  if (catalogs_changed || !table_notes(removed).empty() || !table_notes(added).empty()) {
    remove(snapshot_->files);
    schema_ = std::make_shared<Schema>(catalogs, table_notes(snapshot->files));
    tables_.index(schema_);
    add(snapshot->files);
  } else {
    remove(removed);
    add(added);
  }
  snapshot_ = std::move(snapshot);
  catalogs_ = std::move(catalogs);
}

void KnowledgeIndex::add(const Files& files) {
  std::vector<std::shared_ptr<const Query>> queries;
  for (const auto& file : files) {
    const auto visible = [&]<typename Entry>(const std::vector<Entry>& entries) {
      std::vector<std::shared_ptr<const Entry>> allowed;
      for (const Entry& entry : entries) {
        if (schema_->visibility().allows(entry)) allowed.emplace_back(file, &entry);
      }
      withheld_ += entries.size() - allowed.size();
      return allowed;
    };
    for (const auto& rule : visible(file->rules)) rules_.add(rule);
    std::ranges::move(visible(file->queries), std::back_inserter(queries));
    for (const auto& learning : visible(file->learnings)) {
      for (const std::string& table : learning->tables) {
        learnings_by_table_[bare_name(table)].push_back(learning.get());
      }
      // Messages and names would blur the embedding, so they are found by keyword only.
      const std::string gist = one_line(
          fmt::format("{} {} {}", learning->question, learning->title, learning->description));
      learnings_.add(learning, gist,
                     search_terms(fmt::format("{} {} {}", gist, learning->error,
                                              join(learning->tables, " "))));
    }
    for (const auto& passage : visible(file->passages)) {
      const std::string gist = fmt::format("{}\n{}", passage->title, passage->text);
      passages_.add(passage, gist, search_terms(gist));
    }
  }
  queries_.add(queries);
  for (const auto& query : queries) tables_.count_joins(*query, 1);
}

void KnowledgeIndex::remove(const Files& files) {
  const auto take_out = [&](auto& index, const auto& entry) {
    const bool was_there = index.remove(entry);
    if (!was_there) --withheld_;
    return was_there;
  };
  for (const auto& file : files) {
    for (const Rule& rule : file->rules) take_out(rules_, rule);
    for (const Learning& learning : file->learnings) {
      take_out(learnings_, learning);
      for (const std::string& table : learning.tables) {
        std::erase(learnings_by_table_[bare_name(table)], &learning);
      }
    }
    for (const Passage& passage : file->passages) take_out(passages_, passage);
    for (const Query& query : file->queries) {
      if (take_out(queries_, query)) tables_.count_joins(query, -1);
    }
  }
}

std::vector<const Learning*> KnowledgeIndex::learnings_about(std::string_view table) const {
  const auto found = learnings_by_table_.find(fold_case(table));
  return found == learnings_by_table_.end() ? std::vector<const Learning*>() : found->second;
}

std::vector<HybridIndex*> KnowledgeIndex::indexes() {
  std::vector<HybridIndex*> all = tables_.indexes();
  all.insert(all.end(),
             {&rules_.index(), &queries_.index(), &learnings_.index(), &passages_.index()});
  return all;
}

}  // namespace sqlore

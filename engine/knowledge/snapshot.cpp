#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "knowledge/folder.hpp"

namespace sqlore {
namespace {

constexpr auto hash_in = [](const auto& pair) { return pair.first; };
constexpr auto question_of = [](const auto& entry) { return question_key(entry.question); };

template <typename Entry, typename KeyOf>
std::vector<const Entry*> look_up(const std::vector<std::pair<std::uint64_t, const Entry*>>& index,
                                  const std::string& key, KeyOf key_of) {
  std::vector<const Entry*> found;
  for (const auto& [hash, entry] : std::ranges::equal_range(index, hash_of(key), {}, hash_in)) {
    if (key_of(*entry) == key) found.push_back(entry);
  }
  return found;
}

class Twins {
 public:
  explicit Twins(std::vector<Problem>& problems) : problems_(problems) {}

  // Reports the entry if another had this identity. Returns whether it did.
  bool check(const Source& source, std::string_view what, std::string_view name,
             std::string_view connection, std::string_view identity) {
    const auto [first, is_new] =
        first_.emplace(fmt::format("{}\n{}\n{}", what, connection, identity), &source);
    if (is_new) return false;
    problems_.push_back(
        {source.file, source.line,
         fmt::format("the {} \"{}\" is also at {}:{}. Both are kept; remove or rename one.", what,
                     shorten(one_line(name), 100), first->second->file, first->second->line)});
    return true;
  }

 private:
  std::vector<Problem>& problems_;
  std::unordered_map<std::string, const Source*> first_;
};

}  // namespace

Snapshot::Snapshot(std::vector<std::shared_ptr<const KnowledgeFile>> ordered_files)
    : files(std::move(ordered_files)) {
  for (const auto& file : files) {
    for (const Query& query : file->queries) {
      queries_by_question_.emplace_back(query.question_hash, &query);
    }
    for (const Learning& learning : file->learnings) {
      learnings_by_question_.emplace_back(learning.question_hash, &learning);
      learnings_by_key_.emplace_back(learning.key_hash, &learning);
    }
  }
  std::ranges::stable_sort(queries_by_question_, {}, hash_in);
  std::ranges::stable_sort(learnings_by_question_, {}, hash_in);
  std::ranges::stable_sort(learnings_by_key_, {}, hash_in);
}

Counts Snapshot::counts() const {
  Counts counts;
  for (const auto& file : files) {
    counts.tables += file->tables.size();
    for (const TableNote& note : file->tables) counts.columns += note.columns.size();
    counts.rules += file->rules.size();
    for (const Query& query : file->queries) ++(query.verified ? counts.queries : counts.learned);
    counts.learnings += file->learnings.size();
    counts.documents += file->passages.empty() ? 0 : 1;
  }
  return counts;
}

std::vector<Problem> Snapshot::problems() const {
  std::vector<Problem> problems;
  Twins twins(problems);
  for (const auto& file : files) {
    problems.insert(problems.end(), file->problems.begin(), file->problems.end());
    for (const TableNote& note : file->tables) {
      twins.check(note.source, "table", note.table, note.connection, lower_ascii(note.table));
    }
    for (const Rule& rule : file->rules) {
      if (rule.named) twins.check(rule.source, name_of(rule.kind), rule.name, "", rule.name);
    }
    for (const Query& query : file->queries) {
      if (!query.verified) continue;
      const std::string question = std::to_string(query.question_hash);
      if (!twins.check(query.source, "question", query.question, query.connection, question)) {
        twins.check(query.source, "query name", query.name, query.connection, query.name);
      }
    }
  }
  return problems;
}

std::vector<const Query*> Snapshot::queries_for(std::string_view question) const {
  return look_up(queries_by_question_, question_key(question), question_of);
}

std::vector<const Learning*> Snapshot::learnings_for(std::string_view question) const {
  return look_up(learnings_by_question_, question_key(question), question_of);
}

std::vector<const Learning*> Snapshot::learnings_like(const Learning& learning) const {
  return look_up(learnings_by_key_, learning_key(learning), learning_key);
}

}  // namespace sqlore

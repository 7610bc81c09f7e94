#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

struct Counts {
  std::size_t tables = 0;
  std::size_t columns = 0;
  std::size_t rules = 0;    // metrics, rules and gotchas
  std::size_t queries = 0;  // verified
  std::size_t learned = 0;
  std::size_t learnings = 0;
  std::size_t documents = 0;  // files, not passages
};

// The folder at one moment. It never changes.
struct Snapshot {
  Snapshot() = default;
  explicit Snapshot(std::vector<std::shared_ptr<const KnowledgeFile>> ordered_files);

  // Ordered by path. A file that did not change is the same object in the next snapshot.
  std::vector<std::shared_ptr<const KnowledgeFile>> files;

  [[nodiscard]] Counts counts() const;

  // Those of each file, and curated entries that share an identity.
  [[nodiscard]] std::vector<Problem> problems() const;

  // The queries, verified or learned, whose question_key is that of `question`.
  [[nodiscard]] std::vector<const Query*> queries_for(std::string_view question) const;

  // The learnings that came of that question, and those with the same learning_key.
  [[nodiscard]] std::vector<const Learning*> learnings_for(std::string_view question) const;
  [[nodiscard]] std::vector<const Learning*> learnings_like(const Learning& learning) const;

 private:
  template <typename Entry>
  using ByHash = std::vector<std::pair<std::uint64_t, const Entry*>>;  // sorted by hash
  ByHash<Query> queries_by_question_;
  ByHash<Learning> learnings_by_question_;
  ByHash<Learning> learnings_by_key_;
};

struct Saved {
  std::string id;
  std::string kind;                   // "query" or "learning"
  std::string file;                   // relative to the folder
  bool is_new = true;                 // false: the folder had it already, and nothing was written
  std::vector<std::string> replaced;  // the files that held what it took the place of
};

// A knowledge folder on disk, which need not exist yet. Safe from any thread, and beside other
// processes. A save does not walk the folder: it knows the last snapshot, what was saved since, and
// the files under the names that it would give.
class Folder {
 public:
  explicit Folder(std::filesystem::path root);
  ~Folder();

  [[nodiscard]] const std::filesystem::path& root() const;

  // Reads the files that changed since the last call. The same pointer if none did.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

  // Writes to learned/, unless a query for that connection and question is already stored.
  Result<Saved> save_learned(const Query& query);

  // Writes to learnings/, unless the same learning is already stored.
  Result<Saved> save_learning(const Learning& learning);

  // Writes to queries/ and removes every other query for that question that names the same
  // connection or none, from whatever file holds it. `alias` is another name for its connection.
  // Also removes the fixes that turns saved for that question, unless they lead to this SQL.
  Result<Saved> save_verified(const Query& query, std::string_view alias = {});

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sqlore

#include "knowledge/folder.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "knowledge/folder_lock.hpp"
#include "knowledge/formats.hpp"
#include "knowledge/scanner.hpp"
#include "knowledge/storage.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_entry_bytes = 1U << 20U;

bool applies_to(std::string_view stored, std::string_view connection) {
  return stored.empty() || stored == connection;
}

Saved stored_as(const Query& query) { return {query.source.id, "query", query.source.file, false}; }
Saved stored_as(const Learning& learning) {
  return {learning.source.id, "learning", learning.source.file, false};
}

Result<KnowledgeFile> read_back(std::string path, std::string_view content) {
  if (content.size() <= max_entry_bytes) return parse_file(std::move(path), content);
  return Error{Code::too_large, "the entry is not saved, as it is larger than 1 MiB"};
}

// These give the entry as the loader will: trimmed, valid UTF-8, with its defaults. So it has one
// identity before and after it is saved.
Result<Query> as_loaded(const Query& query) {
  if (trim(query.question).empty() || trim(query.sql).empty()) {
    return Error{Code::invalid_argument, "a query needs a question and SQL to be saved"};
  }
  Result<KnowledgeFile> file = read_back("learned/new.json", to_file(query));
  if (!file) return file.error();
  Query loaded = std::move(file->queries.front());
  if (loaded.name == loaded.question) loaded.name.clear();
  return loaded;
}

Result<Learning> as_loaded(const Learning& learning) {
  if (trim(learning.description).empty()) {
    return Error{Code::invalid_argument, "a learning needs a description to be saved"};
  }
  Result<KnowledgeFile> file = read_back("learnings/new.json", to_file(learning));
  if (!file) return file.error();
  return std::move(file->learnings.front());
}

// The files that have the name made for an entry, and the first name that is free.
struct Names {
  std::vector<KnowledgeFile> taken;
  std::string free;
};

Names names_for(const fs::path& root, std::string_view subfolder, std::string_view label,
                std::string_view connection, std::string_view identity) {
  Names names;
  for (int attempt = 1;; ++attempt) {
    names.free = path_for(subfolder, label, connection, identity, attempt);
    if (!is_taken(root, names.free)) return names;
    names.taken.push_back(load_file(root, names.free));
  }
}

// What a verified query replaces.
Unwanted rivals_of(const Query& verified, std::string_view alias) {
  const auto is_about_it = [&verified, alias,
                            key = question_key(verified.question)](const auto& entry) {
    return (applies_to(entry.connection, verified.connection) || entry.connection == alias) &&
           question_key(entry.question) == key;
  };
  const std::string sql = canonical_form(verified.sql, generic_dialect());
  return {.query = is_about_it, .learning = [is_about_it, sql](const Learning& learning) {
            return learning.origin == "turn" && learning.is_fix() && is_about_it(learning) &&
                   canonical_form(learning.sql, generic_dialect()) != sql;
          }};
}

}  // namespace

struct Folder::Impl {
  fs::path root;
  std::mutex mutex;  // guards what follows; never held while writing
  Scanner scanner;
  std::shared_ptr<const Snapshot> last;
  std::multimap<std::uint64_t, std::string> unseen_fixes;  // by question; saved since `last`

  std::shared_ptr<const Snapshot> last_snapshot() {
    const std::scoped_lock lock(mutex);
    if (!last) last = scanner.scan(root);
    return last;
  }

  // The files that hold a query for this question under a name that the engine gave.
  [[nodiscard]] std::vector<KnowledgeFile> files_named_for(const Query& query) const {
    const std::string key = question_key(query.question);
    std::vector<KnowledgeFile> files;
    for (const std::string_view subfolder : {"queries", "learned"}) {
      for (const std::string& connection : std::set<std::string>{query.connection, ""}) {
        std::ranges::move(names_for(root, subfolder, key, connection, key).taken,
                          std::back_inserter(files));
      }
    }
    return files;
  }

  // The first entry of these files, else of the snapshot's, that `is_same`. What the snapshot says
  // of one of `files`, or of a file that is gone, is out of date.
  template <typename Entry, typename IsSame>
  std::optional<Saved> find(const std::vector<KnowledgeFile>& files,
                            std::vector<Entry> KnowledgeFile::* entries,
                            const std::vector<const Entry*>& remembered, IsSame is_same) const {
    for (const KnowledgeFile& file : files) {
      const auto found = std::ranges::find_if(file.*entries, is_same);
      if (found != (file.*entries).end()) return stored_as(*found);
    }
    for (const Entry* entry : remembered) {
      const std::string& path = entry->source.file;
      if (is_same(*entry) && is_taken(root, path) &&
          std::ranges::count(files, path, &KnowledgeFile::path) == 0) {
        return stored_as(*entry);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Result<Saved> write(const std::string& path, const std::string& content) const {
    const FileText before = is_taken(root, path) ? read_text(root, path) : FileText();
    const KnowledgeFile file = parse_file(path, content);
    Saved saved = file.queries.empty() ? stored_as(file.learnings[0]) : stored_as(file.queries[0]);
    saved.is_new = before.text != content;
    if (!saved.is_new) return saved;
    if (const Status written = write_file(root / path, content); !written) return written.error();
    return saved;
  }

  std::set<std::string> files_with_rivals(const Query& query, const Unwanted& rivals) {
    std::set<std::string> paths;
    for (const KnowledgeFile& file : files_named_for(query)) {
      if (std::ranges::any_of(file.queries, rivals.query)) paths.insert(file.path);
    }
    const std::scoped_lock lock(mutex);
    if (!last) last = scanner.scan(root);
    for (const Query* stored : last->queries_for(query.question)) {
      if (rivals.query(*stored)) paths.insert(stored->source.file);
    }
    for (const Learning* stored : last->learnings_for(query.question)) {
      if (rivals.learning(*stored)) paths.insert(stored->source.file);
    }
    for (auto [fix, end] = unseen_fixes.equal_range(query.question_hash); fix != end; ++fix) {
      paths.insert(fix->second);
    }
    return paths;
  }
};

Folder::Folder(fs::path root) : impl_(std::make_unique<Impl>()) { impl_->root = std::move(root); }
Folder::~Folder() = default;

const fs::path& Folder::root() const { return impl_->root; }

std::shared_ptr<const Snapshot> Folder::snapshot() {
  const std::scoped_lock lock(impl_->mutex);
  impl_->unseen_fixes.clear();
  return impl_->last = impl_->scanner.scan(root());
}

Result<Saved> Folder::save_learned(const Query& query) {
  const Result<Query> entry = as_loaded(query);
  if (!entry) return entry.error();
  const std::string key = question_key(entry->question);
  const auto is_same = [&](const Query& stored) {
    return applies_to(stored.connection, entry->connection) && !stored.sql.empty() &&
           question_key(stored.question) == key;
  };
  const FolderLock lock(root());
  const auto snapshot = impl_->last_snapshot();
  if (auto stored = impl_->find(impl_->files_named_for(*entry), &KnowledgeFile::queries,
                                snapshot->queries_for(entry->question), is_same)) {
    return *std::move(stored);
  }
  return impl_->write(names_for(root(), "learned", key, entry->connection, key).free,
                      to_file(*entry));
}

Result<Saved> Folder::save_learning(const Learning& learning) {
  const Result<Learning> entry = as_loaded(learning);
  if (!entry) return entry.error();
  const std::string key = learning_key(*entry);
  const auto is_same = [&](const Learning& stored) {
    return applies_to(stored.connection, entry->connection) && learning_key(stored) == key;
  };
  // The name must follow from the identity alone, and a fix's title is no part of that.
  const std::string label = entry->is_fix()
                                ? "fix " + join(tables_read(entry->sql, generic_dialect()), " ")
                                : one_line(entry->title);
  const FolderLock lock(root());
  const auto snapshot = impl_->last_snapshot();
  const Names names = names_for(root(), "learnings", label, entry->connection, key);
  if (auto stored = impl_->find(names.taken, &KnowledgeFile::learnings,
                                snapshot->learnings_like(*entry), is_same)) {
    return *std::move(stored);
  }
  Result<Saved> saved = impl_->write(names.free, to_file(*entry));
  if (saved && entry->is_fix()) {
    const std::scoped_lock state(impl_->mutex);
    impl_->unseen_fixes.emplace(entry->question_hash, names.free);
  }
  return saved;
}

Result<Saved> Folder::save_verified(const Query& query, std::string_view alias) {
  const Result<Query> entry = as_loaded(query);
  if (!entry) return entry.error();
  const std::string key = question_key(entry->question);
  const Unwanted rivals = rivals_of(*entry, alias);
  const FolderLock lock(root());
  std::set<std::string> with_rivals = impl_->files_with_rivals(*entry, rivals);

  const Names names = names_for(root(), "queries", key, entry->connection, key);
  const auto replaceable = std::ranges::find_if(names.taken, [&](const KnowledgeFile& file) {
    return file.queries.size() == 1 && file.problems.empty() && rivals.query(file.queries[0]);
  });
  Result<Saved> saved = impl_->write(
      replaceable == names.taken.end() ? names.free : replaceable->path, to_file(*entry));
  if (!saved) return saved;

  saved->replaced = {with_rivals.begin(), with_rivals.end()};
  with_rivals.erase(saved->file);
  for (const std::string& path : with_rivals) {
    if (const Status removed = remove_entries(root(), path, rivals); !removed) {
      return Error{Code::file,
                   fmt::format("saved {}, but {} still holds what it replaces: {}. Remove that "
                               "entry by hand.",
                               saved->file, path, removed.error().message)};
    }
  }
  return saved;
}

}  // namespace sqlore

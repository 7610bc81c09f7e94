#include "knowledge/scanner.hpp"

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "base/hash.hpp"
#include "knowledge/file.hpp"

namespace sqlore {

Scanner::Loaded Scanner::load(const std::filesystem::path& root, const Listed& listed,
                              const Loaded& before, std::int64_t now_ns) {
  const FileText read = listed.problem.empty()
                            ? read_text(root, listed.path)
                            : FileText{.problem = Problem{listed.path, 0, listed.problem}};
  // A failure to open may pass by itself, so it is tried again; it is the problem with no line.
  const bool may_pass = read.problem && read.problem->line == 0;
  Loaded loaded{before.file, read.problem ? ~hash_of(read.problem->describe()) : hash_of(read.text),
                listed.stamp.is_settled(now_ns) && !may_pass};
  if (!before.file || before.content_hash != loaded.content_hash) {
    loaded.file = std::make_shared<const KnowledgeFile>(
        read.problem ? KnowledgeFile{.path = listed.path, .problems = {*read.problem}}
                     : parse_file(listed.path, read.text));
  }
  return loaded;
}

std::shared_ptr<const Snapshot> Scanner::scan(const std::filesystem::path& root) {
  const std::int64_t now_ns =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  std::vector<Listed> listing = list_files(root);
  if (listing == listing_ && std::ranges::all_of(loaded_, &Loaded::settled)) return snapshot_;

  std::unordered_map<std::string_view, std::size_t> positions(listing_.size());
  for (std::size_t i = 0; i < listing_.size(); ++i) positions.emplace(listing_[i].path, i);
  std::vector<Loaded> loaded;
  loaded.reserve(listing.size());
  bool changed = listing.size() != listing_.size();
  for (const Listed& listed : listing) {
    const auto known = positions.find(listed.path);
    const Loaded before = known == positions.end() ? Loaded() : loaded_[known->second];
    const bool is_same = before.settled && listing_[known->second] == listed;
    loaded.push_back(is_same ? before : load(root, listed, before, now_ns));
    changed = changed || loaded.back().file != before.file;
  }
  listing_ = std::move(listing);
  loaded_ = std::move(loaded);
  if (!changed) return snapshot_;

  std::vector<std::shared_ptr<const KnowledgeFile>> files;
  files.reserve(loaded_.size());
  for (const Loaded& each : loaded_) files.push_back(each.file);
  std::ranges::sort(files, {}, &KnowledgeFile::path);
  // A file that is replaced during the walk can be listed twice.
  files.erase(std::ranges::unique(files, {}, &KnowledgeFile::path).begin(), files.end());
  return snapshot_ = std::make_shared<const Snapshot>(std::move(files));
}

}  // namespace sqlore

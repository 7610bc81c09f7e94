#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "knowledge/folder.hpp"
#include "knowledge/listing.hpp"

namespace sqlore {

// Makes the snapshots of a folder, and parses only what changed. For one thread at a time.
class Scanner {
 public:
  [[nodiscard]] std::shared_ptr<const Snapshot> scan(const std::filesystem::path& root);

 private:
  struct Loaded {
    std::shared_ptr<const KnowledgeFile> file;
    std::uint64_t content_hash = 0;
    bool settled = false;  // its stamp can be trusted to show the next edit
  };

  static Loaded load(const std::filesystem::path& root, const Listed& listed, const Loaded& before,
                     std::int64_t now_ns);

  std::vector<Listed> listing_;
  std::vector<Loaded> loaded_;  // for each of listing_
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<const Snapshot>();
};

}  // namespace sqlore

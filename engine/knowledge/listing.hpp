#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sqlore {

// What the file system says of a file. It differs after any edit that is not in the same clock
// tick as the one before.
struct Stamp {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  // which, unlike `modified_ns`, no program can set

  // Whether every edit after `now_ns` will give another stamp.
  [[nodiscard]] bool is_settled(std::int64_t now_ns) const;

  bool operator==(const Stamp&) const = default;
};

struct Listed {
  std::string path;  // relative to the folder
  Stamp stamp;
  std::string problem;  // why it must not be read, if so

  bool operator==(const Listed&) const = default;
};

// The files in the six subfolders, without dot files, editors' backups and pictures. The order is
// the file system's. Links are followed, but never to a folder that was met before or that holds
// `root`.
[[nodiscard]] std::vector<Listed> list_files(const std::filesystem::path& root);

}  // namespace sqlore

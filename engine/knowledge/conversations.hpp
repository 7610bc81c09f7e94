#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace sqlore {

// What is kept of a turn. Its rows are not.
struct StoredTurn {
  std::string id;
  std::string conversation;
  std::string question;
  std::string status;
  std::string source;
  std::string answer;
  std::string connection;
  std::string sql;
  std::string rules;  // a hash of the access rules that it was answered under
};

// Conversations, in state.sqlite of the private folder. Both are made by the first write. Safe
// from any thread, and beside other processes.
class Conversations {
 public:
  explicit Conversations(std::filesystem::path private_folder);
  ~Conversations();

  Status add(const StoredTurn& turn);

  // The last `count` turns, oldest first. Empty for an unknown conversation.
  [[nodiscard]] Result<std::vector<StoredTurn>> history(std::string_view conversation,
                                                        std::size_t count);

  // The conversation of the newest turn. Empty if there is none.
  [[nodiscard]] Result<std::string> latest();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sqlore

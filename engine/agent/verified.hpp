#pragma once

#include <string>
#include <string_view>

#include "database/connections.hpp"
#include "knowledge/folder.hpp"

namespace sqlore {

struct VerifiedMatch {
  const Query* query = nullptr;  // owned by the snapshot; null if none may answer
  std::string connection;
  std::string declined;  // why a query with this very question may not; empty if there is none
};

// The verified query whose question is `question`, if it can answer with no model: it has no
// parameters and no frozen date, exactly one connection can run it, and no other disagrees.
// `only_connection` is empty for any.
[[nodiscard]] VerifiedMatch find_verified(std::string_view question, const Snapshot& snapshot,
                                          const Connections& connections,
                                          std::string_view only_connection);

}  // namespace sqlore

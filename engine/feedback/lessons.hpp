#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/reporter.hpp"
#include "base/result.hpp"
#include "context/visibility.hpp"
#include "knowledge/entries.hpp"
#include "knowledge/folder.hpp"

namespace sqlore {

// One query that a turn tried.
struct Attempt {
  std::string connection;
  std::string sql;  // as authored, with its quoting repaired if it passed the guard
  std::vector<std::string> tables;
  bool passed_dry_run = false;  // an error after that may quote stored values
  std::optional<Error> error;
};

// What a turn teaches.
struct Lessons {
  std::vector<Query> queries;
  std::vector<Learning> learnings;
};

[[nodiscard]] Query query_from(std::string_view question, const Attempt& answering);

// A fix for each mistake that a later query mended. Refusals and timeouts teach nothing.
[[nodiscard]] std::vector<Learning> fixes_from(std::string_view question,
                                               std::span<const Attempt> attempts);

// Saves the lessons that are new and touch nothing restricted, and lists them. A failure is a
// warning, since it must not cost the user the answer.
std::vector<Saved> save_lessons(const Lessons& lessons, const Visibility& visibility,
                                Folder& folder, const Reporter& reporter);

}  // namespace sqlore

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

// Adds to what the model `proposed`: the query that answered, which may be null, and a fix for each
// mistake that a later query mended. Timeouts and refusals teach nothing, and nor does the query
// that a model settled for after it was refused the data.
[[nodiscard]] Lessons lessons_from(std::string_view question, const Attempt* answering,
                                   std::span<const Attempt> attempts, Lessons proposed);

// Saves the lessons that are new and touch nothing restricted, and lists them. A failure is a
// warning, since it must not cost the user the answer.
std::vector<Saved> save_lessons(const Lessons& lessons, const Visibility& visibility,
                                Folder& folder, const Reporter& reporter);

}  // namespace sqlore

#include "feedback/lessons.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "database/rows.hpp"
#include "knowledge/category.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t title_bytes = 100;

std::vector<std::string> names_only_in(const Attempt& attempt, const Attempt& other) {
  std::vector<std::string> names = names_used(attempt.sql, generic_dialect());
  const std::vector<std::string> others = names_used(other.sql, generic_dialect());
  std::erase_if(names,
                [&](const std::string& name) { return std::ranges::count(others, name) > 0; });
  return names;
}

// The later success most like `failed`: the next one may only be a look at the data.
const Attempt* mending(const Attempt& failed, std::span<const Attempt> later) {
  const Attempt* best = nullptr;
  std::size_t fewest = 0;
  for (const Attempt& attempt : later) {
    if (attempt.error || attempt.connection != failed.connection) continue;
    if (attempt.tables.empty() && !tables_read(failed.sql, generic_dialect()).empty()) continue;
    const std::size_t differences =
        names_only_in(failed, attempt).size() + names_only_in(attempt, failed).size();
    if (best == nullptr || differences <= fewest) {
      best = &attempt;
      fewest = differences;
    }
  }
  return best;
}

std::string advice(const Attempt& failed, const Attempt& working) {
  const std::vector<std::string> dropped = names_only_in(failed, working);
  const std::vector<std::string> added = names_only_in(working, failed);
  if (dropped.size() == 1 && added.size() == 1) {
    return fmt::format("Use {} instead of {}.", added.front(), dropped.front());
  }
  return "The query was rewritten, and then ran.";
}

std::vector<Learning> fixes_from(std::string_view question, std::span<const Attempt> attempts) {
  std::vector<Learning> fixes;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& failed = attempts[i];
    if (!failed.error || !is_query_mistake(failed.error->code)) continue;
    const Attempt* working = mending(failed, attempts.subspan(i + 1));
    if (working == nullptr) continue;
    const std::string error =
        failed.passed_dry_run ? without_values(failed.error->message) : failed.error->message;
    fixes.push_back({.connection = failed.connection,
                     .title = shorten(one_line(error.substr(0, error.find(". "))), title_bytes),
                     .description = advice(failed, *working),
                     .category = std::string(category_of(failed.error->message)),
                     .question = std::string(question),
                     .failed_sql = failed.sql,
                     .error = error,
                     .sql = working->sql,
                     .tables = working->tables,
                     .origin = "turn"});
  }
  return fixes;
}

}  // namespace

Query query_from(std::string_view question, const Attempt& answering) {
  return {.connection = answering.connection,
          .question = std::string(question),
          .sql = answering.sql,
          .tables = answering.tables,
          .origin = "turn"};
}

Lessons lessons_from(std::string_view question, const Attempt* answering,
                     std::span<const Attempt> attempts, Lessons proposed) {
  const bool was_denied = std::ranges::any_of(attempts, [](const Attempt& attempt) {
    return attempt.error && (attempt.error->code == Code::table_denied ||
                             attempt.error->code == Code::column_hidden);
  });
  if (was_denied) return {.learnings = fixes_from(question, attempts)};

  if (answering != nullptr) {
    // The model's own entry has the better name and notes, unless it was only a draft.
    std::erase_if(proposed.queries, [&](const Query& query) {
      return question_key(query.question) == question_key(question) && query.sql != answering->sql;
    });
    proposed.queries.push_back(query_from(question, *answering));
  }
  std::ranges::move(fixes_from(question, attempts), std::back_inserter(proposed.learnings));
  return proposed;
}

std::vector<Saved> save_lessons(const Lessons& lessons, const Visibility& visibility,
                                Folder& folder, const Reporter& reporter) {
  std::vector<Saved> saved;
  const auto record = [&](const Result<Saved>& result) {
    if (!result) reporter.warn(fmt::format("cannot learn: {}", result.error().message));
    if (result && result->is_new) saved.push_back(*result);
  };
  for (const Query& query : lessons.queries) {
    if (visibility.allows(query)) {
      record(folder.save_learned(query));
    } else {
      reporter.warn(
          "this question is not learned, as it has the name of a denied table or a hidden column");
    }
  }
  for (const Learning& learning : lessons.learnings) {
    if (visibility.allows(learning)) record(folder.save_learning(learning));
  }
  return saved;
}

}  // namespace sqlore

#include "agent/workbench.hpp"

#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

std::string row_count(const Rows& rows) {
  if (rows.truncated) return fmt::format("More than {} rows", rows.rows.size());
  if (rows.rows.empty()) return "No rows";
  return fmt::format("{} row{}", rows.rows.size(), rows.rows.size() == 1 ? "" : "s");
}

}  // namespace

Workbench::Workbench(const Connections& connections, std::string only_connection,
                     const ViewLimits& view, Answer& answer, const OnEvent& on_event,
                     std::stop_token stop)
    : connections_(connections),
      only_connection_(std::move(only_connection)),
      view_(view),
      answer_(answer),
      on_event_(on_event),
      stop_(std::move(stop)) {}

Result<Database*> Workbench::database_for(std::string_view connection, std::string_view sql) const {
  // With one to choose from, whatever a model calls it is that one.
  if (connections_.all().size() == 1) return connections_.one({});
  if (only_connection_.empty()) return connections_.for_query(connection, sql);
  if (connection != only_connection_ && connections_.find(connection) != nullptr) {
    return Error{Code::usage, fmt::format("only the connection {} may be used", only_connection_)};
  }
  return connections_.one(only_connection_);
}

Error Workbench::error_of(const Attempt& failed) const {
  return failed.passed_dry_run ? view_of(*failed.error, view_) : *failed.error;
}

Success Workbench::execute(std::string_view connection, std::string_view sql) {
  Success result{.attempt = {std::string(connection), std::string(trim(sql))}};
  Attempt& attempt = result.attempt;
  const auto failed = [&](const Error& error) {
    attempt.error = error;
    return std::move(result);
  };
  const Result<Database*> database = database_for(connection, sql);
  if (!database) return failed(database.error());
  attempt.connection = (*database)->settings().name;

  Milliseconds& spent = answer_.timings.database;
  const Result<CheckedQuery> query =
      timed(spent, [&] { return (*database)->check(sql, {}, stop_); });
  if (!query) return failed(query.error());
  attempt.sql = query->authored();
  attempt.tables = query->tables();
  attempt.passed_dry_run = true;
  result.repairs = query->repairs();

  Result<Rows> rows = timed(spent, [&] { return (*database)->run(*query, stop_); });
  if (!rows) return failed(rows.error());
  result.rows = *std::move(rows);
  return result;
}

Result<const Success*> Workbench::run(std::string_view connection, std::string_view sql) {
  on_event_({Event::Kind::query, sql});
  Success result = execute(connection, sql);
  answer_.attempts.push_back(result.attempt);
  if (const std::optional<Error>& error = result.attempt.error) {
    on_event_({Event::Kind::query_error, error->describe()});
    return error_of(result.attempt);
  }
  on_event_({Event::Kind::query_ran, row_count(result.rows)});
  return &successes_.emplace_back(std::move(result));
}

Result<Success> Workbench::try_out(std::string_view connection, std::string_view sql) {
  if (const Success* known = find(connection, sql)) return *known;
  Success result = execute(connection, sql);
  if (result.attempt.error) return error_of(result.attempt);
  return result;
}

const Success* Workbench::find(std::string_view connection, std::string_view sql) const {
  const std::string wanted = canonical_form(sql, generic_dialect());
  for (const Success& success : std::views::reverse(successes_)) {
    if (!connection.empty() && connection != success.attempt.connection) continue;
    if (canonical_form(success.attempt.sql, generic_dialect()) == wanted) return &success;
  }
  return nullptr;
}

const Success* Workbench::last_success() const {
  return successes_.empty() ? nullptr : &successes_.back();
}

std::vector<std::string> Workbench::connection_names() const {
  if (!only_connection_.empty()) return {only_connection_};
  std::vector<std::string> names;
  for (const Database* database : connections_.all()) names.push_back(database->settings().name);
  return names;
}

void present(const Success& success, Answer& answer) {
  answer.sql = success.attempt.sql;
  answer.connection = success.attempt.connection;
  answer.rows = success.rows;
  answer.notes.insert(answer.notes.end(), success.repairs.begin(), success.repairs.end());
}

std::string summary_of(const Rows& rows) {
  if (rows.rows.size() != 1 || rows.truncated || rows.columns.size() > 3) {
    return row_count(rows) + '.';
  }
  std::vector<std::string> values;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    values.push_back(
        fmt::format("{}: {}", rows.columns[i].name, shorten(to_text(rows.rows[0][i]), 200)));
  }
  return join(values, ", ");
}

}  // namespace sqlore

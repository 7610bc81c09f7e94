#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "agent/answer.hpp"
#include "base/result.hpp"
#include "database/connections.hpp"
#include "feedback/lessons.hpp"
#include "tool/rows_view.hpp"

namespace sqlore {

// A query that ran.
struct Success {
  Attempt attempt;
  Rows rows;
  std::vector<std::string> repairs;
};

// The queries of one turn: runs them, announces them and remembers how each went.
class Workbench {
 public:
  // Attempts and database time are recorded in `answer`. With `only_connection` set, no other
  // can be used. The errors that it returns are as `view` lets a model see them.
  Workbench(const Connections& connections, std::string only_connection, const ViewLimits& view,
            Answer& answer, const OnEvent& on_event, std::stop_token stop);

  // `connection` may be empty where the query's tables tell. The result lives as long as this.
  [[nodiscard]] Result<const Success*> run(std::string_view connection, std::string_view sql);

  // As run, but leaves no trace in the turn, and reuses a result that the turn has.
  [[nodiscard]] Result<Success> try_out(std::string_view connection, std::string_view sql);

  // Null if that query has not run. `connection` is empty for any.
  [[nodiscard]] const Success* find(std::string_view connection, std::string_view sql) const;
  [[nodiscard]] const Success* last_success() const;

  // The connections that this turn may use.
  [[nodiscard]] std::vector<std::string> connection_names() const;
  [[nodiscard]] const std::string& only_connection() const { return only_connection_; }

 private:
  [[nodiscard]] Result<Database*> database_for(std::string_view connection,
                                               std::string_view sql) const;
  [[nodiscard]] Error error_of(const Attempt& failed) const;
  [[nodiscard]] Success execute(std::string_view connection, std::string_view sql);

  const Connections& connections_;
  std::string only_connection_;
  const ViewLimits& view_;
  Answer& answer_;
  const OnEvent& on_event_;
  std::stop_token stop_;
  std::deque<Success> successes_;
};

// Makes `success` the query and the rows of `answer`.
void present(const Success& success, Answer& answer);

// "No rows.", "total: 42" or "5 rows.": all that can be said of a result without a model.
[[nodiscard]] std::string summary_of(const Rows& rows);

}  // namespace sqlore

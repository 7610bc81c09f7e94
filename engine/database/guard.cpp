#include "database/guard.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_projected_bytes = std::size_t{8} << 20U;

Status check_table(const TableReference& table, const Policy& policy, const Dialect& dialect) {
  const auto refuse = [&](std::string_view why) {
    return Error{Code::table_denied,
                 fmt::format("{} {}. Use only the listed tables.", table.written(), why)};
  };
  if (policy.is_system(table.name)) return refuse("is a system table, closed by the access rules");
  const Access* access = policy.find(table);
  if (access == nullptr) {
    if (std::ranges::count(dialect.table_functions, lower_ascii(table.name)) > 0) return Done{};
    return Error{Code::unknown_table, "no such table: " + table.written()};
  }
  if (access->state == Access::State::denied) return refuse("is closed by the access rules");
  if (access->state == Access::State::reads_restricted) {
    return refuse("reads restricted data and is not in trusted_views");
  }
  if (!access->relation.fault.empty()) {
    return Error{Code::query_failed,
                 fmt::format("{} has a broken definition. Use another table.", table.written())};
  }
  return Done{};
}

// Whether the name at `i` is being given to something, as in "count(*) AS n" or "count(*) n".
bool is_alias(const Tokens& tokens, std::size_t i) {
  const Token& before = tokens[i - 1];
  return before.is_any({"as", ")"}) || before.is_literal() ||
         (before.is_name() && !before.is_any({"by", "like", "glob", "regexp", "match"}));
}

// The projection makes a hidden column unknown, which the dry run reports. In a subquery, though,
// the name could fall to an outer table's column and change the answer.
Status check_subqueries(const Tokens& tokens, const Outline& outline, const Policy& policy) {
  std::map<std::size_t, std::set<std::string>> hidden_in;
  std::set<std::pair<std::size_t, const Access*>> sources;
  std::set<std::size_t> table_tokens;
  for (const TableReference& table : outline.tables) {
    table_tokens.insert(table.last);
    const Access* access = policy.find(table);
    const Scope& scope = outline.scopes[table.scope];
    if (access == nullptr || table.after_in || !scope.nested || scope.has_derived_table) continue;
    sources.emplace(table.scope, access);
    hidden_in[table.scope].insert(access->hidden.begin(), access->hidden.end());
  }
  for (const auto& [scope, source] : sources) {
    std::erase_if(hidden_in[scope], [&](const std::string& name) { return source->shows(name); });
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto hidden = hidden_in.find(outline.scope_of[i]);
    if (hidden == hidden_in.end() || !tokens[i].is_name() || table_tokens.contains(i) ||
        tokens[i - 1].is(".") || tokens[i + 1].is_any({".", "("})) {
      continue;
    }
    if (is_alias(tokens, i)) {
      hidden->second.erase(tokens[i].key());
    } else if (hidden->second.contains(tokens[i].key())) {
      return column_is_hidden(tokens[i].value());
    }
  }
  return Done{};
}

class Projector {
 public:
  Projector(const Tokens& tokens, const Outline& outline) : tokens_(tokens), outline_(outline) {
    for (const TableReference& table : outline.tables) {
      if (!table.after_in) ++tables_in_scope_[table.scope];
    }
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i - 1].is(".")) {
        qualified_.emplace(tokens[i - 2].key(), tokens[i].key());
      } else if (tokens[i].is_name() && !is_alias(tokens, i)) {
        unqualified_.emplace(outline.scope_of[i], tokens[i].key());
      }
      if (tokens[i].is("*") && tokens[i - 1].is_any({"select", "distinct", "all", ",", "."})) {
        starred_scopes_.insert(outline.scope_of[i]);
      }
    }
  }

  Status project(const TableReference& table, const Access& access) {
    const Result<std::string> columns = visible_columns(table, access);
    if (!columns) return columns.error();
    const std::string_view written = tokens_.text(table.first, table.last);
    std::string text = fmt::format("(SELECT {} FROM {})", *columns, written);
    if (table.alias.empty() && !table.after_in) {
      text += fmt::format(" AS {}", enclose(table.name, '"'));
    }
    bytes_ += text.size();
    if (bytes_ > max_projected_bytes) {
      return Error{Code::too_large, "The query reads too many tables. Split it up."};
    }
    guarded_.projections.emplace(text, written);
    edits_.push_back({table.first, table.last, std::move(text)});
    labels_.insert(lower_ascii(table.label()));

    // An index hint has no place on a subquery, and could sort by a hidden column.
    const std::size_t hint = table.end;
    if (tokens_[hint].is("not") && tokens_[hint + 1].is("indexed")) {
      edits_.push_back({hint, hint + 1, " "});
    } else if (tokens_[hint].is("indexed") && tokens_[hint + 1].is("by") &&
               tokens_[hint + 2].is_name()) {
      edits_.push_back({hint, hint + 2, " "});
    }
    return Done{};
  }

  Guarded finish() && {
    // A subquery is in no schema, so main.t.column becomes t.column.
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i + 1].is(".") && tokens_[i + 3].is(".") && !tokens_[i - 1].is(".") &&
          tokens_[i].key() == tokens_.dialect().default_schema &&
          labels_.contains(tokens_[i + 2].key())) {
        edits_.push_back({i, i + 1, " "});
      }
    }
    guarded_.sql = edited(tokens_, std::move(edits_));
    return std::move(guarded_);
  }

 private:
  // Whether the query names an implicit column of this table. Unqualified, one needs a lone table.
  [[nodiscard]] bool asks_for(const TableReference& table, const std::string& column) const {
    if (table.after_in) return false;
    return qualified_.contains({lower_ascii(table.label()), column}) ||
           (tables_in_scope_.at(table.scope) == 1 &&
            !outline_.scopes[table.scope].has_derived_table &&
            unqualified_.contains({table.scope, column}));
  }

  [[nodiscard]] Result<std::string> visible_columns(const TableReference& table,
                                                    const Access& access) const {
    std::vector<std::string> columns;
    for (const Column& column : access.relation.table.columns) {
      if (!access.hides(column.name)) columns.push_back(enclose(column.name, '"'));
    }
    for (const std::string& column : access.relation.implicit_columns) {
      if (!asks_for(table, column)) continue;
      if (access.hides(column)) return column_is_hidden(column);
      // In a projection it is an ordinary column, which these two would take up.
      if (starred_scopes_.contains(table.scope) || outline_.scopes[table.scope].has_natural_join) {
        return Error{Code::query_failed,
                     fmt::format("The {} of {} cannot be used beside * or a NATURAL join. Name the "
                                 "columns, and join with ON.",
                                 column, table.written())};
      }
      columns.push_back(fmt::format("{0} AS {0}", column));
    }
    return join(columns, ", ");
  }

  const Tokens& tokens_;
  const Outline& outline_;
  std::map<std::size_t, std::size_t> tables_in_scope_;
  std::set<std::pair<std::string, std::string>> qualified_;    // qualifier and name
  std::set<std::pair<std::size_t, std::string>> unqualified_;  // scope and name
  std::set<std::size_t> starred_scopes_;
  std::set<std::string> labels_;
  std::vector<Edit> edits_;
  std::size_t bytes_ = 0;
  Guarded guarded_;
};

}  // namespace

std::string Guarded::authored_name(std::string name) const {
  // In reverse order, a projection with its alias comes before the same one without.
  for (const auto& [projection, written] : projections | std::views::reverse) {
    std::string restored;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = name.find(projection, copied)) != std::string::npos;) {
      restored.append(name, copied, at - copied).append(written);
      copied = at + projection.size();
    }
    name = restored.append(name, copied);
  }
  return name;
}

Error column_is_hidden(std::string_view column) {
  return {Code::column_hidden,
          fmt::format("{} is hidden by the access rules. Use only the listed columns.", column)};
}

Result<Guarded> guard(const Tokens& tokens, const Outline& outline, const Policy& policy) {
  if (!policy.restricts()) return Guarded{std::string(tokens.sql())};

  // A refusal comes before a mistake, so that the query is never learned from.
  std::optional<Error> mistake;
  for (const TableReference& table : outline.tables) {
    const Status status = check_table(table, policy, tokens.dialect());
    if (!status && is_refusal(status.error().code)) return status.error();
    if (!status && !mistake) mistake = status.error();
  }
  if (mistake) return *mistake;
  if (policy.joins_on_hidden(tokens, outline)) {
    return Error{Code::column_hidden,
                 "A USING or NATURAL join may compare a hidden column. Join with ON, and use only "
                 "the listed columns."};
  }
  if (const Status status = check_subqueries(tokens, outline, policy); !status) {
    return status.error();
  }

  Projector projector(tokens, outline);
  for (const TableReference& table : outline.tables) {
    const Access* access = policy.find(table);
    if (access == nullptr || access->hidden.empty()) continue;
    if (const Status status = projector.project(table, *access); !status) return status.error();
  }
  return std::move(projector).finish();
}

ReadFilter read_filter(const Outline& outline, const Policy& policy) {
  if (!policy.restricts()) return {};
  return [&policy, ctes = outline.ctes](std::string_view table, std::string_view column,
                                        std::string_view through) {
    // A read of no column, as in count(*), may be that of a CTE or of a trusted view.
    if (column.empty()) return true;
    if (policy.trusts_views() && !through.empty() && !ctes.contains(lower_ascii(through))) {
      return true;
    }
    const Access* access = policy.find(table);
    return !policy.is_system(table) &&
           (access == nullptr || (access->is_open() && !access->hides(column)));
  };
}

}  // namespace sqlore

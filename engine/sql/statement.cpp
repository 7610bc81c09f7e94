#include "sql/statement.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

std::size_t first_token(const Tokens& tokens) {
  std::size_t first = 0;
  while (tokens[first].is(";")) ++first;
  return first;
}

std::size_t end_of_tokens(const Tokens& tokens) {
  std::size_t end = tokens.size();
  while (tokens[end - 1].is(";")) --end;
  return end;
}

bool starts_other_statement(const Token& token) {
  return token.is_any(
      {"alter",   "analyze", "attach",   "begin",     "call",    "commit",  "copy",   "create",
       "declare", "delete",  "desc",     "describe",  "detach",  "do",      "drop",   "end",
       "exec",    "execute", "explain",  "grant",     "insert",  "kill",    "load",   "lock",
       "merge",   "prepare", "pragma",   "refresh",   "reindex", "release", "rename", "replace",
       "reset",   "revoke",  "rollback", "savepoint", "set",     "show",    "start",  "truncate",
       "update",  "use",     "vacuum"});
}

// A write inside or after a CTE, SELECT ... INTO, or FOR UPDATE.
bool writes_at(const Tokens& tokens, std::size_t i) {
  const Token& before = tokens[i - 1];
  if (tokens[i].is("into")) return !before.is_any({"as", "."});
  return tokens[i].is_any({"insert", "update", "delete"}) &&
         (before.is_any({")", "for"}) ||
          (before.is("(") && tokens[i - 2].is_any({"as", "materialized"})));
}

bool calls_unsafe_function(const Tokens& tokens, std::size_t i) {
  return tokens[i + 1].is("(") && tokens[i].is_name() &&
         std::ranges::count(tokens.dialect().unsafe_functions, tokens[i].key()) > 0;
}

Error not_a_read(const Token& token) {
  return {Code::not_read_only,
          fmt::format("{} is not allowed: the connection only reads. Write one SELECT query.",
                      token.text)};
}

}  // namespace

Status require_single_read(const Tokens& tokens) {
  const std::size_t first = first_token(tokens);
  const Token& verb = tokens[first];
  if (!verb.exists()) return Error{Code::syntax, "The query is empty. Write one SELECT query."};
  if (starts_other_statement(verb)) return not_a_read(verb);
  if (!verb.is_any({"select", "with", "values", "("})) {
    return Error{Code::syntax, fmt::format("A query starts with SELECT or WITH, not with \"{}\".",
                                           shorten(verb.text, 40))};
  }
  for (std::size_t i = first, end = end_of_tokens(tokens); i < end; ++i) {
    if (tokens[i].is(";")) {
      return Error{Code::multiple_statements,
                   "Only one statement can run at a time. Remove what follows the semicolon."};
    }
    if (writes_at(tokens, i) || calls_unsafe_function(tokens, i)) return not_a_read(tokens[i]);
    // The database may read a stray sigil as a placeholder that swallows quotes.
    if (tokens[i].is_any({"$", "@", ":", "#"}) ||
        (tokens[i].is("::") && tokens[i + 1].text.starts_with(':'))) {
      return Error{Code::syntax, fmt::format("Unexpected \"{}\" in the query.", tokens[i].text)};
    }
  }
  if (tokens.sql().find('\0') != std::string_view::npos) {
    return Error{Code::syntax, "The query holds a NUL byte. Write char(0) for one."};
  }
  return Done{};
}

std::string_view statement_text(const Tokens& tokens) {
  const std::size_t first = first_token(tokens);
  return first == tokens.size() ? "" : tokens.text(first, end_of_tokens(tokens) - 1);
}

std::string paged(const Tokens& tokens, std::size_t rows) {
  bool limited = false;
  bool ends_with_values = false;
  for (std::size_t i = 0; i < tokens.size(); i = tokens.skip(i)) {
    limited = limited || tokens[i].is("limit");
    if (tokens[i].is_any({"select", "values"})) ends_with_values = tokens[i].is("values");
  }
  const std::string_view statement = statement_text(tokens);
  if (limited || (ends_with_values && !tokens.dialect().limit_after_values)) {
    return std::string(statement);
  }
  return fmt::format("{} LIMIT {}", statement, std::min<std::size_t>(rows, INT64_MAX));
}

std::vector<Placeholder> placeholders_in(const Tokens& tokens) {
  std::vector<Placeholder> placeholders;
  std::set<std::string_view> seen;
  int last_position = 0;
  int last_number = 0;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::parameter) continue;
    const std::string_view name = token.text.substr(1);
    if (name.empty()) {
      placeholders.push_back({std::to_string(++last_number), ++last_position});
    } else if (!seen.insert(token.text).second) {
      continue;
    } else if (token.text.front() == '?') {
      int number = 0;
      std::from_chars(name.data(), name.data() + name.size(), number);
      last_position = std::max(last_position, number);
      last_number = std::max(last_number, number);
      placeholders.push_back({std::to_string(number), number});
    } else {
      placeholders.push_back({std::string(name), ++last_position});
    }
  }
  return placeholders;
}

}  // namespace sqlore

#include "search/column_values.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "search/phrases.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

// As a whole word, or at the end of a glued name ("userpassword").
bool is_named_like(std::string_view name, std::string_view parts) {
  const std::vector<std::string> words = stems_of(name);
  const std::string glued = join(split_words(name), "");
  return std::ranges::any_of(split(parts, ' '), [&](std::string_view part) {
    return std::ranges::count(words, stem(std::string(part))) > 0 ||
           (part.size() > 3 && glued.ends_with(part));
  });
}

bool may_hold_text(const Column& column) {
  const std::vector<std::string> words = split_words(column.type);
  return !has_any(words,
                  "int|integer|bigint|smallint|tinyint|mediumint|real|float|double|decimal|numeric|"
                  "number|blob|binary|varbinary");
}

Result<Rows> fetch(Database& database, const std::string& sql, const std::stop_token& stop) {
  const Result<CheckedQuery> query = database.check(sql, most_values_a_column, stop);
  if (!query) return query.error();
  return database.run(*query, stop);
}

}  // namespace

bool is_indexable(const Table& table, const Column& column) {
  const bool holds_secrets = is_named_like(
      table.name, "password secret token apikey apikeys credential vault setting config");
  return may_hold_text(column) && !holds_secrets &&
         !is_named_like(column.name,
                        "password passwd passphrase passcode passwort contrasena motdepasse senha "
                        "pwd pw secret token apikey "
                        "credential hash salt seed otp pin cookie session "
                        "authkey accesskey privatekey secretkey recoverycode ssn "
                        "socialsecuritynumber nationalid "
                        "passport iban cardno cardnumber creditcard cvv cvc 密码");
}

bool looks_personal(const Column& column) {
  return is_named_like(
      column.name,
      "email mail phone phonenumber mobile tel fax address street birth birthdate birthday dob ip "
      "username login firstname lastname middlename fullname surname forename fname lname tax "
      "accountnumber license licence");
}

TableValues read_values(Database& database, const Table& table, const std::stop_token& stop) {
  TableValues found;
  const auto is_wanted = [&](const Column& column) { return is_indexable(table, column); };
  if (std::ranges::none_of(table.columns, is_wanted)) return found;
  const auto first_rows = [&](std::string_view what) {
    return fmt::format("(SELECT {} AS v FROM {} LIMIT {}) AS sample", what,
                       quote_name(table.name, database.dialect()), most_rows_read);
  };
  const Result<Rows> counted = fetch(database, "SELECT count(*) FROM " + first_rows("1"), stop);
  if (counted) found.rows = static_cast<std::size_t>(std::get<std::int64_t>(counted->rows[0][0]));

  for (const Column& column : table.columns) {
    if (found.rows == 0 || stop.stop_requested()) break;
    if (!is_wanted(column)) continue;
    // Every value that is too long becomes one number, which tells that the list has gaps.
    Result<Rows> rows = fetch(
        database,
        fmt::format("SELECT DISTINCT CASE WHEN length(v) > {} THEN 0 ELSE v END FROM {} WHERE v IS "
                    "NOT NULL",
                    most_value_characters, first_rows(quote_name(column.name, database.dialect()))),
        stop);
    if (!rows) continue;
    ColumnValues read{column.name};
    for (Row& row : rows->rows) {
      auto* text = std::get_if<std::string>(&row.front());
      if (text != nullptr && is_utf8(*text)) read.values.push_back(std::move(*text));
    }
    read.complete =
        found.rows < most_rows_read && !rows->truncated && read.values.size() == rows->rows.size();
    if (!read.values.empty()) found.columns.push_back(std::move(read));
  }
  return found;
}

}  // namespace sqlore

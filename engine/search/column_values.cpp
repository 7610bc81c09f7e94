#include "search/column_values.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

// Long parts count anywhere in the name ("userpassword"), short ones only as a whole word.
bool is_named_like(const Column& column, std::string_view parts) {
  const std::vector<std::string> words = split_words(column.name);
  const std::string glued = join(words, "");
  return std::ranges::any_of(split(parts, ' '), [&](std::string_view part) {
    return part.size() > 4 ? glued.find(part) != std::string::npos
                           : std::ranges::count(words, part) > 0;
  });
}

Result<Rows> fetch(Database& database, const std::string& sql, const std::stop_token& stop) {
  const Result<CheckedQuery> query = database.check(sql, most_values_a_column, stop);
  if (!query) return query.error();
  return database.run(*query, stop);
}

}  // namespace

bool is_indexable(const Column& column) {
  const std::string type = lower_ascii(column.type);
  const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
  return !std::ranges::any_of(split("int real floa doub dec numeric number blob binary", ' '),
                              has) &&
         !is_named_like(
             column,
             "password passwd passphrase passcode pass pwd pw secret token apikey "
             "accesskey privatekey credential salt hash otp pin cookie ssn socialsecurity "
             "nationalid passport iban cardnumber creditcard cvv cvc 密码");
}

bool looks_personal(const Column& column) {
  return is_named_like(column,
                       "email mail phone mobile tel fax address street birth dob ip username login "
                       "firstname lastname middlename fullname surname forename fname lname tax "
                       "accountnumber license licence");
}

TableValues read_values(Database& database, const Table& table, const std::stop_token& stop) {
  TableValues found;
  if (std::ranges::none_of(table.columns, is_indexable)) return found;
  const auto first_rows = [&](std::string_view what) {
    return fmt::format("(SELECT {} AS v FROM {} LIMIT {}) AS sample", what,
                       quote_name(table.name, database.dialect()), most_rows_read);
  };
  const Result<Rows> counted = fetch(database, "SELECT count(*) FROM " + first_rows("1"), stop);
  if (counted) found.rows = static_cast<std::size_t>(std::get<std::int64_t>(counted->rows[0][0]));

  for (const Column& column : table.columns) {
    if (found.rows == 0 || stop.stop_requested()) break;
    if (!is_indexable(column)) continue;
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

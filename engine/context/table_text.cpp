#include "context/table_text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "search/keyword_index.hpp"
#include "search/phrases.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t cut_notice_tokens = 10;
constexpr std::size_t most_enumerated = 12;
constexpr std::size_t most_example_bytes = 40;

std::string header_of(const KnownTable& table, const TableStyle& style) {
  std::string header = fmt::format("{} {}", table.is_view ? "View" : "Table",
                                   quote_name(table.name, *table.dialect));
  if (style.with_connection) header += fmt::format(" (connection {})", table.connection);
  if (!table.comment.empty()) {
    header += ": " + shorten(table.comment, std::min<std::size_t>(style.max_tokens, 2000));
  }
  return header + '\n';
}

bool is_plain(const std::string& value) {
  return value.size() <= most_example_bytes && value.find_first_of("@\r\n") == std::string::npos;
}

// A date or a short code, whose format a model cannot guess. Other examples only get copied into
// queries, and may be anything.
bool shows_a_format(const std::string& value) {
  const std::vector<std::string> words = split_words(value);
  const auto is_year = [](const std::string& word) {
    return word.size() == 4 && is_number(word) &&
           (word.starts_with("19") || word.starts_with("20"));
  };
  const auto is_long = [](const std::string& word) { return word.size() > 3; };
  const bool is_date = std::ranges::any_of(words, is_year) &&
                       std::ranges::count_if(words, is_long) == 1 &&
                       std::ranges::count_if(words, is_number) + 2 >= std::ssize(words);
  const bool is_code = !value.empty() && value.size() <= 4 &&
                       value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
  return is_plain(value) && (is_code || is_date);
}

// Each of its values is unique, yet they are an enumeration: that of the columns that refer to it.
bool is_look_up_table(const KnownTable& table) {
  return table.columns.size() <= 3 && has_any(stems_of(table.name),
                                              "typ|status|stat|categori|kind|class|level|tier|"
                                              "prioriti|gender|currenci|region|ref|lookup");
}

// Nobody asked for these values, so none may be about a person, and none may pass for a line of
// the prompt.
std::string values_text(const KnownTable& table, const Column& column, const TableValues& values) {
  const auto read = std::ranges::find(values.columns, column.name, &ColumnValues::column);
  if (read == values.columns.end() || looks_personal(column)) return {};
  const std::vector<std::string>& all = read->values;
  const bool repeats = values.rows >= 2 * all.size();
  if (all.size() <= most_enumerated && (repeats || is_look_up_table(table)) &&
      std::ranges::all_of(all, is_plain)) {
    std::vector<std::string> quoted;
    for (const std::string& value : all) quoted.push_back(quote_string(value, *table.dialect));
    std::ranges::sort(quoted);
    return fmt::format(" [{}{}]", join(quoted, ", "), read->complete ? "" : ", ...");
  }
  const auto example = std::ranges::find_if(all, shows_a_format);
  return example == all.end() ? ""
                              : fmt::format(" e.g. {}", quote_string(*example, *table.dialect));
}

std::string line_of(const KnownTable& table, const Column& column, const TableValues* values,
                    const TableStyle& style) {
  const Dialect& dialect = *table.dialect;
  std::string line = "- " + quote_name(column.name, dialect);
  if (!column.type.empty()) line += ' ' + lower_ascii(column.type);
  if (column.primary_key) line += " PK";
  if (style.with_constraints && !column.nullable) line += " NOT NULL";
  if (style.with_constraints && !column.default_value.empty()) {
    line += " DEFAULT " + column.default_value;
  }
  for (const Join& join : table.joins) {
    if (join.column != column.name) continue;
    line += fmt::format(" -> {}.{}{}", quote_name(join.table_name, dialect),
                        quote_name(join.target, dialect),
                        join.origin == Join::Origin::inferred ? " (inferred)" : "");
  }
  if (values != nullptr) line += values_text(table, column, *values);
  if (!column.comment.empty()) line += ": " + column.comment;
  return line + '\n';
}

// The columns, and then the notes.
std::vector<std::string> lines_of(const KnownTable& table, const TableValues* values,
                                  const TableStyle& style) {
  std::vector<std::string> lines;
  for (const Column& column : table.columns) lines.push_back(line_of(table, column, values, style));
  for (const std::string& note : table.notes) lines.push_back(fmt::format("Note: {}\n", note));
  for (const std::string& join : table.relationships) {
    lines.push_back(fmt::format("Join: {}\n", join));
  }
  if (!table.use_cases.empty()) {
    lines.push_back(fmt::format("Used for: {}\n", join(table.use_cases, "; ")));
  }
  return lines;
}

// A fact table may have a hundred keys, of which the question needs those to the likely tables.
float importance_as_key(const KnownTable& table, const Column& column, const Retrieved& found) {
  if (column.primary_key) return 10;
  if (!table.key_columns.contains(column.name)) return 0;
  const auto join = std::ranges::find(table.joins, column.name, &Join::column);
  if (join == table.joins.end()) return 1;
  for (std::size_t rank = 0; rank < std::min<std::size_t>(found.tables.size(), 15); ++rank) {
    if (found.schema->position_of(*found.tables[rank].table) == join->table) {
      return rank < 5 ? 1.5F : 0.7F;
    }
  }
  return 0.3F;
}

// Positions in lines_of, the last to be cut first.
std::vector<std::size_t> by_importance(const RankedTable& ranked, const Retrieved& found,
                                       std::size_t lines) {
  constexpr float of_value = 2;
  constexpr float of_note = 0.5F;
  const KnownTable& table = *ranked.table;
  KeywordIndex index;
  for (const Column& column : table.columns) {
    index.add(search_terms(column.name + ' ' + column.comment));
  }
  std::vector<float> importance = index.scores(found.terms);
  const float best_keywords = importance.empty() ? 0 : std::ranges::max(importance);
  const float best_meaning =
      ranked.column_meaning.empty() ? 0 : std::ranges::max(ranked.column_meaning);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (best_keywords > 0) importance[i] *= 1.5F / best_keywords;
    if (best_meaning > 0) {
      importance[i] += 0.6F * std::pow(ranked.column_meaning[i] / best_meaning, 3.0F);
    }
    importance[i] += importance_as_key(table, column, found);
  }
  for (const FoundValue& value : found.values) {
    if (value.table != &table) continue;
    importance[static_cast<std::size_t>(table.find(value.column) - table.columns.data())] +=
        of_value;
  }
  importance.resize(table.columns.size() + table.notes.size() + table.relationships.size(),
                    of_note);
  importance.resize(lines, -1);

  std::vector<std::size_t> order(lines);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return importance[i]; });
  return order;
}

}  // namespace

TableText text_of(const RankedTable& ranked, const Retrieved& found, const TableStyle& style) {
  const KnownTable& table = *ranked.table;
  const std::string header = header_of(table, style);
  const std::vector<std::string> lines =
      lines_of(table, style.with_values ? found.stored_values->of(table) : nullptr, style);
  TableText result{.text = header + join(lines, "")};
  result.tokens = estimate_tokens(result.text);
  if (result.tokens <= style.max_tokens) return result;

  std::vector<bool> kept(lines.size());
  std::size_t spent = estimate_tokens(header) + cut_notice_tokens;
  for (const std::size_t i : by_importance(ranked, found, lines.size())) {
    const std::size_t cost = estimate_tokens(lines[i]);
    kept[i] = spent + cost <= style.max_tokens;
    if (kept[i]) spent += cost;
  }
  result.text = header;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (kept[i]) {
      result.text += lines[i];
    } else {
      ++(i < table.columns.size() ? result.columns_left_out : result.notes_left_out);
    }
  }
  if (result.columns_left_out > 0) {
    result.text += fmt::format("({} more columns)\n", result.columns_left_out);
  }
  result.tokens = estimate_tokens(result.text);
  return result;
}

}  // namespace sqlore

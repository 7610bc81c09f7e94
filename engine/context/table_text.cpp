#include "context/table_text.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "search/keyword_index.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t cut_notice_tokens = 20;

std::string header_of(const KnownTable& table, const TableStyle& style) {
  std::string header = fmt::format("{} {}", table.is_view ? "View" : "Table",
                                   quote_name(table.name, *table.dialect));
  if (style.with_connection) header += fmt::format(" (connection {})", table.connection);
  if (!table.comment.empty()) {
    header += ": " + shorten(table.comment, std::min<std::size_t>(style.max_tokens, 2000));
  }
  return header + '\n';
}

// "customers.id" under "customer_id", for each column of a foreign key.
std::unordered_multimap<std::string, std::string> targets_of(const KnownTable& table) {
  std::unordered_multimap<std::string, std::string> targets;
  for (const ForeignKey& key : table.foreign_keys) {
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      targets.emplace(lower_ascii(key.columns[i]),
                      fmt::format("{}.{}", quote_name(key.table, *table.dialect),
                                  quote_name(key.references[i], *table.dialect)));
    }
  }
  return targets;
}

// The columns, and then the notes.
std::vector<std::string> lines_of(const KnownTable& table, const TableStyle& style) {
  const auto targets = targets_of(table);
  std::vector<std::string> lines;
  for (const Column& column : table.columns) {
    std::string line = "- " + quote_name(column.name, *table.dialect);
    if (!column.type.empty()) line += ' ' + lower_ascii(column.type);
    if (column.primary_key) line += " PK";
    if (style.with_constraints && !column.nullable) line += " NOT NULL";
    if (style.with_constraints && !column.default_value.empty()) {
      line += " DEFAULT " + column.default_value;
    }
    for (auto [target, last] = targets.equal_range(lower_ascii(column.name)); target != last;
         ++target) {
      line += " -> " + target->second;
    }
    if (!column.comment.empty()) line += ": " + column.comment;
    lines.push_back(line + '\n');
  }
  for (const std::string& note : table.notes) lines.push_back(fmt::format("Note: {}\n", note));
  for (const std::string& join : table.relationships)
    lines.push_back(fmt::format("Join: {}\n", join));
  if (!table.use_cases.empty()) {
    lines.push_back(fmt::format("Used for: {}\n", join(table.use_cases, "; ")));
  }
  return lines;
}

// Positions in lines_of, the last to be cut first.
std::vector<std::size_t> by_importance(const KnownTable& table, std::size_t lines,
                                       std::span<const std::string> terms) {
  KeywordIndex index;
  for (const Column& column : table.columns) {
    index.add(search_terms(column.name + ' ' + column.comment));
  }
  std::vector<float> importance = index.scores(terms);
  const auto targets = targets_of(table);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const std::string name = lower_ascii(column.name);
    if (importance[i] > 0) importance[i] += 2;
    if (column.primary_key || targets.contains(name)) importance[i] += 5;
    if (name == "id" || name.ends_with("_id")) importance[i] += 0.5F;
  }
  importance.resize(table.columns.size() + table.notes.size() + table.relationships.size(), 1);
  importance.resize(lines, -1);

  std::vector<std::size_t> order(lines);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return importance[i]; });
  return order;
}

}  // namespace

TableText text_of(const KnownTable& table, const TableStyle& style) {
  const std::string header = header_of(table, style);
  const std::vector<std::string> lines = lines_of(table, style);
  TableText result{.text = header + join(lines, "")};
  result.tokens = estimate_tokens(result.text);
  if (result.tokens <= style.max_tokens) return result;

  std::vector<bool> kept(lines.size());
  std::size_t spent = estimate_tokens(header) + cut_notice_tokens;
  for (const std::size_t i : by_importance(table, lines.size(), style.terms)) {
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

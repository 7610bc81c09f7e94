#include "context/table_layer.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/tokens.hpp"
#include "context/entry_layer.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

// A table cut below the first is of no use; above the second it is mostly noise.
constexpr std::size_t least_table_tokens = 120;
constexpr std::size_t most_table_tokens = 900;

void choose(const RankedTable& ranked, const TableText& text, Context& context) {
  context.tables.push_back(
      {ranked.table, {ranked.score, explain(ranked.match, ranked.why), text.tokens}});
  const auto report = [&](std::size_t count, std::string_view layer) {
    if (count == 0) return;
    context.leave_out(layer, "over the budget", fmt::format("{} of {}", count, ranked.table->name));
  };
  report(text.columns_left_out, "columns");
  report(text.notes_left_out, "table notes");
}

// The highest cap on one cost under which all of them together stay within `total`.
std::size_t fair_cap(std::vector<std::size_t> costs, std::size_t total) {
  std::ranges::sort(costs);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const std::size_t share = total / (costs.size() - i);
    if (costs[i] > share) return share;
    total -= costs[i];
  }
  return costs.empty() ? total : costs.back();
}

std::string map_entry(const KnownTable& table, bool with_connection) {
  std::set<std::string> targets;
  for (const Join& join : table.joins) targets.insert(join.table_name);
  std::string entry = quote_name(table.name, *table.dialect);
  if (!targets.empty()) entry += fmt::format(" -> {}", fmt::join(targets, ", "));
  if (with_connection) entry += fmt::format(" (connection {})", table.connection);
  return entry + '\n';
}

}  // namespace

std::optional<std::string> add_whole_schema(const Retrieved& found,
                                            const TableLayerOptions& options, Context& context) {
  if (found.tables.size() > options.affordable_tables) return std::nullopt;
  std::map<const KnownTable*, TableText> texts;  // ordered as the schema holds them
  std::size_t tokens = 0;
  for (const RankedTable& ranked : found.tables) {
    const TableText& text = texts[ranked.table] = text_of(ranked, found, options.style);
    tokens += text.tokens;
    if (tokens > options.tokens) return std::nullopt;
  }
  for (const RankedTable& ranked : found.tables) choose(ranked, texts[ranked.table], context);
  std::string whole;
  for (const auto& [table, text] : texts) whole += text.text;
  return whole;
}

std::string add_relevant_tables(const Retrieved& found, const TableLayerOptions& options,
                                Context& context) {
  TableStyle style = options.style;
  style.max_tokens = std::min(most_table_tokens, options.tokens);
  std::vector<TableText> texts;
  std::vector<std::size_t> costs;
  std::size_t least = 0;
  for (const RankedTable& ranked : found.tables) {
    if (texts.size() == options.affordable_tables) break;
    TableText text = text_of(ranked, found, style);
    least += std::min(text.tokens, least_table_tokens);
    if (least > options.tokens && (!texts.empty() || text.tokens > options.tokens)) break;
    costs.push_back(text.tokens);
    texts.push_back(std::move(text));
  }

  style.max_tokens = fair_cap(costs, options.tokens);
  std::string all;
  for (std::size_t i = 0; i < found.tables.size(); ++i) {
    const RankedTable& ranked = found.tables[i];
    if (i >= texts.size()) {
      context.leave_out("tables", i < options.max_tables ? "over the budget" : "less relevant",
                        ranked.table->name);
      continue;
    }
    if (texts[i].tokens > style.max_tokens) texts[i] = text_of(ranked, found, style);
    choose(ranked, texts[i], context);
    all += texts[i].text;
  }
  return all;
}

std::string catalog_map(const Retrieved& found, const TableLayerOptions& options,
                        const Context& context) {
  constexpr std::size_t closing_line_tokens = 12;
  if (options.tokens < closing_line_tokens) return {};
  std::string map;
  std::size_t spent = closing_line_tokens;
  for (std::size_t i = context.tables.size(); i < found.tables.size(); ++i) {
    const std::string entry = map_entry(*found.tables[i].table, options.style.with_connection);
    spent += estimate_tokens(entry);
    if (spent > options.tokens) return map + fmt::format("({} more)\n", found.tables.size() - i);
    map += entry;
  }
  return map;
}

}  // namespace sqlore

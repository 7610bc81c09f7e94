#include "database/sqlite_definition.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sqlore {
namespace {

std::size_t find_word(const Tokens& tokens, std::string_view word) {
  std::size_t i = 0;
  while (i < tokens.size() && !tokens[i].is(word)) i = tokens.skip(i);
  return std::min(i, tokens.size());
}

// One of the comma-separated parts of a definition.
struct Item {
  std::size_t first;
  std::size_t end;  // the comma or parenthesis after it
};

std::vector<Item> items_of(const Tokens& tokens) {
  const std::size_t open = find_word(tokens, "(");
  if (open == tokens.size()) return {};
  const std::size_t close = tokens.closing(open);
  std::vector<Item> items;
  for (std::size_t first = open + 1, i = first; i <= close; i = tokens.skip(i)) {
    if (i < close && !tokens[i].is(",")) continue;
    if (i > first) items.push_back({first, i});
    first = i + 1;
  }
  return items;
}

void add_comment(std::string& to, const Token& comment) {
  std::string_view text = comment.text.substr(2);
  if (comment.text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
  to = one_line(to.append(" ").append(text));
}

bool on_one_line(const Tokens& tokens, std::size_t from, std::size_t to) {
  return tokens.sql().substr(from, to - from).find('\n') == std::string_view::npos;
}

// The index of the item that a comment describes; items.size() for the table itself.
std::size_t subject_of(const Token& comment, const Tokens& tokens, const std::vector<Item>& items) {
  const auto after = std::ranges::upper_bound(
      items, comment.offset, {}, [&](const Item& item) { return tokens[item.first].offset; });
  const auto next = static_cast<std::size_t>(after - items.begin());
  const bool leads_line =
      next < items.size() && on_one_line(tokens, comment.end(), tokens[after->first].offset);
  if (next == 0) {
    const Token& open = tokens[items.front().first - 1];
    if (comment.offset < open.offset) return items.size();
    return leads_line || !on_one_line(tokens, open.offset, comment.offset) ? 0 : items.size();
  }
  const Item& previous = items[next - 1];
  const Token& last = tokens[previous.end - 1];
  const Token& separator = tokens[previous.end];
  if (comment.offset < last.offset) return next - 1;
  if (comment.offset < separator.offset) {
    return on_one_line(tokens, last.end(), comment.offset) ? next - 1 : next;
  }
  const bool trails = separator.is(",") && on_one_line(tokens, separator.offset, comment.offset);
  return trails && !leads_line ? next - 1 : next;
}

}  // namespace

void read_table_definition(const Tokens& create, Relation& table) {
  // The columns come first, in order; the items after them are constraints.
  std::vector<Column>& columns = table.table.columns;
  const std::vector<Item> items = items_of(create);
  if (items.empty()) return;
  for (const Token& comment : create.comments()) {
    const std::size_t subject = subject_of(comment, create, items);
    add_comment(subject < columns.size() ? columns[subject].comment : table.table.comment, comment);
  }
  for (std::size_t n = 0; n < std::min(columns.size(), items.size()); ++n) {
    for (std::size_t i = items[n].first; i < items[n].end; i = create.skip(i)) {
      if (!create[i].is("as")) continue;
      for (std::size_t used = i + 1, end = create.skip(used); used < end; ++used) {
        if (create[used].is_name() && !create[used + 1].is("(")) {
          table.revealed_by.emplace(create[used].key(), lower_ascii(columns[n].name));
        }
      }
    }
  }
}

void read_view_definition(const Tokens& create, Relation& view) {
  const std::size_t first = find_word(create, "as") + 1;
  if (first >= create.size()) return;
  view.query = create.text(first, create.size() - 1);
  for (const Token& comment : create.comments()) {
    if (comment.offset < create[first].offset) add_comment(view.table.comment, comment);
  }
}

void read_virtual_table_definition(const Tokens& create, Relation& table) {
  table.is_indivisible = true;
  const std::string module = create[find_word(create, "using") + 1].key();
  const bool is_full_text = module == "fts3" || module == "fts4" || module == "fts5";
  const bool is_vocabulary = module == "fts5vocab" || module == "fts4aux";
  const bool is_spatial = module.starts_with("rtree") || module == "geopoly";
  if (!is_full_text && !is_vocabulary && !is_spatial) table.source_tables.push_back(module);

  std::string content;
  std::string content_rowid = "rowid";
  for (const auto& [first, end] : items_of(create)) {
    if (is_vocabulary) table.source_tables.push_back(create[first].value());
    if (!create[first + 1].is("=") || first + 2 >= end) continue;
    // FTS5 takes any prefix of an option's name for the option.
    const std::string option = create[first].key();
    const std::string value =
        first + 3 == end ? create[first + 2].value() : std::string(create.text(first + 2, end - 1));
    if (std::string_view("content").starts_with(option)) {
      content = value;
    } else if (option.starts_with("content_")) {
      content_rowid = value;
    }
  }
  if (content.empty()) return;
  table.source_tables.push_back(content);
  table.source_columns.push_back({content, content_rowid});
  for (const Column& column : table.table.columns) {
    table.source_columns.push_back({content, column.name});
  }
}

}  // namespace sqlore

#include "sql/outline.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace sqlore {
namespace {

// The text inside one pair of parentheses, or outside all of them.
struct Frame {
  std::size_t scope = 0;
  bool is_query = false;  // FROM is a clause here, unlike in EXTRACT(... FROM ...)
  bool in_from = false;
  bool expects_table = false;
  bool in_is_an_operator = true;  // unlike in POSITION(... IN ...)
  std::vector<std::string> ctes;
};

class Outliner {
 public:
  explicit Outliner(const Tokens& tokens) : tokens_(tokens) {}

  Outline run() && {
    outline_.scopes.emplace_back();
    frames_.push_back({.is_query = true});
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      visit(i);
      outline_.scope_of.push_back(frames_.back().scope);
    }
    return std::move(outline_);
  }

 private:
  void visit(std::size_t i) {
    const Token& token = tokens_[i];
    Frame& frame = frames_.back();
    const bool expected_table = std::exchange(frame.expects_table, false);
    if (token.is("(")) {
      open(i, expected_table);
    } else if (token.is(")")) {
      close();
    } else if (expected_table && can_name(i)) {
      if (token.is("lateral") && tokens_[i + 1].is("(")) {
        frame.expects_table = true;
      } else {
        read_table(i, false);
      }
    } else if (token.is("with") && (i == 0 || tokens_[i - 1].is_any({"(", ";"}))) {
      declare_ctes(i + 1);
    } else if (token.is_any({"select", "values"})) {
      frame.is_query = true;
      frame.in_from = false;
      frame.scope = outline_.scopes.size();
      outline_.scopes.push_back({.nested = frames_.size() > 1});
    } else if (token.is("from")) {
      const bool compares = tokens_[i - 1].is("distinct") && tokens_[i - 2].is_any({"is", "not"});
      if (frame.is_query && !compares) frame.in_from = frame.expects_table = true;
    } else if (token.is("in")) {
      if (frame.in_is_an_operator && can_name(i + 1)) read_table(i + 1, true);
    } else if (token.is("join") || (token.is(",") && frame.in_from)) {
      frame.in_from = frame.expects_table = true;
    } else if (token.is("natural") && frame.in_from) {
      outline_.scopes[frame.scope].has_natural_join = true;
    } else if (token.is(";") || starts_later_clause(tokens_, i)) {
      frame.in_from = false;
    }
  }

  void open(std::size_t i, bool expected_table) {
    const std::size_t scope = frames_.back().scope;
    const bool subquery = tokens_[i + 1].is_any({"select", "values", "with"});
    if (expected_table && subquery) outline_.scopes[scope].has_derived_table = true;
    const bool join = expected_table && !subquery;
    frames_.push_back({.scope = scope,
                       .in_from = join,
                       .expects_table = join,
                       .in_is_an_operator = !tokens_[i - 1].is("position")});
  }

  void close() {
    if (frames_.size() == 1) return;
    for (const std::string& cte : frames_.back().ctes) cte_starts_[cte].pop_back();
    frames_.pop_back();
  }

  [[nodiscard]] bool can_name(std::size_t i) const {
    return tokens_[i].is_name() ||
           (tokens_[i].kind == Token::Kind::string && tokens_.dialect().strings_as_names);
  }

  // Reads ahead over: [RECURSIVE] name [(columns)] AS [NOT] [MATERIALIZED] (body), ...
  void declare_ctes(std::size_t i) {
    const bool recursive = tokens_[i].is("recursive");
    if (recursive) ++i;
    for (; can_name(i); ++i) {
      const std::string name = tokens_[i++].key();
      if (tokens_[i].is("(")) i = tokens_.skip(i);
      if (!tokens_[i++].is("as")) return;
      while (tokens_[i].is_any({"not", "materialized"})) ++i;
      if (!tokens_[i].is("(")) return;
      i = tokens_.skip(i);
      cte_starts_[name].push_back(recursive || tokens_.dialect().ctes_see_each_other ? 0 : i);
      frames_.back().ctes.push_back(name);
      outline_.ctes.insert(name);
      if (!tokens_[i].is(",")) return;
    }
  }

  [[nodiscard]] bool is_cte(std::size_t i) const {
    const auto found = cte_starts_.find(tokens_[i].key());
    return found != cte_starts_.end() &&
           std::ranges::any_of(found->second, [i](std::size_t start) { return start <= i; });
  }

  void read_table(std::size_t first, bool after_in) {
    TableReference table{
        .first = first, .last = first, .scope = frames_.back().scope, .after_in = after_in};
    for (; tokens_[table.last + 1].is(".") && can_name(table.last + 2); table.last += 2) {
      if (table.last != first) table.schema += '.';
      table.schema += tokens_[table.last].value();
    }
    if (table.last == first && is_cte(first)) {
      if (!after_in) outline_.scopes[table.scope].has_derived_table = true;
      return;
    }
    table.name = tokens_[table.last].value();
    table.is_call = tokens_[table.last + 1].is("(");
    table.end = table.is_call ? tokens_.skip(table.last + 1) : table.last + 1;
    if (!after_in) read_alias(table);
    outline_.tables.push_back(std::move(table));
  }

  void read_alias(TableReference& table) const {
    const bool has_as = tokens_[table.end].is("as");
    const std::size_t i = has_as ? table.end + 1 : table.end;
    const bool goes_on = starts_later_clause(tokens_, i) ||
                         tokens_[i].is_any({"left", "right", "full", "inner", "outer", "cross",
                                            "natural", "indexed"});
    if (!can_name(i) || (goes_on && !has_as)) return;
    table.alias = tokens_[i].value();
    table.end = i + 1;
  }

  const Tokens& tokens_;
  Outline outline_;
  std::vector<Frame> frames_;
  // For each name, the token from which each CTE in scope can be used.
  std::map<std::string, std::vector<std::size_t>> cte_starts_;
};

}  // namespace

Outline outline_of(const Tokens& tokens) { return Outliner(tokens).run(); }

bool starts_later_clause(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  if (token.is_any({"group", "order"})) return tokens[index + 1].is("by");
  if (token.is("window")) return tokens[index + 2].is("as") && tokens[index + 3].is("(");
  return token.is_any({"where", "having", "limit", "union", "intersect", "except"});
}

}  // namespace sqlore

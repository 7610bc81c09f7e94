#include "sql/inspect.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "sql/outline.hpp"
#include "sql/tokens.hpp"

namespace sqlore {
namespace {

using Kind = Token::Kind;

std::vector<std::string> once_each(std::vector<std::string> names) {
  std::unordered_set<std::string> seen;
  std::vector<std::string> distinct;
  for (std::string& name : names) {
    if (seen.insert(lower_ascii(name)).second) distinct.push_back(std::move(name));
  }
  return distinct;
}

bool reads_clock_at(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (token.kind == Kind::string || token.is_double_quoted()) return token.key() == "now";
  if (token.is_any({"current_date", "current_time", "current_timestamp", "localtime",
                    "localtimestamp", "sysdate", "systimestamp"})) {
    return true;
  }
  if (!tokens[i + 1].is("(")) return false;
  // The date functions take the present when they are given no date.
  if (token.is("strftime")) return tokens[i + 3].is(")");
  return token.is_any({"now", "curdate", "curtime", "getdate", "getutcdate", "sysdatetime", "today",
                       "utc_date", "utc_timestamp", "clock_timestamp"}) ||
         (tokens[i + 2].is(")") &&
          token.is_any({"date", "time", "datetime", "julianday", "unixepoch", "unix_timestamp"}));
}

std::size_t size_without_semicolons(const Tokens& tokens) {
  std::size_t size = tokens.size();
  while (tokens[size - 1].is(";")) --size;
  return size;
}

}  // namespace

std::vector<std::string> tables_read(std::string_view sql, const Dialect& dialect) {
  std::vector<std::string> names;
  for (const TableReference& table : outline_of(Tokens(sql, dialect)).tables) {
    if (!table.is_call) names.push_back(table.written());
  }
  return once_each(std::move(names));
}

std::vector<std::pair<std::string, std::string>> tables_joined(std::string_view sql,
                                                               const Dialect& dialect) {
  const Tokens tokens(sql, dialect);
  const std::vector<TableReference> tables = outline_of(tokens).tables;
  std::vector<std::pair<std::string, std::string>> pairs;
  std::unordered_map<std::string, std::string> labelled;  // the latest table to have each label
  std::size_t next = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    for (; next < tables.size() && tables[next].first <= i; ++next) {
      labelled[lower_ascii(tables[next].label())] = tables[next].name;
    }
    if (tokens[i].is("using") && next > 1) {
      pairs.emplace_back(tables[next - 2].name, tables[next - 1].name);
    }
    if (!tokens[i].is("=") || !tokens[i - 2].is(".") || !tokens[i + 2].is(".")) continue;
    const auto left = labelled.find(tokens[i - 3].key());
    const auto right = labelled.find(tokens[i + 1].key());
    if (left != labelled.end() && right != labelled.end()) {
      pairs.emplace_back(left->second, right->second);
    }
  }
  return pairs;
}

std::vector<std::string> names_used(std::string_view sql, const Dialect& dialect) {
  std::vector<std::string> names;
  for (const Token& token : Tokens(sql, dialect)) {
    if (token.is_name()) names.push_back(token.key());
  }
  return once_each(std::move(names));
}

std::vector<Literal> literals_in(std::string_view sql, const Dialect& dialect) {
  std::vector<Literal> literals;
  for (const Token& token : Tokens(sql, dialect)) {
    if (token.kind == Kind::string) literals.push_back({Literal::Kind::string, token.value()});
    if (token.kind == Kind::number) literals.push_back({Literal::Kind::number, token.value()});
  }
  return literals;
}

bool has_parameters(std::string_view sql, const Dialect& dialect) {
  return std::ranges::any_of(Tokens(sql, dialect),
                             [](const Token& token) { return token.kind == Kind::parameter; });
}

bool reads_clock(std::string_view sql, const Dialect& dialect) {
  const Tokens tokens(sql, dialect);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (reads_clock_at(tokens, i)) return true;
  }
  return false;
}

std::string canonical_form(std::string_view sql, const Dialect& dialect) {
  const Tokens tokens(sql, dialect);
  std::string form;
  for (std::size_t i = 0, size = size_without_semicolons(tokens); i < size; ++i) {
    if (i > 0) form += ' ';
    form += tokens[i].kind == Kind::word ? tokens[i].key() : std::string(tokens[i].text);
  }
  return form;
}

std::string shape_of(std::string_view sql, const Dialect& dialect) {
  const Tokens tokens(sql, dialect);
  const std::vector<TableReference> tables = outline_of(tokens).tables;
  std::unordered_set<std::size_t> table_aliases;
  std::unordered_map<std::string, std::size_t> positions;  // of the tables, by their labels
  for (const TableReference& table : tables) {
    if (!table.alias.empty()) table_aliases.insert(table.end - 1);
    positions.emplace(lower_ascii(table.label()), positions.size());
  }
  std::string shape;
  for (std::size_t i = 0, size = size_without_semicolons(tokens); i < size; ++i) {
    const Token& token = tokens[i];
    const bool is_qualifier = token.is_name() && tokens[i + 1].is(".");
    const bool is_alias = token.is("as") && tokens[i + 1].is_name();
    const bool is_further_value =
        token.is(",") && tokens[i - 1].is_literal() && tokens[i + 1].is_literal();
    if (const auto table = positions.find(token.key());
        is_qualifier && tables.size() > 1 && table != positions.end()) {
      shape += " #" + std::to_string(table->second);
    }
    if (is_qualifier || is_alias || is_further_value) {
      ++i;
    } else if (!table_aliases.contains(i)) {
      shape.append(shape.empty() ? "" : " ").append(token.is_literal() ? "?" : token.key());
    }
  }
  return shape;
}

std::string quote_name(std::string_view name, const Dialect& dialect) {
  const Tokens tokens(name, dialect);
  const Token& word = tokens[0];
  // These are not reserved, but mean something else in some of the places where a name can stand.
  const bool keyword = word.is_any({"cast", "cross", "current_date", "current_time",
                                    "current_timestamp", "false", "full", "indexed", "inner",
                                    "left", "natural", "outer", "raise", "right", "true", "with"});
  const bool bare = word.kind == Kind::word && word.text == name && word.is_name() && !keyword;
  return bare ? std::string(name) : enclose(name, '"');
}

std::string quote_string(std::string_view text, const Dialect& /*dialect*/) {
  return enclose(text, '\'');
}

}  // namespace sqlore

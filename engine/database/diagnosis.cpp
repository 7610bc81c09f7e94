#include "database/diagnosis.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "database/guard.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_named_tables = 5;

void add_sentence(Error& error, std::string_view sentence) {
  if (sentence.empty()) return;
  error.message.append(error.message.ends_with('.') ? " " : ". ").append(sentence);
}

// With no near name to offer, a short list of all of them is the next best thing.
void add_choices(Error& error, std::string_view opening, std::span<const std::string> names) {
  if (names.empty() || names.size() > 30) return;
  add_sentence(error, fmt::format("{}: {}.", opening, join(names, ", ")));
}

bool is_about(const Hint& hint, std::string_view word) {
  return std::ranges::any_of(split(hint.words, ' '), [word](std::string_view each) {
    return equals_ignoring_case(each, word);
  });
}

std::string_view advice_on(std::string_view name, const Dialect& dialect) {
  const auto hint = std::ranges::find_if(dialect.name_hints,
                                         [name](const Hint& each) { return is_about(each, name); });
  return hint == dialect.name_hints.end() ? "" : hint->advice;
}

void add_syntax_advice(Error& error, std::string_view near, const Tokens& tokens) {
  for (const Hint& hint : tokens.dialect().syntax_hints) {
    const std::vector<std::string_view> words = split(hint.words, ' ');
    for (const std::string_view word : words) {
      if (std::ranges::none_of(tokens, [word](const Token& token) { return token.is(word); })) {
        continue;
      }
      std::string upper(word);
      for (char& c : upper) c = static_cast<char>(std::toupper(c));
      add_sentence(error,
                   fmt::format("{} has no {}. {}", tokens.dialect().name, upper, hint.advice));
    }
  }
  const Tokens at_fault(near, tokens.dialect());
  if (at_fault[0].is_reserved()) {
    add_sentence(error, fmt::format("If {0} is meant as a name, write \"{0}\".", near));
  }
}

// What precedes the last dot, and what follows it.
std::pair<std::string_view, std::string_view> split_name(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return {{}, name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

}  // namespace

Diagnosis::Diagnosis(const Tokens& tokens, const Outline& outline, const Policy& policy,
                     const Catalog& catalog)
    : tokens_(tokens), outline_(outline), policy_(policy), catalog_(catalog) {
  std::set<std::pair<std::string, const Table*>> seen;
  for (const TableReference& reference : outline.tables) {
    const Table* table = catalog.find(reference.name);
    if (table != nullptr && seen.emplace(lower_ascii(reference.label()), table).second) {
      sources_.push_back({reference.label(), table});
    }
  }
}

Error Diagnosis::explain(const Fault& fault) const {
  Error error = fault.error;
  switch (error.code) {
    case Code::unknown_table:
      return unknown_table(std::move(error), fault.name);
    case Code::unknown_column:
      return unknown_column(std::move(error), fault.name);
    case Code::ambiguous_column:
      error.candidates = qualified_forms(split_name(fault.name).second);
      add_sentence(error, "Put its table's name or alias before it.");
      return error;
    case Code::unknown_function:
      add_sentence(error, advice_on(fault.name, tokens_.dialect()));
      return error;
    case Code::syntax:
      add_syntax_advice(error, fault.name, tokens_);
      return error;
    default:
      return error;
  }
}

bool Diagnosis::resembles_column(std::string_view word) const {
  if (word.find('_') == std::string_view::npos) return false;
  return std::ranges::any_of(sources_, [wanted = lower_ascii(word)](const Source& source) {
    return std::ranges::any_of(source.table->columns, [&](const Column& column) {
      return wanted.size() <= column.name.size() + 1 &&
             edit_distance(wanted, lower_ascii(column.name)) <= 1;
    });
  });
}

bool Diagnosis::is_hidden(std::string_view qualifier, std::string_view column) const {
  bool hidden = false;
  bool labelled = false;
  for (const TableReference& table : outline_.tables) {
    const Access* access = policy_.find(table);
    if (access == nullptr) continue;
    const bool meant = equals_ignoring_case(table.label(), qualifier);
    if (meant && access->hides(column)) return true;
    labelled = labelled || meant;
    hidden = hidden || access->hides(column);
  }
  // Any other qualifier may be a subquery over the table.
  return hidden && !labelled;
}

std::vector<std::string> Diagnosis::qualified_forms(std::string_view column) const {
  std::vector<std::string> forms;
  for (const auto& [label, table] : sources_) {
    const Column* found = table->find(column);
    if (found == nullptr || forms.size() == max_named_tables) continue;
    forms.push_back(fmt::format("{}.{}", quote_name(label, tokens_.dialect()),
                                quote_name(found->name, tokens_.dialect())));
  }
  return forms;
}

Error Diagnosis::unknown_table(Error error, std::string_view name) const {
  std::vector<std::string> names(outline_.ctes.begin(), outline_.ctes.end());
  for (const Table& table : catalog_.tables) names.push_back(table.name);
  error.candidates = nearest_names(split_name(name).second, names);
  if (!error.candidates.empty()) return error;
  add_sentence(error, advice_on(name, tokens_.dialect()));
  add_choices(error, "The tables are", names);
  return error;
}

Error Diagnosis::unknown_column(Error error, std::string_view name) const {
  const auto is_quoted_whole = [name](const Token& token) {
    return token.kind == Token::Kind::quoted_name && token.value() == name;
  };
  const bool quoted = std::ranges::any_of(tokens_, is_quoted_whole);
  auto [qualifier, column] = quoted ? std::pair(std::string_view(), name) : split_name(name);
  qualifier = split_name(qualifier).second;
  if (is_hidden(qualifier, column)) return column_is_hidden(name);

  error.candidates = qualified_forms(column);
  std::erase_if(error.candidates,
                [name](const std::string& form) { return equals_ignoring_case(form, name); });
  if (!error.candidates.empty()) {
    add_sentence(error, fmt::format("The query has {} under another table or alias.", column));
    return error;
  }

  error.candidates = near_columns(qualifier, column);
  std::vector<std::string> owners;
  for (const Table& table : catalog_.tables) {
    if (owners.size() < max_named_tables && table.find(column) != nullptr) {
      owners.push_back(table.name);
    }
  }
  if (!owners.empty()) {
    add_sentence(error, fmt::format("{} is a column of {}; that table must be joined in the same "
                                    "SELECT.",
                                    column, join(owners, ", ")));
  } else if (error.candidates.empty()) {
    add_sentence(error, advice_on(column, tokens_.dialect()));
    std::vector<std::string> columns;
    for (const auto& [label, table] : sources_) {
      for (const Column& each : table->columns) {
        columns.push_back(sources_.size() > 1 ? fmt::format("{}.{}", label, each.name) : each.name);
      }
    }
    add_choices(error, "The columns are", columns);
  }
  if (quoted) add_sentence(error, "Double quotes make a name; a string takes single quotes.");
  return error;
}

// From the qualifier's table, else from the query's tables and aliases, else from any table.
std::vector<std::string> Diagnosis::near_columns(std::string_view qualifier,
                                                 std::string_view column) const {
  std::vector<std::string> of_qualifier;
  std::vector<std::string> of_query;
  for (const auto& [label, table] : sources_) {
    for (const Column& each : table->columns) {
      (equals_ignoring_case(label, qualifier) ? of_qualifier : of_query).push_back(each.name);
    }
  }
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i - 1].is("as") && tokens_[i].is_name()) of_query.push_back(tokens_[i].value());
  }
  const auto nearest = [column](std::vector<std::string>& names) {
    std::erase_if(names,
                  [column](const std::string& name) { return equals_ignoring_case(name, column); });
    return nearest_names(column, names);
  };
  if (auto near = nearest(of_qualifier); !near.empty()) return near;
  if (auto near = nearest(of_query); !near.empty()) return near;

  std::map<std::string, std::string> owner_of;
  std::vector<std::string> of_any;
  for (const Table& table : catalog_.tables) {
    if (table.find(column) != nullptr) return {};
    for (const Column& each : table.columns) {
      if (owner_of.try_emplace(each.name, table.name).second) of_any.push_back(each.name);
    }
  }
  std::vector<std::string> near = nearest(of_any);
  for (std::string& name : near) name = fmt::format("{}.{}", owner_of[name], name);
  return near;
}

}  // namespace sqlore

#include "database/policy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

bool has_wildcard(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

// * is any run of characters and ? any one. ASCII case is ignored.
bool matches(std::string_view pattern_text, std::string_view name_text) {
  if (!has_wildcard(pattern_text)) return equals_ignoring_case(pattern_text, name_text);
  const std::u32string pattern = decode_utf8(lower_ascii(pattern_text));
  const std::u32string name = decode_utf8(lower_ascii(name_text));
  std::size_t p = 0;
  std::size_t after_star = 0;
  std::size_t star_took = 0;
  for (std::size_t n = 0; n < name.size();) {
    if (pattern[p] == U'*') {
      after_star = ++p;
      star_took = n;
    } else if (p < pattern.size() && (pattern[p] == U'?' || pattern[p] == name[n])) {
      ++p;
      ++n;
    } else if (after_star > 0) {
      p = after_star;
      n = ++star_took;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(U'*', p) == std::u32string::npos;
}

// Also hides the columns that give a hidden one away, and denies what has nothing left to show.
void spread_hiding(Access& access) {
  std::vector<std::string> pending(access.hidden.begin(), access.hidden.end());
  if (pending.empty()) return;
  while (!pending.empty()) {
    auto [link, end] = access.relation.revealed_by.equal_range(pending.back());
    pending.pop_back();
    for (; link != end; ++link) {
      if (access.hidden.insert(link->second).second) pending.push_back(link->second);
    }
  }
  if (access.relation.is_indivisible ||
      std::ranges::all_of(access.relation.table.columns,
                          [&](const Column& column) { return access.hides(column.name); })) {
    access.state = Access::State::denied;
  }
}

}  // namespace

bool Access::hides(std::string_view column) const { return hidden.contains(lower_ascii(column)); }

bool Access::shows(std::string_view column) const {
  return relation.table.find(column) != nullptr && !hides(column);
}

Policy::Policy(std::vector<Relation> schema, const AccessRules& rules, const Dialect& dialect)
    : dialect_(dialect),
      restricts_(rules.restricts()),
      trusts_views_(!rules.trusted_views.empty()) {
  for (Relation& relation : schema) {
    const std::string key = lower_ascii(relation.table.name);
    const auto state = rules.allowed_tables.empty() ? Access::State::open : Access::State::denied;
    relations_.emplace(key, Access{std::move(relation), state});
  }
  for (const std::string& pattern : rules.allowed_tables) {
    for (Access* access : matching("allowed_tables", pattern)) access->state = Access::State::open;
  }
  for (const std::string& pattern : rules.denied_tables) {
    for (Access* access : matching("denied_tables", pattern)) access->state = Access::State::denied;
  }
  for (const auto& [table, columns] : rules.hidden_columns) hide(table, columns);
  for (auto& [key, access] : relations_) spread_hiding(access);

  std::set<const Access*> trusted;
  for (const std::string& pattern : rules.trusted_views) {
    for (const Access* access : matching("trusted_views", pattern)) trusted.insert(access);
  }
  if (restricts_) close_readers(trusted);
}

std::vector<Access*> Policy::matching(std::string_view rule, std::string_view pattern) {
  // A dot may be part of the name, or may follow a schema.
  const std::size_t dot = pattern.find('.');
  const bool in_schema =
      dot != std::string_view::npos && matches(pattern.substr(0, dot), dialect_.default_schema);
  const std::string_view unqualified = in_schema ? pattern.substr(dot + 1) : pattern;
  std::vector<Access*> found;
  for (auto& [key, access] : relations_) {
    if (matches(pattern, key) || (in_schema && matches(unqualified, key))) found.push_back(&access);
  }
  if (found.empty() && !has_wildcard(pattern)) {
    warnings_.push_back(fmt::format(
        "{} names {}, but the database has no such table or view. Mend or remove the rule.", rule,
        pattern));
  }
  return found;
}

void Policy::hide(const std::string& table_pattern,
                  const std::vector<std::string>& column_patterns) {
  const std::vector<Access*> tables = matching("hidden_columns", table_pattern);
  for (const std::string& pattern : column_patterns) {
    bool found = false;
    for (Access* access : tables) {
      const auto hide_if_named = [&](const std::string& column) {
        if (!matches(pattern, column)) return;
        access->hidden.insert(lower_ascii(column));
        found = true;
      };
      for (const Column& column : access->relation.table.columns) hide_if_named(column.name);
      // "*id" means the columns that people can see, not rowid.
      if (!has_wildcard(pattern)) {
        std::ranges::for_each(access->relation.implicit_columns, hide_if_named);
      }
    }
    if (!found && !tables.empty() && !has_wildcard(pattern)) {
      warnings_.push_back(fmt::format(
          "hidden_columns names {}.{}, but there is no such column. Mend or remove the rule.",
          table_pattern, pattern));
    }
  }
}

void Policy::close_readers(const std::set<const Access*>& trusted) {
  std::multimap<const Access*, Access*> readers;
  std::vector<const Access*> closed;
  for (auto& [key, access] : relations_) {
    if (access.is_open() && !trusted.contains(&access)) {
      const Tokens query(access.relation.query, dialect_);
      const Outline outline = outline_of(query);
      std::vector<std::string> sources = access.relation.source_tables;
      for (const TableReference& table : outline.tables) sources.push_back(table.name);

      bool leaks = joins_on_hidden(query, outline);
      for (const std::string& source : sources) {
        leaks = leaks || is_system(source);
        readers.emplace(find(source), &access);
      }
      for (const auto& [table, column] : access.relation.source_columns) {
        const Access* source = find(table);
        leaks = leaks || (source != nullptr && source->hides(column));
      }
      if (leaks) access.state = Access::State::reads_restricted;
    }
    if (!access.is_open()) closed.push_back(&access);
  }
  while (!closed.empty()) {
    auto [reader, end] = readers.equal_range(closed.back());
    closed.pop_back();
    for (; reader != end; ++reader) {
      if (!reader->second->is_open()) continue;
      reader->second->state = Access::State::reads_restricted;
      closed.push_back(reader->second);
    }
  }
}

const Access* Policy::find(std::string_view name) const {
  const auto found = relations_.find(lower_ascii(name));
  return found == relations_.end() ? nullptr : &found->second;
}

const Access* Policy::find(const TableReference& table) const {
  const bool here =
      table.schema.empty() || equals_ignoring_case(table.schema, dialect_.default_schema);
  return here ? find(table.name) : nullptr;
}

bool Policy::is_system(std::string_view name) const {
  if (const Access* access = find(name)) return access->relation.is_internal;
  return std::ranges::any_of(dialect_.system_tables,
                             [name](std::string_view pattern) { return matches(pattern, name); });
}

bool Policy::joins_on_hidden(const Tokens& tokens, const Outline& outline) const {
  // Where each SELECT first gains each hidden column, and those in a SELECT with a NATURAL join.
  std::map<std::pair<std::size_t, std::string>, std::size_t> hidden_from;
  std::set<std::string> at_risk;
  std::map<const Access*, std::size_t> uses;
  for (const TableReference& table : outline.tables) {
    const Access* access = find(table.name);
    ++uses[access];
    if (access == nullptr) continue;
    for (const std::string& column : access->hidden) {
      if (access->relation.table.find(column) == nullptr) continue;
      hidden_from.try_emplace({table.scope, column}, table.first);
      if (outline.scopes[table.scope].has_natural_join) at_risk.insert(column);
    }
  }

  for (std::size_t i = 0, using_end = 0; i < tokens.size() && !hidden_from.empty(); ++i) {
    if (tokens[i].is("using")) using_end = tokens.skip(i + 1);
    const std::string name = tokens[i].key();
    // The other side of a NATURAL join may get the column from an alias.
    if (at_risk.contains(name)) return true;
    const auto hidden = hidden_from.find({outline.scope_of[i], name});
    if (i < using_end && hidden != hidden_from.end() && hidden->second < i) return true;
  }

  return std::ranges::any_of(at_risk, [&](const std::string& column) {
    std::size_t holders = 0;
    for (const auto& [access, count] : uses) {
      // A table-valued function may have any column.
      if (access == nullptr || access->relation.table.find(column) != nullptr) holders += count;
    }
    return holders > 1;
  });
}

}  // namespace sqlore

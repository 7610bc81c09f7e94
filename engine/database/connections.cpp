#include "database/connections.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

std::vector<std::string> names_of(std::span<Database* const> databases) {
  std::vector<std::string> names;
  for (const Database* database : databases) names.push_back(database->settings().name);
  return names;
}

Error ambiguous(std::span<Database* const> databases) {
  std::vector<std::string> names =
      names_of(databases.first(std::min<std::size_t>(databases.size(), 10)));
  if (databases.size() > names.size()) names.emplace_back("...");
  return {Code::usage,
          fmt::format("name the connection to use (--connection): {}", join(names, ", "))};
}

bool has_tables_of(Database& database, std::string_view sql) {
  const auto catalog = database.catalog();
  return catalog &&
         std::ranges::all_of(tables_read(sql, database.dialect()),
                             [&](const auto& name) { return (*catalog)->find(name) != nullptr; });
}

}  // namespace

Connections::Connections(std::span<const ConnectionSettings> settings, const QueryLimits& limits) {
  for (const ConnectionSettings& connection : settings) {
    all_.push_back(owned_.emplace_back(std::make_unique<Database>(connection, limits)).get());
  }
}

std::string Connections::rules_hash() const {
  std::string text;
  for (const Database* database : all_) {
    const AccessRules& rules = database->settings().rules;
    if (!rules.restricts()) continue;
    text += fmt::format("{}{}{}{}{}", database->settings().name, rules.allowed_tables,
                        rules.denied_tables, rules.trusted_views, rules.hidden_columns);
  }
  return short_hash(text);
}

Database* Connections::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      all_, [&](const Database* database) { return database->settings().name == name; });
  return found == all_.end() ? nullptr : *found;
}

Result<std::vector<Database*>> Connections::select(std::string_view name) const {
  if (all_.empty()) {
    return Error{Code::configuration,
                 "no database is configured. Pass --db FILE, or add a connection to sqlore.yaml."};
  }
  if (name.empty()) return all_;
  if (Database* database = find(name)) return std::vector{database};
  const std::vector<std::string> names = names_of(all_);
  return Error{Code::usage, fmt::format("there is no connection named \"{}\"", name),
               names.size() <= 3 ? names : nearest_names(name, names)};
}

Result<Database*> Connections::one(std::string_view name) const {
  const auto selected = select(name);
  if (!selected) return selected.error();
  if (selected->size() > 1) return ambiguous(*selected);
  return selected->front();
}

Result<Database*> Connections::for_query(std::string_view name, std::string_view sql) const {
  if (!name.empty() || all_.size() < 2) return one(name);
  std::vector<Database*> able = all_;
  std::erase_if(able, [&](Database* database) { return !has_tables_of(*database, sql); });
  if (able.size() == 1) return able.front();
  return ambiguous(able.empty() ? all_ : able);
}

}  // namespace sqlore

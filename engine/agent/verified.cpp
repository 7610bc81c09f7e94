#include "agent/verified.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "agent/wording.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

VerifiedMatch decline(const Query& query, std::string_view why) {
  return {.declined = fmt::format("The verified query in {} cannot answer by itself: {}",
                                  query.source.file, why)};
}

// Empty if the query belongs to another connection than those in `scope`.
std::vector<Database*> homes_of(const Query& query, const Connections& connections,
                                std::vector<Database*> scope) {
  // Other tools write "default" for whichever connection they have.
  const bool stated = connections.find(query.connection) != nullptr ||
                      (!query.connection.empty() && query.connection != "default");
  std::erase_if(scope, [&](const Database* database) {
    return stated && database->settings().name != query.connection;
  });
  return scope;
}

}  // namespace

VerifiedMatch find_verified(std::string_view question, const Snapshot& snapshot,
                            const Connections& connections, std::string_view only_connection) {
  const auto scope = connections.select(only_connection);
  if (!scope) return {};

  VerifiedMatch match;
  VerifiedMatch unusable;
  for (const Query* query : snapshot.queries_for(question)) {
    if (!query->verified) continue;
    const std::vector<Database*> homes = homes_of(*query, connections, *scope);
    if (homes.empty()) {
      unusable = decline(*query, fmt::format("it is for the connection {}.", query->connection));
    }
    for (Database* database : homes) {
      const Dialect& dialect = database->dialect();
      if (has_parameters(query->sql, dialect)) return decline(*query, "it has unbound parameters.");
      if (has_frozen_date(query->question, query->sql)) {
        return decline(*query, "the question's date is relative, and the query's is fixed.");
      }
      if (const auto checked = database->check(query->sql); !checked) {
        unusable = decline(*query, checked.error().describe());
        continue;
      }
      const std::string& connection = database->settings().name;
      if (match.query != nullptr && match.connection != connection) {
        return decline(*query, "more than one connection can answer. Choose with --connection.");
      }
      if (match.query != nullptr &&
          canonical_form(match.query->sql, dialect) != canonical_form(query->sql, dialect)) {
        return decline(*query, fmt::format("{} disagrees with it.", match.query->source.file));
      }
      match = {query, connection};
    }
  }
  return match.query != nullptr ? match : unusable;
}

}  // namespace sqlore

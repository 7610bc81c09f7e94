#include "context/retrieval.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "context/names.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

constexpr std::size_t examples_that_hint = 3;
constexpr std::size_t tables_with_learnings = 3;

constexpr float pattern_meaning_weight = 0.85F;

// Examples begin to say something of the tables from this score.
constexpr float telling_example = 0.4F;

template <typename Entry>
bool is_in_scope(const Entry& entry, const Schema& schema, std::string_view connection) {
  return connection.empty() || entry.connection == connection ||
         !schema.has_connection(entry.connection);
}

std::vector<Found<Query>> find_queries(const KnowledgeIndex& index, const Retrieved& found,
                                       const RetrievalRequest& request, const Probe& probe,
                                       const Embed& embed) {
  const ExampleIndex& queries = index.queries();
  const auto in_scope = [&](const Query& query) {
    return is_in_scope(query, *found.schema, request.connection);
  };
  if (queries.is_empty()) return {};
  if (request.is_look_up) return queries.look_up(probe, request.count, in_scope);

  std::vector<ValueMatch> values;
  for (const FoundValue& value : found.values) values.push_back(value.match);
  const std::vector<std::string> pattern = queries.pattern_of(request.question, values);
  Probe masked{pattern_terms(pattern), probe.embedding, pattern_meaning_weight};
  if (found.by_meaning && pattern != value_words(request.question)) {
    masked.embedding = embed(join(pattern, " "));
  }
  return queries.examples(request.question, masked, request.count, in_scope);
}

std::vector<TableHint> hints_from(std::span<const Found<Query>> examples, const Schema& schema) {
  std::vector<TableHint> hints;
  for (const auto& [query, match, why] :
       examples.first(std::min(examples.size(), examples_that_hint))) {
    if (match.score <= telling_example || !is_related_example(match)) continue;
    const float strength = std::min(1.0F, (match.score - telling_example) / (1 - telling_example));
    for (const std::string& name : query->tables) {
      for (const std::size_t table : schema.find_for(query->connection, name)) {
        hints.push_back({table, strength, "used by a similar query"});
      }
    }
  }
  return hints;
}

std::vector<TableHint> hints_from(std::span<const Rule* const> metrics, const Schema& schema) {
  std::vector<TableHint> hints;
  for (const Rule* metric : metrics) {
    const std::vector<std::string> names =
        metric->tables.empty() ? plain_words(metric->calculation) : metric->tables;
    for (const std::string& name : names) {
      for (const std::size_t table : schema.find({}, name)) {
        hints.push_back({table, 1, fmt::format("needed for {}", metric->name)});
      }
    }
  }
  return hints;
}

std::vector<Found<Learning>> find_learnings(const KnowledgeIndex& index, const Retrieved& found,
                                            const RetrievalRequest& request, const Probe& probe) {
  std::vector<Found<Learning>> learnings =
      index.learnings().search(probe, request.count, [&](const Learning& learning) {
        return is_in_scope(learning, *found.schema, request.connection);
      });
  const auto unrelated = std::ranges::stable_partition(
      learnings, [](const Found<Learning>& learning) { return is_related(learning.match); });
  std::vector<Found<Learning>> rest(unrelated.begin(), unrelated.end());
  learnings.erase(unrelated.begin(), unrelated.end());

  const auto is_listed = [&](const Learning& learning) {
    return std::ranges::any_of(learnings,
                               [&](const auto& other) { return other.entry.get() == &learning; });
  };
  for (std::size_t i = 0; i < std::min(found.tables.size(), tables_with_learnings); ++i) {
    const KnownTable& table = *found.tables[i].table;
    std::vector<const Learning*> about = index.learnings_about(table.name);
    std::erase_if(about, [&](const Learning* learning) {
      return !is_in_scope(*learning, *found.schema, table.connection) || is_listed(*learning);
    });
    std::vector<Found<Learning>> scored = index.learnings().score(probe, about);
    sort_by_score(scored);
    for (Found<Learning>& learning :
         std::span(scored).first(std::min(scored.size(), request.count))) {
      learning.why = "about " + table.name;
      learnings.push_back(std::move(learning));
    }
  }
  std::erase_if(rest, [&](const Found<Learning>& learning) { return is_listed(*learning.entry); });
  learnings.insert(learnings.end(), rest.begin(), rest.end());
  return learnings;
}

}  // namespace

bool is_related_example(const Match& match) {
  if (match.meaning == 0) return match.keywords >= 0.25F;
  return match.meaning >= 0.4F || match.keywords >= 0.5F ||
         (match.keywords > 0 && match.meaning + match.keywords >= 0.55F);
}

Retrieved retrieve_from(const KnowledgeIndex& index, std::shared_ptr<const StoredValues> values,
                        const RetrievalRequest& request, const Embed& embed) {
  const Probe probe{search_terms(request.question), embed(request.question)};
  const Schema& schema = *index.schema();
  Retrieved found{.schema = index.schema(),
                  .stored_values = std::move(values),
                  .terms = probe.terms,
                  .by_meaning = !probe.embedding.empty(),
                  .withheld = index.withheld()};
  found.values =
      found.stored_values->find(request.question, request.connection, index.tables().words());
  found.queries = find_queries(index, found, request, probe, embed);
  TableLeads leads{found.stored_values->clues_from(found.values), hints_from(found.queries, schema),
                   hints_from(index.rules().metrics_named(probe.terms), schema)};
  found.tables = index.tables().rank(probe, std::move(leads), request.connection, request.without);

  std::vector<std::string> likely;
  for (std::size_t i = 0; i < std::min(found.tables.size(), request.tables); ++i) {
    likely.push_back(found.tables[i].table->name);
  }
  found.rules = index.rules().find(probe, likely);
  found.learnings = find_learnings(index, found, request, probe);
  found.passages = index.passages().search(probe, request.count);
  return found;
}

}  // namespace sqlore

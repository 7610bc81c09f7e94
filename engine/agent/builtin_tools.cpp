#include "agent/builtin_tools.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "context/entry_text.hpp"
#include "context/table_text.hpp"
#include "knowledge/category.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

using Type = ToolParameter::Type;
using Text = Result<std::string>;

constexpr std::size_t most_connections_listed = 20;
constexpr std::size_t title_bytes = 100;
constexpr std::size_t most_saved_bytes = 4000;

ToolParameter connection_parameter(const Workbench& workbench) {
  const std::vector<std::string> names = workbench.connection_names();
  ToolParameter parameter{.name = "connection", .required = false};
  if (names.size() <= most_connections_listed) parameter.suggestions = names;
  return parameter;
}

Text run_sql(const ToolScope& scope, const Json& arguments) {
  const auto ran =
      scope.workbench.run(string_at(arguments, "connection"), string_at(arguments, "sql"));
  if (!ran) return ran.error();
  return view_of((*ran)->rows, scope.view);
}

// The tables of this turn, best first; only those of `connection` if it has any.
std::vector<const RankedTable*> tables_of(const ToolScope& scope, std::string_view connection) {
  std::vector<const RankedTable*> all;
  std::vector<const RankedTable*> own;
  for (const RankedTable& ranked : scope.found.tables) {
    all.push_back(&ranked);
    if (ranked.table->connection == connection) own.push_back(&ranked);
  }
  return own.empty() ? all : own;
}

TableStyle style_for(const ToolScope& scope, std::size_t max_tokens) {
  return {.with_connection = scope.workbench.connection_names().size() > 1,
          .with_values = scope.view.with_values,
          .with_constraints = true,
          .max_tokens = max_tokens};
}

std::string sample_of(const ToolScope& scope, const KnownTable& table) {
  const auto sample = scope.workbench.try_out(
      table.connection,
      fmt::format("SELECT * FROM {} LIMIT 3", quote_name(table.name, *table.dialect)));
  if (!sample) return fmt::format("No sample: {}\n", sample.error().message);
  ViewLimits limits = scope.view;
  limits.tokens /= 3;
  return fmt::format("Sample: {}\n", view_of(sample->rows, limits));
}

Text introspect_schema(const ToolScope& scope, const Json& arguments) {
  const std::string wanted = string_at(arguments, "table_name");
  const bool with_sample = arguments.value("include_sample_data", false) && scope.view.with_values;
  const TableStyle style =
      style_for(scope, with_sample ? scope.view.tokens * 2 / 3 : scope.view.tokens);
  const Schema& schema = *scope.found.schema;
  const std::vector<std::size_t> positions = schema.find({}, wanted);

  std::vector<std::string> names;
  std::string text;
  for (const RankedTable* ranked : tables_of(scope, string_at(arguments, "connection"))) {
    const KnownTable& table = *ranked->table;
    names.push_back(style.with_connection && wanted.empty()
                        ? fmt::format("{} (connection {})", table.name, table.connection)
                        : table.name);
    if (std::ranges::count(positions, schema.position_of(table)) == 0) continue;
    text += text_of(*ranked, scope.found, style).text;
    for (const auto& gotcha : scope.retriever.gotchas_about(table)) text += text_of(*gotcha);
    if (with_sample) text += sample_of(scope, table);
  }
  if (wanted.empty()) return fmt::format("{} tables: {}", names.size(), join(names, ", "));
  if (!text.empty()) return text;
  return Error{
      Code::unknown_table,
      fmt::format("no such table: {}. The tables are: {}", wanted, shorten(join(names, ", "), 600)),
      nearest_names(wanted, names)};
}

Text search_knowledge(const ToolScope& scope, const Json& arguments, const std::stop_token& stop) {
  const auto limit = static_cast<std::size_t>(
      std::clamp<std::int64_t>(arguments.value("limit", std::int64_t{5}), 1, 20));
  const auto found = scope.retriever.retrieve({.question = string_at(arguments, "query"),
                                               .connection = scope.workbench.only_connection(),
                                               .count = limit,
                                               .is_look_up = true},
                                              stop);
  if (!found) return found.error();

  const std::string type = string_at(arguments, "type");
  const std::array<std::string_view, 5> types{"query_patterns", "learnings", "rules", "documents",
                                              "tables"};
  std::string text;
  const auto list = [&](std::string_view name, const auto& hits, auto text_of_hit) {
    if (type != name && std::ranges::count(types, type) > 0) return;
    std::size_t listed = 0;
    for (const auto& hit : hits) {
      if (listed == limit || !is_related(hit.match)) continue;
      if (listed++ == 0) text += fmt::format("# {}\n", name);
      text += text_of_hit(hit);
    }
  };
  const auto entry = [](const auto& hit) { return text_of(*hit.entry); };
  list(types[0], found->queries, entry);
  list(types[1], found->learnings, entry);
  list(types[2], found->rules.by_score(), entry);
  list(types[3], found->passages, entry);
  list(types[4], found->tables,
       [&](const RankedTable& hit) { return text_of(hit, *found, style_for(scope, 150)).text; });
  return text.empty() ? "Nothing found." : text;
}

const Error restricted{Code::table_denied, "not saved: it touches restricted data"};
constexpr std::string_view accepted = "Accepted. It is saved once the question is answered.";

Text save_learning(const ToolScope& scope, const Json& arguments) {
  Learning learning{.connection = scope.workbench.only_connection(),
                    .title = shorten(one_line(string_at(arguments, "title")), title_bytes),
                    .description = shorten(string_at(arguments, "description"), most_saved_bytes),
                    .category = lower_ascii(string_at(arguments, "category")),
                    .origin = "model"};
  if (std::ranges::count(learning_categories(), learning.category) == 0) {
    learning.category = category_of(learning.description);
  }
  if (arguments.contains("sql")) {
    const auto ran = scope.workbench.try_out({}, string_at(arguments, "sql"));
    if (!ran) {
      return Error{ran.error().code,
                   fmt::format("not saved, as its sql does not run: {}", ran.error().describe())};
    }
    learning.connection = ran->attempt.connection;
    learning.sql = ran->attempt.sql;
    learning.tables = ran->attempt.tables;
  }
  if (!scope.found.schema->visibility().allows(learning)) return restricted;
  scope.proposed->learnings.push_back(std::move(learning));
  return std::string(accepted);
}

Text save_validated_query(const ToolScope& scope, const Json& arguments) {
  const auto ran = scope.workbench.try_out({}, string_at(arguments, "sql"));
  if (!ran) {
    return Error{ran.error().code, fmt::format("not saved: {}", ran.error().describe())};
  }
  // Its tables are those that the database saw, whatever the model lists.
  Query query =
      query_from(shorten(string_at(arguments, "question"), most_saved_bytes), ran->attempt);
  query.name = shorten(one_line(string_at(arguments, "name")), title_bytes);
  query.summary = shorten(string_at(arguments, "summary"), most_saved_bytes);
  query.notes = shorten(string_at(arguments, "data_quality_notes"), most_saved_bytes);
  query.origin = "model";
  if (!scope.found.schema->visibility().allows(query)) return restricted;
  scope.proposed->queries.push_back(std::move(query));
  return std::string(accepted);
}

}  // namespace

std::vector<Tool> builtin_tools(const ToolScope& scope) {
  const auto bound = [scope](Text (*function)(const ToolScope&, const Json&)) {
    return [scope, function](const Json& arguments, const std::stop_token&) {
      return function(scope, arguments);
    };
  };
  std::vector<Tool> tools{
      {"run_sql",
       "Run one read-only SQL query.",
       {{.name = "sql", .alias = "query"}, connection_parameter(scope.workbench)},
       bound(run_sql)},
      {"introspect_schema",
       "Show a table's live columns, or list the tables.",
       {connection_parameter(scope.workbench),
        {.name = "table_name", .required = false, .alias = "table"},
        {.name = "include_sample_data", .type = Type::boolean, .required = false}},
       bound(introspect_schema)},
      {"search_knowledge",
       "Search saved queries, learnings, rules, documents and tables.",
       {{.name = "query"},
        {.name = "type",
         .required = false,
         .suggestions = {"all", "query_patterns", "learnings", "rules", "documents", "tables"}},
        {.name = "limit", .type = Type::integer, .required = false}},
       [scope](const Json& arguments, const std::stop_token& stop) {
         return search_knowledge(scope, arguments, stop);
       }}};
  if (scope.proposed == nullptr) return tools;

  const auto categories = learning_categories();
  tools.push_back({"save_learning",
                   "Save a lasting fact about the data. Never include row values.",
                   {{.name = "title"},
                    {.name = "description", .alias = "learning"},
                    {.name = "category",
                     .required = false,
                     .suggestions = {categories.begin(), categories.end()}},
                    {.name = "sql", .required = false}},
                   bound(save_learning)});
  tools.push_back({"save_validated_query",
                   "Save a working query with notes. The one that answers is saved anyway.",
                   {{.name = "name"},
                    {.name = "question"},
                    {.name = "sql", .alias = "query"},
                    {.name = "summary", .required = false},
                    {.name = "tables_used", .type = Type::strings, .required = false},
                    {.name = "data_quality_notes", .required = false}},
                   bound(save_validated_query)});
  return tools;
}

bool is_look_up_tool(std::string_view name) {
  return name == "introspect_schema" || name == "search_knowledge";
}

bool is_builtin_tool(std::string_view name) {
  return is_look_up_tool(name) || name == "run_sql" || name == "save_learning" ||
         name == "save_validated_query";
}

}  // namespace sqlore

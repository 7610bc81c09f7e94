#include "context/context_builder.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <unordered_set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "context/entry_layer.hpp"
#include "context/table_layer.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_tables_whole = 20;
constexpr std::size_t default_max_tables = 15;
constexpr std::size_t most_map_tokens = 500;
constexpr std::size_t heading_tokens = 50;

// Up to this many rules are all given, for one that does not resemble the question may still bind.
constexpr std::size_t most_rules_whole = 40;

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%A, %Y-%m-%d", &local)};
}

PromptFields instructions(const Retrieved& found, const ContextRequest& request,
                          const Connections& connections) {
  const Dialect* dialect = &generic_dialect();
  if (!connections.all().empty()) dialect = &connections.all().front()->dialect();
  if (!found.tables.empty()) dialect = found.tables.front().table->dialect;
  return {.dialect = std::string(dialect->name),
          .dialect_rules = std::string(dialect->prompt_rules),
          .date = today(),
          .can_call_tools = request.can_call_tools};
}

template <typename Entry>
EntryLayer<Entry> related_entries(std::string_view name, const std::vector<Found<Entry>>& found,
                                  std::size_t most, Context& context) {
  EntryLayer<Entry> layer(name);
  for (const Found<Entry>& candidate : found) {
    if (!is_related(candidate.match)) {
      context.leave_out(name, "unrelated", label_of(*candidate.entry));
    } else if (layer.size() == most) {
      context.leave_out(name, "less relevant", label_of(*candidate.entry));
    } else {
      layer.offer(candidate);
    }
  }
  return layer;
}

// Related rules and those about the likely tables come first.
EntryLayer<Rule> rule_layer(const Retrieved& found, std::size_t max_tables, Context& context) {
  std::unordered_set<std::string> likely;
  for (std::size_t i = 0; i < std::min(max_tables, found.tables.size()); ++i) {
    likely.insert(fold_case(found.tables[i].table->name));
  }
  EntryLayer<Rule> layer("rules");
  std::vector<const Found<Rule>*> others;
  std::size_t related = 0;
  for (const Found<Rule>& rule : found.rules) {
    const auto& tables = rule.entry->tables;
    const auto table = std::ranges::find_if(
        tables, [&](const std::string& name) { return likely.contains(fold_case(name)); });
    if (table != tables.end()) {
      layer.offer({rule.entry, rule.match, "about " + *table});
    } else if (is_related(rule.match) && ++related <= most_rules_whole) {
      layer.offer(rule);
    } else {
      others.push_back(&rule);
    }
  }
  for (const Found<Rule>* rule : others) {
    if (found.rules.size() <= most_rules_whole) {
      layer.offer(*rule);
    } else {
      context.leave_out("rules", "less relevant", label_of(*rule->entry));
    }
  }
  return layer;
}

std::string connections_text(const Context& context, const Connections& connections) {
  std::unordered_set<std::string_view> used;
  for (const ChosenTable& chosen : context.tables) used.insert(chosen.table->connection);
  std::string text;
  for (const Database* database : connections.all()) {
    const ConnectionSettings& settings = database->settings();
    if (!used.contains(settings.name) || settings.description.empty()) continue;
    text += fmt::format("Connection {}: {}\n", settings.name, one_line(settings.description));
  }
  return text;
}

std::string tools_text(const ContextRequest& request, std::size_t tokens, Context& context) {
  if (!request.can_call_tools) return {};
  context.tools = {"introspect_schema"};
  std::string text;
  for (const Tool& tool : request.custom_tools) {
    context.tools.push_back(tool.name);
    // The model gets each tool's declaration in any case; this only draws its eye.
    const std::string line =
        fmt::format("- {}: {}\n", tool.name, shorten(one_line(tool.description), 120));
    if (estimate_tokens(text + line) <= tokens) text += line;
  }
  return text;
}

}  // namespace

Result<Context> ContextBuilder::build(const Retrieved& found, const ContextRequest& request) const {
  const Result<Prompt> bare = prompt_.render(instructions(found, request, connections_));
  if (!bare) return bare.error();
  const std::size_t least = estimate_tokens(bare->whole());

  // A user's template may spend more around the layers than we allowed for, hence the loop.
  std::size_t for_layers = request.budget - std::min(request.budget, least + heading_tokens);
  while (true) {
    Context context{
        .schema = found.schema, .by_meaning = found.by_meaning, .budget = request.budget};
    Result<Prompt> prompt = prompt_.render(fill_layers(found, request, for_layers, context));
    if (!prompt) return prompt.error();
    context.prompt = *std::move(prompt);
    context.tokens = estimate_tokens(context.prompt.whole());
    if (context.tokens <= request.budget) return context;
    if (for_layers == 0) {
      return Error{Code::usage, fmt::format("a budget of {} tokens is too small: the instructions "
                                            "alone take {}. Raise it.",
                                            request.budget, context.tokens)};
    }
    const std::size_t excess = std::max(context.tokens - request.budget, for_layers / 20);
    for_layers -= std::min(excess, (for_layers + 1) / 2);
  }
}

PromptFields ContextBuilder::fill_layers(const Retrieved& found, const ContextRequest& request,
                                         std::size_t tokens, Context& context) const {
  const ContextSettings& settings = request.settings;
  const bool forced_whole = settings.schema == SchemaMode::whole;
  const std::size_t max_tables =
      settings.max_tables.value_or(forced_whole ? found.tables.size() : default_max_tables);

  PromptFields fields = instructions(found, request, connections_);
  std::size_t left = tokens;
  const auto spend = [&](const std::string& text) {
    left -= std::min(left, estimate_tokens(text));
  };
  spend(fields.tools = tools_text(request, tokens / 20, context));

  auto rules = rule_layer(found, max_tables, context);
  auto queries = related_entries("queries", found.queries, settings.max_queries, context);
  auto learnings = related_entries("learnings", found.learnings, settings.max_learnings, context);
  auto documents = related_entries("documents", found.passages, settings.max_documents, context);

  // Each layer is sure of a share. The tables take what they need of the rest, and what then
  // remains goes round again.
  if (!forced_whole) {
    left -= rules.take(tokens / 5) + queries.take(tokens / 6) + learnings.take(tokens / 16) +
            documents.take(tokens / 16);
  }

  TableLayerOptions layer{
      .max_tables = settings.max_tables.value_or(forced_whole ? max_tables : most_tables_whole),
      .tokens = left,
      .with_connection = std::ranges::any_of(found.tables, [&](const RankedTable& ranked) {
        return ranked.table->connection != found.tables.front().table->connection;
      })};
  if (!forced_whole) layer.max_tables = std::min(layer.max_tables, most_tables_whole);
  std::optional<std::string> whole;
  if (settings.schema != SchemaMode::relevant) whole = add_whole_schema(found, layer, context);
  fields.whole_schema = context.whole_schema = whole.has_value();
  if (whole) {
    spend(fields.tables = *std::move(whole));
  } else {
    const std::size_t for_map = std::min(most_map_tokens, left / 10);
    layer.max_tables = max_tables;
    layer.tokens = left - for_map;
    spend(fields.tables = add_relevant_tables(found, layer, context));
    layer.tokens = for_map;
    spend(fields.catalog_map = catalog_map(found, layer, context));
  }
  spend(fields.connections = connections_text(context, connections_));

  left -= queries.take(left);
  left -= rules.take(left);
  left -= learnings.take(left);
  documents.take(left);

  fields.all_rules = rules.took_all() && rules.size() == found.rules.size();
  fields.rules = fields.all_rules ? rules.text_in_folder_order() : rules.text();
  fields.queries = queries.text();
  fields.learnings = learnings.text();
  fields.documents = documents.text();
  rules.report(context.rules, context);
  queries.report(context.queries, context);
  learnings.report(context.learnings, context);
  documents.report(context.documents, context);
  for (const std::string& table : found.schema->orphaned_notes()) {
    context.leave_out("table notes", "no such table in the database", table);
  }
  if (found.withheld > 0) context.left_out.push_back({"entries", "access rules", found.withheld});
  return fields;
}

}  // namespace sqlore

#include "context/context_builder.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "context/entry_layer.hpp"
#include "context/table_layer.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_tables_whole = 20;
constexpr std::size_t default_max_tables = 15;
constexpr std::size_t most_map_tokens = 400;
constexpr std::size_t most_values = 10;
constexpr std::size_t heading_tokens = 50;

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%A, %Y-%m-%d", &local)};
}

PromptFields instructions(const Retrieved& found, const ContextRequest& request) {
  const Dialect& dialect =
      found.tables.empty() ? generic_dialect() : *found.tables.front().table->dialect;
  return {.dialect = std::string(dialect.name),
          .dialect_rules = std::string(dialect.prompt_rules),
          .date = today(),
          .can_call_tools = request.can_call_tools};
}

// One attempt at sharing `tokens` among the layers. Each is sure of a share; the tables take what
// they need of the rest; and what then remains goes round again.
class Packing {
 public:
  Packing(const Retrieved& found, const ContextRequest& request, std::size_t tokens,
          Context& context)
      : found_(found), request_(request), tokens_(tokens), context_(context) {}

  PromptFields fill() {
    add_tools();
    offer(queries_, found_.queries, settings_.max_queries, is_related_example);
    offer(learnings_, found_.learnings, settings_.max_learnings, is_related);
    offer(documents_, found_.passages, settings_.max_documents, is_related);
    const TableLayerOptions tables = take_gotchas();
    for (const Found<Rule>& rule : found_.rules.others) rules_.offer(rule);
    if (settings_.schema != SchemaMode::whole) {
      const std::size_t shared = left_;
      left_ -= rules_.take(shared / 5);
      left_ -= queries_.take(shared / 6);
      left_ -= learnings_.take(shared / 16);
      left_ -= documents_.take(shared / 16);
    }
    const std::size_t for_values =
        settings_.send_values && !found_.values.empty() ? tokens_ / 25 : 0;
    left_ -= std::min(left_, for_values);
    add_tables(tables);
    left_ += for_values;
    if (settings_.send_values) add_values();

    left_ -= queries_.take(left_);
    left_ -= rules_.take(left_);
    left_ -= learnings_.take(left_);
    left_ -= documents_.take(left_);
    report();
    return std::move(fields_);
  }

 private:
  void spend(const std::string& text) { left_ -= std::min(left_, estimate_tokens(text)); }

  void add_tools() {
    if (!request_.can_call_tools) return;
    context_.tools = {"introspect_schema"};
    for (const Tool& tool : request_.custom_tools) {
      context_.tools.push_back(tool.name);
      // The model gets each tool's declaration in any case; this only draws its eye.
      const std::string line =
          fmt::format("- {}: {}\n", tool.name, shorten(one_line(tool.description), 120));
      if (estimate_tokens(fields_.tools + line) <= tokens_ / 20) fields_.tools += line;
    }
    spend(fields_.tools);
  }

  template <typename Entry>
  void offer(EntryLayer<Entry>& layer, const std::vector<Found<Entry>>& candidates,
             std::size_t most, bool (*is_close)(const Match&)) {
    for (const Found<Entry>& candidate : candidates) {
      if (candidate.why.empty() && !is_close(candidate.match)) {
        context_.leave_out(layer.name(), "unrelated", label_of(*candidate.entry));
      } else if (layer.size() == most) {
        context_.leave_out(layer.name(), "less relevant", label_of(*candidate.entry));
      } else {
        layer.offer(candidate);
      }
    }
  }

  // A table never comes without its gotchas, so they are paid for first. Returns how many tables
  // are wanted, and how many of the best that was possible for; the very best comes in any case.
  TableLayerOptions take_gotchas() {
    std::size_t most_tables = settings_.max_tables.value_or(found_.tables.size());
    const bool may_be_whole = settings_.schema == SchemaMode::whole ||
                              (settings_.schema == SchemaMode::automatic &&
                               found_.tables.size() <= std::min(most_tables, most_tables_whole));
    if (!may_be_whole) most_tables = settings_.max_tables.value_or(default_max_tables);

    // The best few tables are worth any other layer. The rest are not.
    constexpr std::size_t best_few = 5;
    constexpr std::size_t table_tokens = 60;
    std::size_t paid_for = most_tables;
    for (const auto& [gotcha, table_rank] : found_.rules.gotchas) {
      if (table_rank >= paid_for) break;
      const std::size_t kept_back =
          table_rank < best_few ? table_tokens * (table_rank + 1) : tokens_ * 3 / 5;
      rules_.offer(gotcha);
      const std::size_t cost = rules_.take_last(left_ - std::min(left_, kept_back));
      if (cost == 0) paid_for = std::max<std::size_t>(table_rank, 1);
      left_ -= cost;
    }
    return {most_tables, paid_for};
  }

  void add_tables(TableLayerOptions options) {
    const std::vector<RankedTable>& tables = found_.tables;
    with_connection_ = std::ranges::any_of(tables, [&](const RankedTable& ranked) {
      return ranked.table->connection != tables.front().table->connection;
    });
    options.tokens = left_;
    options.style = {with_connection_, settings_.send_values};
    const bool forced_whole = settings_.schema == SchemaMode::whole;
    std::optional<std::string> whole;
    if (forced_whole ||
        (settings_.schema == SchemaMode::automatic && tables.size() <= most_tables_whole)) {
      whole = add_whole_schema(found_, options, context_);
    }
    fields_.whole_schema = context_.whole_schema = whole.has_value();
    if (whole) {
      fields_.tables = *std::move(whole);
    } else {
      const std::size_t for_map = std::min(most_map_tokens, left_ / 10);
      options.tokens = left_ - for_map;
      fields_.tables = add_relevant_tables(found_, options, context_);
      options.tokens = for_map;
      fields_.catalog_map = catalog_map(found_, options, context_);
    }

    std::set<std::string> connections;
    for (const ChosenTable& chosen : context_.tables) connections.insert(chosen.table->connection);
    for (const std::string& name : connections) {
      const std::string_view description = found_.schema->description_of(name);
      if (!description.empty()) {
        fields_.connections += fmt::format("Connection {}: {}\n", name, description);
      }
    }
    spend(fields_.tables + fields_.catalog_map + fields_.connections);
  }

  void add_values() {
    for (const FoundValue& value : found_.values) {
      const Dialect& dialect = *value.table->dialect;
      const std::string condition = fmt::format(
          "{}.{} = {}", quote_name(value.table->name, dialect), quote_name(value.column, dialect),
          one_line(quote_string(value.match.value, dialect)));
      const std::string line = with_connection_ ? fmt::format("- {} (connection {})\n", condition,
                                                              value.table->connection)
                                                : fmt::format("- {}\n", condition);
      const std::string place = fmt::format("{}.{}", value.table->name, value.column);
      if (std::ranges::count(context_.tables, value.table, &ChosenTable::table) == 0) {
        context_.leave_out("values", "of a table that was not chosen", place);
      } else if (context_.values.size() == most_values || estimate_tokens(line) > left_) {
        context_.leave_out("values", "over the budget", place);
      } else {
        context_.values.push_back(value);
        fields_.values += line;
        spend(line);
      }
    }
  }

  void report() {
    fields_.all_rules = rules_.took_all() && rules_.size() == found_.rules.total;
    fields_.rules = fields_.all_rules ? rules_.text_in_folder_order() : rules_.text();
    fields_.queries = queries_.text();
    fields_.learnings = learnings_.text();
    fields_.documents = documents_.text();
    rules_.report(context_.rules, context_);
    std::ranges::stable_sort(context_.rules, std::greater{},
                             [](const auto& rule) { return rule.reason.score; });
    queries_.report(context_.queries, context_);
    learnings_.report(context_.learnings, context_);
    documents_.report(context_.documents, context_);

    for (const std::string& table : found_.schema->orphaned_notes()) {
      context_.leave_out("table notes", "no such table in the database", table);
    }
    if (rules_.size() < found_.rules.total) {
      context_.left_out.push_back({"rules", "less relevant", found_.rules.total - rules_.size()});
    }
    if (found_.withheld > 0) {
      context_.left_out.push_back({"entries", "access rules", found_.withheld});
    }
  }

  const Retrieved& found_;
  const ContextRequest& request_;
  const ContextSettings& settings_ = request_.settings;
  const std::size_t tokens_;
  Context& context_;
  std::size_t left_ = tokens_;
  bool with_connection_ = false;
  PromptFields fields_ = instructions(found_, request_);
  EntryLayer<Rule> rules_{"rules"};
  EntryLayer<Query> queries_{"queries"};
  EntryLayer<Learning> learnings_{"learnings"};
  EntryLayer<Passage> documents_{"documents"};
};

}  // namespace

RetrievalRequest retrieval_for(std::string question, std::string connection,
                               const ContextSettings& settings) {
  // Candidates beyond those that are used, so that there is a choice and something to report.
  constexpr std::size_t spare = 5;
  const std::size_t usual_tables = settings.schema == SchemaMode::whole
                                       ? std::numeric_limits<std::size_t>::max()
                                       : most_tables_whole;
  return {std::move(question), std::move(connection),
          std::max({settings.max_queries, settings.max_learnings, settings.max_documents}) + spare,
          settings.max_tables.value_or(usual_tables)};
}

Result<Context> ContextBuilder::build(const Retrieved& found, const ContextRequest& request) const {
  const Result<Prompt> bare = prompt_.render(instructions(found, request));
  if (!bare) return bare.error();
  const std::size_t least = estimate_tokens(bare->whole());

  // A user's template may spend more around the layers than we allowed for, hence the loop.
  std::size_t for_layers = request.budget - std::min(request.budget, least + heading_tokens);
  while (true) {
    Context context{
        .schema = found.schema, .by_meaning = found.by_meaning, .budget = request.budget};
    Result<Prompt> prompt = prompt_.render(Packing(found, request, for_layers, context).fill());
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

}  // namespace sqlore

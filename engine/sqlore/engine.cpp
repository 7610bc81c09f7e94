#include "sqlore/engine.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "agent/builtin_tools.hpp"
#include "agent/verified.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "context/entry_text.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_template_bytes = 1U << 20U;

Result<PromptTemplate> load_template(const std::filesystem::path& file) {
  if (file.empty()) return PromptTemplate();
  const Result<std::string> text = read_text_file(file, most_template_bytes);
  if (!text) return Error{Code::configuration, text.error().message};
  return PromptTemplate::parse(*text);
}

template <typename Entry>
void add_hits(std::string_view kind, const std::vector<Found<Entry>>& found,
              std::vector<SearchHit>& hits) {
  for (const auto& [entry, match, why] : found) {
    if (is_related(match)) {
      hits.push_back({std::string(kind), entry->source, label_of(*entry), match.score});
    }
  }
}

}  // namespace

struct Engine::Parts {
  Parts(Config settings, Reporter sink, PromptTemplate prompt)
      : config(std::move(settings)), reporter(std::move(sink)), builder(std::move(prompt)) {}

  const Config config;
  const Reporter reporter;
  const Connections connections{config.connections, config.limits};
  const ContextBuilder builder;
  Folder folder{config.knowledge};
  Conversations conversations{config.private_folder};
  Retriever retriever{folder, connections, config.embedder, config.private_folder, reporter};
  std::vector<Tool> tools;
  Agent agent{config.agent,
              {connections, folder, retriever, builder, conversations, tools, reporter}};
};

Engine::Engine(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Engine::~Engine() = default;
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;

Result<Engine> Engine::open(Config config, Reporter reporter) {
  config.agent.view.with_values = config.agent.context.send_values;
  Result<PromptTemplate> prompt = load_template(config.prompt);
  if (!prompt) return prompt.error();
  Engine engine(
      std::make_unique<Parts>(std::move(config), std::move(reporter), *std::move(prompt)));

  const Parts& parts = *engine.parts_;
  for (const CustomToolSettings& settings : parts.config.tools) {
    Result<Tool> tool = make_custom_tool(settings, parts.connections, parts.config.agent.view);
    if (!tool) return tool.error();
    if (const Status added = engine.add_tool(*std::move(tool)); !added) return added.error();
  }
  return engine;
}

Status Engine::add_tool(Tool tool) {
  if (Status valid = validate(tool); !valid) return valid;
  if (is_builtin_tool(tool.name) || std::ranges::count(parts_->tools, tool.name, &Tool::name) > 0) {
    return Error{Code::configuration, fmt::format("there is already a tool named {}", tool.name)};
  }
  parts_->tools.push_back(std::move(tool));
  return Done{};
}

Answer Engine::ask(const Question& question, const OnEvent& on_event, const std::stop_token& stop) {
  return parts_->agent.ask(question, on_event, stop);
}

Result<Context> Engine::context(std::string_view question, const ContextOptions& options,
                                const std::stop_token& stop) {
  return parts_->agent.context(question, options, stop);
}

Result<SqlResult> Engine::sql(const SqlRequest& request, const std::stop_token& stop) {
  const Result<Database*> database = parts_->connections.for_query(request.connection, request.sql);
  if (!database) return database.error();
  const Result<CheckedQuery> query = (*database)->check(request.sql, {}, stop);
  parts_->retriever.report_rule_problems(**database);
  if (!query) return query.error();
  SqlResult result{query->sql(), (*database)->settings().name, query->repairs()};
  if (request.dry_run) return result;
  Result<Rows> rows = (*database)->run(*query, stop);
  if (!rows) return rows.error();
  result.rows = *std::move(rows);
  return result;
}

Result<std::vector<SearchHit>> Engine::search(std::string_view text, std::string_view connection,
                                              std::size_t limit, const std::stop_token& stop) {
  if (const Status valid = check_question(text); !valid) return valid.error();
  const Result<Retrieved> found = parts_->retriever.retrieve({.question = std::string(text),
                                                              .connection = std::string(connection),
                                                              .count = limit,
                                                              .is_look_up = true},
                                                             stop);
  if (!found) return found.error();

  std::vector<SearchHit> hits;
  add_hits("query", found->queries, hits);
  add_hits("rule", found->rules.by_score(), hits);
  add_hits("learning", found->learnings, hits);
  add_hits("document", found->passages, hits);
  for (const RankedTable& ranked : found->tables) {
    if (!is_related(ranked.match)) continue;
    const KnownTable& table = *ranked.table;
    const Source live{.id = fmt::format("{}.{}", table.connection, table.name)};
    hits.push_back({"table", table.sources.empty() ? live : table.sources.front(), table.name,
                    ranked.match.score});
  }
  std::ranges::stable_sort(hits, std::greater{}, &SearchHit::score);
  if (hits.size() > limit) hits.resize(limit);
  return hits;
}

Result<Taught> Engine::teach(std::string_view question, std::string_view sql,
                             std::string_view connection, const std::stop_token& stop) {
  if (const Status valid = check_question(question); !valid) return valid.error();
  const Result<Database*> database = parts_->connections.for_query(connection, sql);
  if (!database) return database.error();
  const Result<CheckedQuery> query = (*database)->check(sql);
  if (!query) return query.error();

  const std::string& name = (*database)->settings().name;
  if (query->parameters().empty()) {
    // A dry run does not catch everything. A slow query is not a wrong one, though.
    const Result<Rows> rows = (*database)->run(*query, stop);
    if (!rows && rows.error().code != Code::timeout) return rows.error();
  }
  (void)parts_->folder.snapshot();  // a save replaces only the rivals that the folder has seen
  const Result<Saved> saved =
      parts_->folder.save_verified({.verified = true,
                                    .connection = name,
                                    .question = std::string(trim(question)),
                                    .sql = query->authored(),
                                    .tables = query->tables(),
                                    .origin = "teach"},
                                   parts_->connections.find("default") == nullptr ? "default" : "");
  if (!saved) return saved.error();
  Taught taught{*saved, query->repairs()};
  for (const std::string& file : saved->replaced) {
    taught.notes.push_back(fmt::format("It replaces what {} had for this question.", file));
  }
  const std::string declined =
      find_verified(question, *knowledge(), parts_->connections, name).declined;
  if (!declined.empty()) taught.notes.push_back(declined);
  return taught;
}

std::shared_ptr<const Snapshot> Engine::knowledge() { return parts_->retriever.snapshot(); }

Result<std::string> Engine::latest_conversation() { return parts_->conversations.latest(); }

}  // namespace sqlore

#include "sqlore/config.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "database/url.hpp"
#include "sqlore/config_node.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_config_bytes = 4U << 20U;

// A SQLite file is found relative to the configuration. Other URLs stay as they are.
std::string located(const std::string& url, const fs::path& base) {
  const Result<fs::path> file = sqlite_path(url);
  return file ? "sqlite:" + (base / *file).string() : url;
}

AccessRules read_rules(const ConfigNode& node) {
  AccessRules rules{node["allowed_tables"].names(), node["denied_tables"].names(),
                    node["trusted_views"].names()};
  const ConfigNode hidden = node["hidden_columns"];
  if (!hidden.is_list() && !hidden.is_scalar()) {
    for (const ConfigNode& table : hidden.members()) {
      std::vector<std::string> columns = table.names();
      if (!columns.empty()) rules.hidden_columns[table.key()] = std::move(columns);
    }
    return rules;
  }
  for (const std::string& name : hidden.names()) {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) {
      hidden.fail(fmt::format("must name a table, as in TABLE.{}", name));
    }
    rules.hidden_columns[name.substr(0, dot)].push_back(name.substr(dot + 1));
  }
  return rules;
}

ConnectionSettings read_connection(const ConfigNode& node, const fs::path& base, bool with_url) {
  ConnectionSettings connection{.name = node.key()};
  const ConfigNode url = node.is_scalar() ? node : node["url"];
  if (!node.is_scalar()) {
    node.allow_only({"url", "description", "allowed_tables", "denied_tables", "trusted_views",
                     "hidden_columns"});
    connection.description = node["description"].text();
    connection.rules = read_rules(node);
  }
  if (url.text().empty()) node.fail("needs a url");
  if (with_url) connection.url = located(url.expanded(), base);
  return connection;
}

// "ollama:qwen3:4b"
bool read_model_name(std::string_view text, ModelSettings& model) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon == 0) return false;
  model.provider = lower_ascii(text.substr(0, colon));
  model.name = text.substr(colon + 1);
  return true;
}

ModelSettings read_model(const ConfigNode& node) {
  ModelSettings model;
  if (node.is_scalar()) {
    if (!read_model_name(node.expanded(), model)) node.fail("must be PROVIDER:NAME");
    return model;
  }
  node.allow_only({"provider", "name", "url", "api_key", "temperature", "max_tokens",
                   "context_window", "tools", "retries", "timeout_seconds", "options"});
  model.provider = lower_ascii(node["provider"].expanded());
  if (model.provider.empty()) node.fail("needs a provider");
  model.name = node["name"].expanded();
  model.url = node["url"].expanded();
  model.api_key = node["api_key"].expanded();
  model.options = node["options"].as_json();
  node["temperature"].read(model.temperature);
  node["context_window"].read(model.context_window);
  model.max_tokens = std::min(model.max_tokens, model.context_window / 4);
  node["max_tokens"].read(model.max_tokens);
  if (!node["context_window"].is_set()) {
    model.context_window =
        std::max(model.context_window, model.max_tokens + AgentSettings().context_tokens);
  } else if (model.max_tokens >= model.context_window) {
    node["max_tokens"].fail("must be less than context_window");
  }
  node["tools"].read(model.tools);
  node["timeout_seconds"].read_seconds(model.timeout);
  auto retries = static_cast<std::size_t>(model.retries);
  node["retries"].read(retries, 0);
  model.retries = static_cast<int>(retries);
  return model;
}

EmbedderSettings read_embedder(const ConfigNode& node, const fs::path& base) {
  const ConfigNode provider = node.is_scalar() ? node : node["provider"];
  EmbedderSettings embedder{
      static_cast<EmbedderSettings::Provider>(provider.choice({"local", "openai", "none"}))};
  if (node.is_scalar()) return embedder;
  node.allow_only({"provider", "folder", "name", "url", "api_key", "dimensions"});
  if (node["url"].is_set() && !provider.is_set()) {
    embedder.provider = EmbedderSettings::Provider::openai;
  }
  if (node["folder"].is_set()) embedder.folder = base / node["folder"].expanded();
  embedder.name = node["name"].expanded();
  embedder.url = node["url"].expanded();
  embedder.api_key = node["api_key"].expanded();
  node["dimensions"].read(embedder.dimensions);
  return embedder;
}

void read_limits(const ConfigNode& node, Config& config) {
  node.allow_only({"max_rows", "timeout_seconds", "context_tokens", "max_steps", "history_turns",
                   "model_rows", "model_characters"});
  node["max_rows"].read(config.limits.max_rows);
  node["timeout_seconds"].read_seconds(config.limits.timeout);
  node["context_tokens"].read(config.agent.context_tokens);
  node["max_steps"].read(config.agent.max_steps);
  node["history_turns"].read(config.agent.history_turns, 0);
  node["model_rows"].read(config.agent.view.rows, 0);
  node["model_characters"].read(config.agent.view.characters);
}

void read_context(const ConfigNode& node, const fs::path& base, Config& config) {
  node.allow_only(
      {"schema", "max_tables", "max_queries", "max_learnings", "max_documents", "prompt"});
  ContextSettings& context = config.agent.context;
  context.schema = static_cast<SchemaMode>(node["schema"].choice({"auto", "whole", "relevant"}));
  if (node["max_tables"].is_set()) node["max_tables"].read(context.max_tables.emplace());
  node["max_queries"].read(context.max_queries, 0);
  node["max_learnings"].read(context.max_learnings, 0);
  node["max_documents"].read(context.max_documents, 0);
  if (node["prompt"].is_set()) config.prompt = base / node["prompt"].expanded();
}

ToolParameter read_parameter(const ConfigNode& node) {
  const ConfigNode type = node.is_scalar() ? node : node["type"];
  ToolParameter parameter{.name = node.key(),
                          .type = static_cast<ToolParameter::Type>(
                              type.choice({"string", "integer", "number", "boolean"}))};
  if (node.is_scalar()) return parameter;
  node.allow_only({"type", "description", "required", "enum"});
  parameter.description = node["description"].text();
  parameter.choices = node["enum"].names();
  node["required"].read(parameter.required);
  return parameter;
}

CommandAction read_command(const ConfigNode& node, const fs::path& base) {
  if (!node.is_list()) {
    node.fail("must be a list, as in [./lookup, \"{name}\"]: no shell splits it");
  }
  CommandAction command{.folder = base.empty() ? "." : base};
  for (const ConfigNode& argument : node.items()) command.arguments.push_back(argument.text());
  return command;
}

HttpAction read_http(const ConfigNode& node) {
  if (node.is_scalar()) return {node.expanded()};
  node.allow_only({"url", "method", "headers"});
  HttpAction http{node["url"].expanded(),
                  node["method"].choice({"get", "post"}) == 0 ? "GET" : "POST"};
  for (const ConfigNode& header : node["headers"].members()) {
    http.headers[header.key()] = header.expanded();
  }
  return http;
}

CustomToolSettings read_tool(const ConfigNode& node, std::string name, const fs::path& base) {
  node.allow_only({"name", "description", "parameters", "command", "http", "query", "connection",
                   "timeout_seconds"});
  CustomToolSettings tool{std::move(name), node["description"].text()};
  for (const ConfigNode& parameter : node["parameters"].members()) {
    tool.parameters.push_back(read_parameter(parameter));
  }
  node["timeout_seconds"].read_seconds(tool.timeout);
  const std::vector<ConfigNode> actions{node["command"], node["http"], node["query"]};
  if (std::ranges::count_if(actions, &ConfigNode::is_set) != 1) {
    node.fail("needs exactly one of command, http and query");
  }
  if (actions[0].is_set()) tool.action = read_command(actions[0], base);
  if (actions[1].is_set()) tool.action = read_http(actions[1]);
  if (actions[2].is_set()) tool.action = QueryAction{actions[2].text(), node["connection"].text()};
  return tool;
}

Config read_config(const ConfigNode& root, const fs::path& base, const Overrides& overrides) {
  root.allow_only({"knowledge", "connections", "model", "embedder", "limits", "context", "learn",
                   "send_values", "tools"});
  Config config;
  config.private_folder = base / config.private_folder;
  config.knowledge =
      base / (root["knowledge"].is_set() ? root["knowledge"].expanded() : "knowledge");
  for (const ConfigNode& node : root["connections"].members()) {
    config.connections.push_back(
        read_connection(node, base, overrides.db.empty() && !overrides.folder_only));
  }
  read_limits(root["limits"], config);
  read_context(root["context"], base, config);
  root["learn"].read(config.agent.learn);
  root["send_values"].read(config.agent.context.send_values);
  if (overrides.folder_only) return config;

  if (root["model"].is_set() && !overrides.no_model) config.agent.model = read_model(root["model"]);
  config.embedder = read_embedder(root["embedder"], base);
  const ConfigNode tools = root["tools"];
  for (const ConfigNode& node : tools.is_list() ? tools.items() : tools.members()) {
    config.tools.push_back(
        read_tool(node, tools.is_list() ? node["name"].text() : node.key(), base));
  }
  return config;
}

Result<Config> read_config_file(const Overrides& overrides) {
  std::error_code ignored;
  fs::path file = overrides.config;
  if (file.empty()) {
    const bool only_yml = fs::exists("sqlore.yml", ignored) && !fs::exists("sqlore.yaml", ignored);
    file = only_yml ? "sqlore.yml" : "sqlore.yaml";
  }
  if (overrides.config.empty() && !fs::exists(fs::symlink_status(file, ignored))) return Config();

  const Result<std::string> text = read_text_file(file, most_config_bytes);
  if (!text) return Error{Code::configuration, text.error().message};
  const auto mistake = [&](std::string_view message) {
    return Error{Code::configuration, fmt::format("{}: {}", file.string(), message)};
  };
  const Result<Document> document = parse_yaml(*text);
  if (!document) return mistake(document.error().message);
  try {
    // A pipe or /dev/null has no folder to be relative to.
    const fs::path base = fs::is_regular_file(file, ignored) ? file.parent_path() : fs::path();
    return read_config(ConfigNode(*document), base, overrides);
  } catch (const ConfigMistake& failure) {
    return mistake(failure.what());
  }
}

Status override_model(const Overrides& overrides, std::optional<ModelSettings>& model) {
  if (!overrides.model.empty()) {
    ModelSettings named;
    if (!read_model_name(overrides.model, named)) {
      return Error{Code::usage, "--model takes PROVIDER:NAME, as in ollama:qwen3:4b"};
    }
    // One provider's key and address are not for another.
    if (model && model->provider == named.provider) {
      model->name = named.name;
    } else {
      model = named;
    }
  }
  if (!overrides.model_url.empty()) {
    if (!model) return Error{Code::usage, "--model-url needs a model. Add --model openai:NAME."};
    model->url = overrides.model_url;
  }
  return Done{};
}

}  // namespace

Result<Config> load_config(const Overrides& overrides) {
  Result<Config> config = read_config_file(overrides);
  if (!config) return config;
  if (!overrides.db.empty()) {
    const auto restricts = [](const ConnectionSettings& other) { return other.rules.restricts(); };
    if (std::ranges::any_of(config->connections, restricts)) {
      return Error{Code::usage,
                   "--db would drop the access rules of the configuration. Choose one of its "
                   "connections with --connection, or pass another --config."};
    }
    config->connections = {{.url = overrides.db}};
  }
  if (!overrides.knowledge.empty()) config->knowledge = overrides.knowledge;
  if (overrides.no_learn) config->agent.learn = false;
  if (!overrides.no_model) {
    if (const Status set = override_model(overrides, config->agent.model); !set) return set.error();
  }
  return config;
}

}  // namespace sqlore

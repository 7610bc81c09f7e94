#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/text.hpp"
#include "context/prompt_template.hpp"

namespace sqlore::cli {
namespace {

using Command = Options::Command;

void add_common_options(CLI::App& app, Options& options) {
  Overrides& overrides = options.overrides;
  const auto set_json = [&] { options.format = Options::Format::json; };
  app.add_option("--config", overrides.config, "Default: ./sqlore.yaml")->type_name("FILE");
  app.add_option("--db", overrides.db, "A SQLite file to use as the one connection")
      ->type_name("URL");
  app.add_option("--connection", options.connection, "Use only this connection")->type_name("NAME");
  app.add_option("--knowledge", overrides.knowledge, "Default: ./knowledge")->type_name("DIR");
  app.add_option("--model", overrides.model, "The chat model, as in ollama:qwen3:4b")
      ->type_name("PROVIDER:NAME");
  app.add_option("--model-url", overrides.model_url, "Where its server is")->type_name("URL");
  app.add_flag("--no-model", overrides.no_model, "Call no chat model");
  app.add_flag("--no-learn", overrides.no_learn, "Write no knowledge");
  app.add_flag_callback("--json", set_json, "Print one JSON document");
}

CLI::App& add_command(CLI::App& app, Options& options, Command command, const std::string& name,
                      const std::string& description) {
  CLI::App& sub = *app.add_subcommand(name, description);
  sub.parse_complete_callback([&options, command] { options.command = command; });
  add_common_options(sub, options);
  return sub;
}

void add_input_or_batch(CLI::App& sub, Options& options, const std::string& name) {
  CLI::Option* input = sub.add_option(name, options.input);
  sub.add_option("--batch", options.batch, "JSON Lines in and out; - is standard input")
      ->type_name("FILE")
      ->excludes(input);
}

void add_csv(CLI::App& sub, Options& options) {
  sub.add_flag_callback(
         "--csv", [&] { options.format = Options::Format::csv; }, "Print only the rows, as CSV")
      ->excludes("--json", "--batch");
}

void add_commands(CLI::App& app, Options& options) {
  const CLI::Range positive(1, 1'000'000'000, "");

  CLI::App& ask = add_command(app, options, Command::ask, "ask",
                              "Answer a question; with none, hold a conversation");
  add_input_or_batch(ask, options, "QUESTION");
  add_csv(ask, options);
  ask.add_option("--conversation", options.conversation, "Follow up in this conversation")
      ->type_name("ID");
  ask.add_flag("--continue", options.continue_latest, "Follow up on the last question")
      ->excludes("--conversation");
  ask.add_flag("--thinking", options.show_thinking, "Show the model's reasoning");

  CLI::App& context = add_command(app, options, Command::context, "context",
                                  "Show what a model would be told, why, and what is left out");
  add_input_or_batch(context, options, "QUESTION");
  context.add_option("--max-tables", options.max_tables, "Give at most this many tables")
      ->check(positive);
  context.add_option("--budget", options.budget, "Tokens for the prompt")->check(positive);
  context.add_flag("--prompt", options.show_prompt, "Print the prompt itself");
  context.add_flag_callback(
      "--default-template",
      [] { throw CLI::CallForVersion(std::string(trim(PromptTemplate::default_text())), 0); },
      "Print the prompt's template, to start your own from");

  CLI::App& sql = add_command(app, options, Command::sql, "sql", "Run a query through the guard");
  add_input_or_batch(sql, options, "SQL");
  add_csv(sql, options);
  sql.add_flag("--dry-run", options.dry_run, "Check it, and do not run it");

  CLI::App& search = add_command(app, options, Command::search, "search", "Search the knowledge");
  search.add_option("TEXT", options.input)->required();
  search.add_option("--limit", options.limit, "Default: 10")->check(CLI::Range(1, 10'000, ""));

  add_command(app, options, Command::stats, "stats", "Count what the knowledge folder holds");

  CLI::App& teach = add_command(app, options, Command::teach, "teach",
                                "Store a query as the verified answer to a question");
  teach.add_option("QUESTION", options.input)->required();
  teach.add_option("--sql", options.sql, "The query")->required();

  CLI::App& eval = add_command(app, options, Command::eval, "eval",
                               "Measure retrieval on a question set, with no model");
  eval.add_option("FILE", options.input, "JSON Lines, JSON or YAML")->required();
  eval.add_flag("--retrieval", "Measure the tables, examples and rules of each context")
      ->required();
  eval.add_option("--folds", options.folds,
                  "Cross-validate: store the other cases as verified queries")
      ->check(CLI::Range(2, 100, ""));
  eval.add_flag("--ablate", options.ablate,
                "Repeat with each kind of evidence for a table left out");
}

Error usage_error(std::string_view problem) {
  return {Code::usage, fmt::format("{}. See sqlore --help.", problem)};
}

}  // namespace

Result<Options> parse_options(int count, const char* const* arguments) {
  Options options;
  CLI::App app("Answers questions from a SQL database, and learns from each one.", "sqlore");
  app.set_version_flag("--version", "sqlore " SQLORE_VERSION);
  app.require_subcommand(0, 1);
  add_common_options(app, options);
  add_commands(app, options);

  // A query that opens with a comment would pass for an option.
  std::vector<std::string> reversed;
  for (int i = count - 1; i > 0; --i) {
    const std::string argument = arguments[i];
    const bool is_comment = argument.starts_with("--") && argument.find('\n') < argument.find('=');
    const bool is_spaced = argument.starts_with("-- ");
    reversed.push_back(is_comment || is_spaced ? ' ' + argument : argument);
  }
  try {
    app.parse(reversed);
  } catch (const CLI::CallForVersion& request) {
    return Options{.help = fmt::format("{}\n", request.what())};
  } catch (const CLI::CallForHelp&) {
    return Options{.help = app.help()};
  } catch (const CLI::ExtrasError& failure) {
    const bool has_command = !app.get_subcommands().empty();
    return usage_error(fmt::format("{}{}", failure.what(),
                                   has_command ? ". Put a question or a query in quotes" : ""));
  } catch (const CLI::ParseError& failure) {
    return usage_error(failure.what());
  }

  if (options.command == Command::help) {
    return usage_error("name a command: ask, context, sql, search, stats, teach or eval");
  }
  const bool needs_input = options.command == Command::context || options.command == Command::sql;
  if (needs_input && !options.input && options.batch.empty()) {
    return usage_error(options.command == Command::sql ? "give a query, or --batch FILE"
                                                       : "give a question, or --batch FILE");
  }
  if (options.command == Command::teach && options.overrides.no_learn) {
    return usage_error("teach writes knowledge, which --no-learn forbids");
  }
  if (options.command == Command::eval) options.overrides.no_model = true;
  options.overrides.folder_only = options.command == Command::stats;
  return options;
}

}  // namespace sqlore::cli

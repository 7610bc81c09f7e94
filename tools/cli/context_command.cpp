#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "context/entry_text.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {
namespace {

void print_heading(std::string_view title, bool is_empty = false) {
  print_line(stdout, fmt::format("\n{}{}", title, is_empty ? ": none" : ""), Style::bold);
}

void print_choice(std::string_view label, std::string_view file, const Reason& reason) {
  print(stdout, fmt::format("  {}  ", label));
  print_line(
      stdout,
      fmt::format("{}; {} tokens{}{}", reason.why, reason.tokens, file.empty() ? "" : "; ", file),
      Style::dim);
}

template <typename Entry>
void print_layer(std::string_view title, const std::vector<Chosen<Entry>>& layer) {
  print_heading(title, layer.empty());
  for (const auto& [entry, reason] : layer) {
    std::string label = label_of(*entry);
    if constexpr (std::is_same_v<Entry, Query>) label += entry->verified ? "" : " (unconfirmed)";
    print_choice(label, entry->source.file, reason);
  }
}

void print_context(const Context& context, Milliseconds elapsed) {
  print_line(
      stdout,
      fmt::format("{} of {} tokens, chosen by {} in {:.1f} ms", context.tokens, context.budget,
                  context.by_meaning ? "meaning and keywords" : "keywords", elapsed.count()));
  print_heading(
      context.whole_schema ? "1. Tables (the whole schema)" : "1. Tables (the relevant ones)",
      context.tables.empty());
  for (const auto& [table, reason] : context.tables) {
    const bool is_named = !table->connection.empty() && table->connection != "default";
    print_choice(is_named ? fmt::format("{}: {}", table->connection, table->name) : table->name,
                 table->sources.empty() ? "" : table->sources.front().file, reason);
  }
  for (const auto& [table, column, match] : context.values) {
    print(stdout, fmt::format("  {}.{} = '{}'  ", table->name, column, one_line(match.value)));
    print_line(stdout, fmt::format("a stored value for \"{}\"", match.words), Style::dim);
  }
  print_layer("2. Business rules", context.rules);
  print_layer("3. Queries", context.queries);
  print_layer("4. Learnings", context.learnings);
  print_heading(context.tools.empty() ? "5. Introspection: off, as the model takes no tools"
                                      : "5. Introspection: on demand, with introspect_schema");
  print_layer("6. Documents", context.documents);
  if (context.tools.size() > 1) {
    print_line(stdout, "  Custom tools: " + join(std::span(context.tools).subspan(1), ", "));
  }

  print_heading("Left out", context.left_out.empty());
  for (const LeftOut& group : context.left_out) {
    print(stdout, fmt::format("  {}, {} ({})  ", group.layer, group.why, group.count));
    print_line(stdout, shorten(join(group.names, "; "), 160), Style::dim);
  }
}

}  // namespace

int context_command(const Session& session) {
  const Options& options = session.options;
  Milliseconds elapsed{};
  const auto build = [&](const BatchItem& item) {
    elapsed = {};
    return timed(elapsed, [&] {
      return session.engine.context(item.input,
                                    {item.connection, options.max_tables, options.budget},
                                    session.interrupts.token());
    });
  };
  if (!options.input) {
    return run_batch(session, "question",
                     [&](const BatchItem& item, Json& line) -> std::optional<Error> {
                       const Result<Context> context = build(item);
                       if (!context) return context.error();
                       line = to_json(*context, elapsed);
                       return std::nullopt;
                     });
  }
  const Result<Context> context = build({*options.input, options.connection});
  if (!context) return fail(context.error(), options.format);
  if (options.format == Options::Format::json) {
    print_json(to_json(*context, elapsed));
  } else if (options.show_prompt) {
    print_line(stdout, trim(context->prompt.whole()));
  } else {
    print_context(*context, elapsed);
  }
  return 0;
}

}  // namespace sqlore::cli

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {

int search_command(const Session& session) {
  const Options& options = session.options;
  const auto hits = session.engine.search(*options.input, options.connection, options.limit,
                                          session.interrupts.token());
  if (!hits) return fail(hits.error(), options.format);
  if (options.format == Options::Format::json) {
    print_json(to_json(*hits));
    return 0;
  }
  if (hits->empty()) print_line(stderr, "Nothing found.");
  for (const SearchHit& hit : *hits) {
    print(stdout, fmt::format("{:.2f}  {:<8}  {}  ", hit.score, hit.kind, hit.title));
    print_line(stdout, hit.source.file, Style::dim);
  }
  return 0;
}

int stats_command(const Session& session) {
  const std::filesystem::path& folder = session.options.overrides.knowledge;
  if (std::error_code ignored; !folder.empty() && !std::filesystem::exists(folder, ignored)) {
    terminal_reporter().warn(fmt::format("there is no folder {} yet", folder.string()));
  }
  const Json stats = to_json(*session.engine.knowledge());
  if (session.options.format == Options::Format::json) {
    print_json(stats);
    return 0;
  }
  for (const auto& [kind, count] : stats["counts"].items()) {
    print_line(stdout, fmt::format("{:<10}{:>7}", kind, count.get<std::size_t>()));
  }
  return 0;
}

int teach_command(const Session& session) {
  const Options& options = session.options;
  const Result<Taught> taught = session.engine.teach(
      *options.input, options.sql, options.connection, session.interrupts.token());
  if (!taught) return fail(taught.error(), options.format);
  if (options.format == Options::Format::json) {
    print_json(to_json(*taught));
  } else {
    print_line(stdout, fmt::format("Stored as verified in {}", taught->saved.file));
  }
  print_notes(taught->notes);
  return 0;
}

}  // namespace sqlore::cli

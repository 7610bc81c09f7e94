#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {

int sql_command(const Session& session) {
  const Options& options = session.options;
  const auto run = [&](const BatchItem& item) {
    return session.engine.sql({item.input, item.connection, options.dry_run},
                              session.interrupts.token());
  };
  if (!options.input) {
    return run_batch(
        session, "sql", [&](const BatchItem& item, Json& line) -> std::optional<Error> {
          const Result<SqlResult> result = run(item);
          line = to_json(result, item.input);
          if (result || is_refusal(result.error().code) || is_query_mistake(result.error().code)) {
            return std::nullopt;
          }
          return result.error();
        });
  }

  const Result<SqlResult> result = run({*options.input, options.connection});
  if (options.format == Options::Format::json) print_json(to_json(result, *options.input));
  if (!result) return print_error(result.error());
  print_notes(result->repairs);
  if (options.format == Options::Format::json) return 0;
  if (options.dry_run) {
    print_line(stdout, trim(result->sql), Style::code);
    print_line(stderr, "It passes the guard and the dry run.", Style::dim);
  } else {
    print_rows(result->rows, options.format);
  }
  return 0;
}

}  // namespace sqlore::cli
